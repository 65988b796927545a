//! The last layer of every model here.

use attn_cnn::{Init, ParamSource, linear};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use paper_train::Noise;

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
        linear(vectors, self.weight.val(), Some(self.bias.val()))
    }

    pub fn logits_after_dropout(&self, vectors: Tensor<2>, noise: &mut Noise) -> Tensor<2> {
        self.logits(noise.dropout(vectors, self.dropout))
    }
}
