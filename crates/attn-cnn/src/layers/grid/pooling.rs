//! Dynamic pooling, alone or after a convolution.

use super::Grids;
use crate::error::require_positive;
use crate::kernels::layout::Layout;
use crate::kernels::operands::{Cells, GridFilters};
use crate::kernels::{fused, portable};
use crate::{Error, Kernels};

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
        self.after(&input.operand(), None)
    }

    /// Convolution with ReLU if there are `filters`, and then the pooling.
    pub(super) fn after(&self, input: &Cells, filters: Option<GridFilters>) -> Grids {
        let layout = Layout::new(std::iter::repeat_n(self.size, input.layout.sizes.len()));
        if input.layout.cells() == 0 {
            let channels = filters.map_or(input.channels(), |filters| filters.bias.dims()[0]);
            return Grids { cells: portable::zeros_as(&input.cells, [layout.cells(), channels]), layout };
        }
        let fused = fused!(self.kernels, grid::pool(input, filters.as_ref(), self.size));
        Grids { cells: fused.unwrap_or_else(|| portable::grid::pool(input, filters, self.size)), layout }
    }
}
