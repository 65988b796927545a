//! Convolution with ReLU.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::encode::encode;
use crate::error::require_positive;
use crate::kernels::operands::{Filters, Kept, Reduce};
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource, Ragged};

/// Settings of a [`Conv`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvConfig {
    /// The size of the input vectors.
    pub inputs: usize,
    /// The number of filters.
    pub filters: usize,
    /// How many items a window spans.
    pub width: usize,
}

layer_config!(ConvConfig => Conv, "conv", {
    with_inputs(inputs: usize), with_filters(filters: usize), with_width(width: usize)
});

impl ConvConfig {
    /// `filters` filters, each over `width` vectors of `inputs` values.
    pub fn new(inputs: usize, filters: usize, width: usize) -> Self {
        Self { inputs, filters, width }
    }

    /// Makes the layer, with the parameters `{name}.weight` and `{name}.bias`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<Conv, Error> {
        require_positive("inputs", self.inputs)?;
        require_positive("filters", self.filters)?;
        require_positive("width", self.width)?;
        let init = Init::FanIn(self.width.saturating_mul(self.inputs));
        Ok(Conv {
            weight: source.param(&format!("{name}.weight"), [self.width, self.inputs, self.filters], init)?,
            bias: source.param(&format!("{name}.bias"), [self.filters], init)?,
            kernels: Kernels::Auto,
            kept: Kept::default(),
        })
    }
}

/// A convolution along each sequence, followed by ReLU.
///
/// A sequence of n items has n − width + 1 windows. A shorter one is filled up with zero vectors to
/// one window, and an empty one has none.
///
/// On the CPU, a layer that has read the same embedding many times over without gradients keeps the products of all
/// its rows, if they take at most 256 MiB. It drops them when it is trained or reads another input.
#[derive(Module, Debug)]
pub struct Conv {
    /// The filters, `[width, inputs, filters]`.
    pub weight: Param<Tensor<3>>,
    /// The biases, `[filters]`.
    pub bias: Param<Tensor<1>>,
    #[module(skip)]
    kernels: Kernels,
    #[module(skip)]
    kept: Kept,
}

impl Conv {
    /// One vector for each window.
    ///
    /// # Shapes
    /// - input: sequences of vectors of `inputs`
    /// - output: as many sequences, of vectors of `filters`
    ///
    /// # Panics
    /// If the input vectors have another size.
    pub fn forward(&self, input: &Ragged) -> Ragged {
        let encoded = encode(&input.items, Some(self.filters_for(input)), Reduce::Keep, self.kernels);
        Ragged::new(encoded.vectors, encoded.windows.lengths()).with_kernels(self.kernels)
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    pub(crate) fn filters_for(&self, input: &Ragged) -> Filters {
        input.expect_features("convolution", self.weight.dims()[1]);
        Filters { weight: self.weight.val(), bias: self.bias.val(), kept: self.kept.clone() }
    }
}
