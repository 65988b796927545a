//! BERT in burn's own operations, for any backend.

use attn_cnn::linear;
use burn::tensor::activation::{gelu, softmax};
use burn::tensor::module::layer_norm;
use burn::tensor::{Device, Tensor, TensorData};

use crate::config::Config;
use crate::tokens::Text;
use crate::weights::{Affine, Embeddings, Layer, Weights};

/// Added to the scores of padding. It fits half precision too.
const HIDDEN: f32 = -6e4;

/// Weights `[inputs, outputs]`, and biases.
struct Linear(Tensor<2>, Tensor<1>);

/// Scales and shifts.
struct Norm(Tensor<1>, Tensor<1>);

pub(crate) struct Bert {
    config: Config,
    device: Device,
    embeddings: Embeddings,
    embedding_norm: Norm,
    layers: Vec<Layer<Linear, Norm>>,
}

impl Bert {
    pub fn new(weights: Weights, config: Config, device: &Device) -> Self {
        let device = device.clone().without_autodiff();
        let vector = |values: Vec<f32>| Tensor::from_data(TensorData::from(&values[..]), &device);
        let norm = |Affine { weight, bias }| Norm(vector(weight), vector(bias));
        let linear = |Affine { weight, bias }| {
            let inputs = weight.len() / bias.len();
            let transposed = (0..inputs).flat_map(|input| weight[input..].iter().step_by(inputs).copied());
            let data = TensorData::new(Vec::from_iter(transposed), [inputs, bias.len()]);
            Linear(Tensor::from_data(data, &device), vector(bias))
        };
        let embedding_norm = norm(weights.embedding_norm);
        let layers = weights.layers.into_iter().map(|layer| layer.map(linear, norm)).collect();
        Self { config, device, embeddings: weights.embeddings, embedding_norm, layers }
    }

    pub fn forward(&self, batch: &mut [Text]) {
        let width = self.config.hidden_size;
        let longest = batch.iter().map(|text| text.ids.len()).max().unwrap_or(0);
        let rows = batch.len() * longest;
        let mut embedded = vec![0.0; rows * width];
        let mut mask = vec![HIDDEN; rows];
        for (index, text) in batch.iter().enumerate() {
            for (position, &token) in text.ids.iter().enumerate() {
                let row = index * longest + position;
                self.embeddings.write(&mut embedded[row * width..], token, position);
                mask[row] = 0.0;
            }
        }
        let mask = Tensor::from_data(TensorData::new(mask, [batch.len(), 1, 1, longest]), &self.device);
        let embedded = Tensor::from_data(TensorData::new(embedded, [rows, width]), &self.device);

        let mut hidden = self.normalise(embedded, &self.embedding_norm);
        for layer in &self.layers {
            let attended = self.attend(layer.projection.of(hidden.clone()), &mask);
            hidden = self.normalise(hidden + layer.attention_output.of(attended), &layer.attention_norm);
            let inner = gelu(layer.intermediate.of(hidden.clone()));
            hidden = self.normalise(hidden + layer.output.of(inner), &layer.output_norm);
        }

        let values: Vec<f32> = hidden.into_data().iter().collect();
        for (text, padded) in batch.iter_mut().zip(values.chunks(longest * width)) {
            text.out.copy_from_slice(&padded[..text.out.len()]);
        }
    }

    /// # Shapes
    /// - `projected`: `[texts × longest, 3 × width]`
    /// - `mask`: `[texts, 1, 1, longest]`
    /// - output: `[texts × longest, width]`
    fn attend(&self, projected: Tensor<2>, mask: &Tensor<4>) -> Tensor<2> {
        let [texts, _, _, longest] = mask.dims();
        let width = self.config.hidden_size;
        let size = self.config.head_size();
        let [queries, keys, values] = [0, 1, 2].map(|third| {
            let part = projected.clone().narrow(1, third * width, width);
            part.reshape([texts, longest, self.config.num_attention_heads, size]).swap_dims(1, 2)
        });
        let scores = queries.matmul(keys.transpose()) / (size as f32).sqrt() + mask.clone();
        softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([texts * longest, width])
    }

    fn normalise(&self, rows: Tensor<2>, Norm(scales, shifts): &Norm) -> Tensor<2> {
        layer_norm(rows, scales.clone(), Some(shifts.clone()), self.config.layer_norm_eps)
    }
}

impl Linear {
    fn of(&self, input: Tensor<2>) -> Tensor<2> {
        linear(input, self.0.clone(), Some(self.1.clone()))
    }
}
