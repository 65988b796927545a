//! Grids of vectors on a device.

use std::sync::Arc;

use burn::tensor::{Device, Tensor, TensorData};

use crate::Sequences;
use crate::kernels::layout::Layout;
use crate::kernels::operands::Cells;
use crate::kernels::portable::zeros_as;
use crate::kernels::precision::in_precision;

/// A batch of grids of unequal size and without padding, with a vector of channels in each cell.
#[derive(Debug, Clone)]
pub struct Grids {
    pub(crate) cells: Tensor<2>,
    pub(crate) layout: Arc<Layout>,
}

impl Grids {
    /// Grids of these `[rows, columns]`, which take the rows of `cells` in reading order.
    ///
    /// # Shapes
    /// - `cells`: `[sum of rows × columns, channels]`
    ///
    /// # Panics
    /// If the sizes do not add up to the number of cells.
    pub fn new(cells: Tensor<2>, sizes: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let (layout, [count, _]) = (Layout::new(sizes), cells.dims());
        let total = layout.cells();
        assert_eq!(total, count, "Grids::new: the sizes add up to {total} cells, but there are {count}");
        Self { cells, layout }
    }

    /// For each pair of sequences, one channel that is 1 where the left item of the row equals the right
    /// item of the column, and 0 elsewhere.
    ///
    /// # Panics
    /// If there are not as many left sequences as right ones.
    pub fn exact_matches<T: PartialEq>(left: &Sequences<T>, right: &Sequences<T>, device: &Device) -> Self {
        let layout = Layout::of_pairs(left, right);
        let mut cells = Vec::with_capacity(layout.cells());
        for (left, right) in left.iter().zip(right.iter()) {
            for item in left {
                cells.extend(right.iter().map(|other| f32::from(item == other)));
            }
        }
        let cells = match cells.len() {
            0 => Tensor::zeros([0, 1], device),
            count => Tensor::from_data(TensorData::new(cells, [count, 1]), device),
        };
        Self { cells, layout }
    }

    /// These grids' channels, and then those of `other` in the same precision.
    ///
    /// # Panics
    /// If the grids' sizes differ.
    pub fn stack(self, other: Self) -> Self {
        assert_eq!(self.layout.sizes, other.layout.sizes, "Grids::stack: the sizes differ");
        let cells = match self.layout.cells() {
            0 => zeros_as(&self.cells, [0, self.channels() + other.channels()]),
            _ => Tensor::cat(vec![self.cells(), in_precision(other.cells, self.cells.dtype())], 1),
        };
        Self { cells, layout: self.layout }
    }

    /// Each grid's `[rows, columns]`.
    pub fn sizes(&self) -> &[[usize; 2]] {
        &self.layout.sizes
    }

    /// The size of each cell's vector.
    pub fn channels(&self) -> usize {
        self.cells.dims()[1]
    }

    /// The cells of all the grids, in reading order.
    ///
    /// # Shapes
    /// - output: `[sum of rows × columns, channels]`
    pub fn cells(&self) -> Tensor<2> {
        self.cells.clone()
    }

    pub(super) fn operand(&self) -> Cells {
        Cells { cells: self.cells(), layout: self.layout.clone() }
    }
}
