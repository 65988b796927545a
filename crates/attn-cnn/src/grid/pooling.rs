//! Dynamic pooling, alone or after a convolution.

use std::ops::Range;

use burn::tensor::Tensor;

use super::{Grids, Layout, portable};
use crate::encode::fused;
use crate::error::require_positive;
use crate::portable::zeros_as;
use crate::{Error, Kernels};

/// A convolution's parameters: `[width, width, inputs, filters]` and `[filters]`.
#[derive(Debug)]
pub(crate) struct GridFilters {
    pub weight: Tensor<4>,
    pub bias: Tensor<1>,
}

/// What part `index` of `parts` covers of `length` rows or columns. It is empty only if `length` is 0.
pub(crate) fn span(index: usize, parts: usize, length: usize) -> Range<usize> {
    index * length / parts..((index + 1) * length).div_ceil(parts)
}

/// Stretches each grid over a fixed size, and takes the maximum of each channel in each part.
///
/// Of n rows, part i of r covers ⌊i·n/r⌋ up to ⌈(i+1)·n/r⌉, as in PyTorch's `adaptive_max_pool2d`. So a
/// grid smaller than the fixed size is repeated. A grid with no cell gives zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DynamicPooling {
    size: [usize; 2],
    kernels: Kernels,
}

impl DynamicPooling {
    /// Pooling to `[rows, columns]`. Neither may be 0.
    pub fn new(size: [usize; 2]) -> Result<Self, Error> {
        require_positive("pooled", size[0].min(size[1]))?;
        Ok(Self { size, kernels: Kernels::Auto })
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    /// The pooled grids.
    ///
    /// # Shapes
    /// - output: as many grids, each of the fixed size, with the same channels
    pub fn forward(&self, input: &Grids) -> Grids {
        self.after(input, None)
    }

    /// Convolution with ReLU if there are `filters`, and then the pooling.
    pub(super) fn after(&self, input: &Grids, filters: Option<GridFilters>) -> Grids {
        let layout = Layout::new(std::iter::repeat_n(self.size, input.sizes().len()));
        if input.layout.cells() == 0 {
            let channels = filters.map_or(input.channels(), |filters| filters.bias.dims()[0]);
            return Grids { cells: zeros_as(&input.cells, [layout.cells(), channels]), layout };
        }
        let fused = fused!(self.kernels, grid::pool(input, filters.as_ref(), self.size));
        Grids { cells: fused.unwrap_or_else(|| portable::pool(input, filters, self.size)), layout }
    }
}
