//! The similarity of each item of one sequence to each item of another.

use super::Grids;
use crate::kernels::layout::Layout;
use crate::kernels::{fused, portable};
use crate::{Kernels, Ragged};

/// Compares pairs of sequences vector by vector. It has no parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Matching {
    normalises: bool,
    kernels: Kernels,
}

impl Matching {
    /// By the dot product.
    pub fn dot() -> Self {
        Self { normalises: false, kernels: Kernels::Auto }
    }

    /// By the cosine.
    pub fn cosine() -> Self {
        Self { normalises: true, kernels: Kernels::Auto }
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    /// One grid for each pair, with a row for each left vector and a column for each right one.
    ///
    /// # Shapes
    /// - `left`, `right`: equally many sequences, of vectors of one size
    /// - output: as many grids, of one channel
    ///
    /// # Panics
    /// If the numbers of sequences or the sizes of the vectors differ.
    pub fn forward(&self, left: &Ragged, right: &Ragged) -> Grids {
        right.expect_features("matching", left.features());
        let left = &left.items;
        let right = &right.items;
        let layout = Layout::of_pairs(&left.ids, &right.ids);
        if layout.cells() == 0 {
            return Grids { cells: portable::zeros_as(&left.rows, [0, 1]), layout };
        }
        let fused = fused!(self.kernels, grid::matching(left, right, &layout, self.normalises));
        Grids {
            cells: fused.unwrap_or_else(|| portable::grid::matching(left, right, &layout, self.normalises)),
            layout,
        }
    }
}
