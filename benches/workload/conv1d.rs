//! The word level as burn's users would write it: `conv1d` over padded sentences.

use attn_cnn::{Embedding, Sequences};
use burn::nn::conv::{Conv1d, Conv1dConfig};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{relu, softmax};
use burn::tensor::{Bool, Device, Int, Tensor, TensorData};

use super::{FEATURES, WIDTH, embedding};

/// The layers, and one batch that is already on the device.
pub struct Padded {
    embedding: Embedding,
    conv: Conv1d,
    project: Linear,
    context: Linear,
    ids: Tensor<2, Int>,
    /// Which windows are padding.
    padding: Tensor<3, Bool>,
}

impl Padded {
    pub fn new(sentences: &Sequences<u32>, device: &Device) -> Self {
        let (count, longest) = (sentences.len(), sentences.iter().map(<[u32]>::len).max().unwrap_or(WIDTH));
        let ids = sentences
            .iter()
            .flat_map(|words| (0..longest).map(|at| words.get(at).map_or(0, |&id| id as i32)));
        let padding = sentences.iter().flat_map(|words| (WIDTH..=longest).map(|end| end > words.len()));
        Self {
            embedding: embedding(device),
            conv: Conv1dConfig::new(FEATURES, FEATURES, WIDTH).init(device),
            project: LinearConfig::new(FEATURES, FEATURES).init(device),
            context: LinearConfig::new(FEATURES, 1).init(device),
            ids: Tensor::from_data(TensorData::new(ids.collect(), [count, longest]), device),
            padding: Tensor::from_data(
                TensorData::new(padding.collect(), [count, longest + 1 - WIDTH, 1]),
                device,
            ),
        }
    }

    pub fn convolve(&self) -> Tensor<3> {
        let words = burn::tensor::module::embedding(self.embedding.weight.val(), self.ids.clone());
        relu(self.conv.forward(words.swap_dims(1, 2)))
    }

    pub fn forward(&self) -> Tensor<2> {
        let hidden = self.project.forward(self.convolve().swap_dims(1, 2)).tanh();
        let weights = softmax(self.context.forward(hidden.clone()).mask_fill(self.padding.clone(), -1e9), 1);
        (hidden * weights).sum_dim(1).flatten(1, 2)
    }
}
