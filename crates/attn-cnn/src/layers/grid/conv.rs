//! Convolution over grids, with ReLU and dynamic pooling.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::{DynamicPooling, Grids};
use crate::error::require_positive;
use crate::kernels::operands::GridFilters;
use crate::kernels::precision::in_precision;
use crate::layers::config::layer_config;
use crate::{Error, Init, Kernels, ParamSource};

/// Settings of a [`GridConv`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GridConvConfig {
    /// The input's channels.
    pub inputs: usize,
    /// The number of filters.
    pub filters: usize,
    /// The side of a filter, which is square. It must be odd.
    pub width: usize,
    /// The `[rows, columns]` of each output grid.
    pub pooled: [usize; 2],
}

layer_config!(GridConvConfig => GridConv, "grid_conv", {
    with_inputs(inputs: usize), with_filters(filters: usize), with_width(width: usize), with_pooled(pooled: [usize; 2])
});

impl GridConvConfig {
    /// `filters` filters of `width` × `width` cells of `inputs` channels, pooled to `[rows, columns]`.
    pub fn new(inputs: usize, filters: usize, width: usize, pooled: [usize; 2]) -> Self {
        Self { inputs, filters, width, pooled }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require_positive("inputs", self.inputs)?;
        require_positive("filters", self.filters)?;
        if self.width.is_multiple_of(2) {
            return Err(Error::Setting {
                name: "width",
                cause: format!("must be odd, but is {}", self.width),
            });
        }
        DynamicPooling::new(self.pooled).map(drop)
    }

    /// Makes the layer, with the parameters `{name}.weight` and `{name}.bias`.
    pub fn build(&self, name: &str, source: &mut ParamSource) -> Result<GridConv, Error> {
        self.check()?;
        let Self { inputs, filters, width, pooled } = *self;
        let init = Init::FanIn(width.saturating_mul(width).saturating_mul(inputs));
        Ok(GridConv {
            weight: source.param(&format!("{name}.weight"), [width, width, inputs, filters], init)?,
            bias: source.param(&format!("{name}.bias"), [filters], init)?,
            pooling: DynamicPooling::new(pooled)?,
        })
    }
}

/// A convolution over each grid, then ReLU and [`DynamicPooling`].
///
/// A filter is centred on each cell, and reads zeros beyond its own grid's edges. The three steps are one
/// layer so that the unpooled features never leave the cache, and only the maxima have gradients.
#[derive(Module, Debug)]
pub struct GridConv {
    /// The filters, `[width, width, inputs, filters]`: rows first.
    pub weight: Param<Tensor<4>>,
    /// The biases, `[filters]`.
    pub bias: Param<Tensor<1>>,
    #[module(skip)]
    pooling: DynamicPooling,
}

impl GridConv {
    /// The pooled features.
    ///
    /// # Shapes
    /// - input: grids of any size, with `inputs` channels
    /// - output: as many grids of the size `pooled`, with `filters` channels
    ///
    /// # Panics
    /// If the input has another number of channels.
    pub fn forward(&self, input: &Grids) -> Grids {
        let (expected, actual) = (self.weight.dims()[2], input.channels());
        assert_eq!(actual, expected, "convolution: expected grids of {expected} channels, got {actual}");
        // Exact matches come in the device's default precision, which need not be the model's.
        let mut input = input.operand();
        input.cells = in_precision(input.cells, self.weight.dtype());
        self.pooling.after(&input, Some(GridFilters { weight: self.weight.val(), bias: self.bias.val() }))
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { pooling: self.pooling.with_kernels(kernels), ..self }
    }
}
