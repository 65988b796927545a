//! A fully connected layer.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use crate::error::require_positive;
use crate::kernels::on_gpu;
use crate::kernels::portable::zeros_as;
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource};

/// Settings of a [`Dense`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DenseConfig {
    /// The size of the input vectors.
    pub inputs: usize,
    /// The size of the output vectors.
    pub outputs: usize,
}

layer_config!(DenseConfig => Dense, "dense", { with_inputs(inputs: usize), with_outputs(outputs: usize) });

impl DenseConfig {
    /// From vectors of `inputs` values to vectors of `outputs`.
    pub fn new(inputs: usize, outputs: usize) -> Self {
        Self { inputs, outputs }
    }

    /// Makes the layer, with the parameters `{name}.weight` and `{name}.bias`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Dense, Error> {
        require_positive("inputs", self.inputs)?;
        require_positive("outputs", self.outputs)?;
        let init = Init::FanIn(self.inputs);
        Ok(Dense {
            weight: source.param(&format!("{name}.weight"), [self.inputs, self.outputs], init)?,
            bias: source.param(&format!("{name}.bias"), [self.outputs], init)?,
            kernels: Kernels::Auto,
        })
    }
}

/// A fully connected layer: [`linear`] with parameters of its own.
#[derive(Module, Debug)]
pub struct Dense {
    /// The weights, `[inputs, outputs]`.
    pub weight: Param<Tensor<2>>,
    /// The biases, `[outputs]`.
    pub bias: Param<Tensor<1>>,
    #[module(skip)]
    kernels: Kernels,
}

impl Dense {
    /// `input · weight + bias`.
    ///
    /// # Shapes
    /// - input: `[rows, inputs]`
    /// - output: `[rows, outputs]`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        linear_by(self.kernels, input, self.weight.val(), Some(self.bias.val()))
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }
}

/// `input · weight + bias`, as burn's `linear` gives it.
///
/// On wgpu, burn compiles its product anew for many a number of rows. This one is compiled once.
///
/// # Shapes
/// - `input`: `[rows, inputs]`
/// - `weight`: `[inputs, outputs]`
/// - `bias`: `[outputs]`
/// - output: `[rows, outputs]`
///
/// # Panics
/// If the shapes do not fit each other.
pub fn linear(input: Tensor<2>, weight: Tensor<2>, bias: Option<Tensor<1>>) -> Tensor<2> {
    linear_by(Kernels::Auto, input, weight, bias)
}

fn linear_by(kernels: Kernels, input: Tensor<2>, weight: Tensor<2>, bias: Option<Tensor<1>>) -> Tensor<2> {
    let ([rows, features], [inputs, outputs]) = (input.dims(), weight.dims());
    assert_eq!(features, inputs, "linear: expected vectors of {inputs} features, got {features}");
    let biases = bias.as_ref().map_or(outputs, |bias| bias.dims()[0]);
    assert_eq!(biases, outputs, "linear: expected {outputs} biases, got {biases}");
    if rows == 0 {
        return zeros_as(&input, [0, outputs]);
    }
    let fused = on_gpu!(kernels, linear(&input, &weight, bias.as_ref()));
    fused.unwrap_or_else(|| {
        bias.into_iter().fold(input.matmul(weight), |product, bias| product + bias.unsqueeze())
    })
}
