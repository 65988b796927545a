//! The last layer of every model here.

use attn_cnn::{Init, ParamSource};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use paper_train::{Noise, cross_entropy};

use crate::Error;

/// Dropout, and a linear layer to the two classes.
#[derive(Module, Debug)]
pub(crate) struct Head {
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<1>>,
    dropout: f64,
}

impl Head {
    pub fn build(name: &str, inputs: usize, dropout: f64, source: &mut ParamSource) -> Result<Self, Error> {
        Ok(Self {
            weight: source.param(&format!("{name}.weight"), [inputs, 2], Init::FanIn(inputs))?,
            bias: source.param(&format!("{name}.bias"), [2], Init::FanIn(inputs))?,
            dropout,
        })
    }

    pub fn logits(&self, vectors: Tensor<2>) -> Tensor<2> {
        if vectors.dims()[0] == 0 {
            return Tensor::zeros([0, 2], &vectors.device());
        }
        vectors.matmul(self.weight.val()) + self.bias.val().unsqueeze()
    }

    /// The mean cross-entropy, after dropout.
    pub fn loss(&self, vectors: Tensor<2>, labels: &[bool], noise: &mut Noise) -> Tensor<1> {
        let targets = labels.iter().map(|&label| (label, 1.0 / labels.len() as f32));
        cross_entropy(self.logits(noise.dropout(vectors, self.dropout)), targets)
    }
}
