//! A fully connected layer with named parameters.

use attn_cnn::{Error, Init, ParamSource};
use burn::module::{Module, Param};
use burn::tensor::Tensor;

#[derive(Module, Debug)]
pub(crate) struct Dense {
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<1>>,
}

impl Dense {
    pub fn build(name: &str, shape: [usize; 2], source: &mut ParamSource) -> Result<Self, Error> {
        let init = Init::FanIn(shape[0]);
        let weight = source.param(&format!("{name}.weight"), shape, init)?;
        Ok(Self { weight, bias: source.param(&format!("{name}.bias"), [shape[1]], init)? })
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        attn_cnn::linear(input, self.weight.val(), Some(self.bias.val()))
    }
}
