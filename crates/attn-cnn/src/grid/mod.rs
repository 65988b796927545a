//! Images of unequal size, and the layers that make and read them.

mod conv;
mod matching;
mod pooling;
mod portable;

use std::sync::Arc;

use burn::tensor::{Device, Tensor, TensorData};

pub use conv::{GridConv, GridConvConfig};
pub use matching::Matching;
pub use pooling::DynamicPooling;
#[cfg(any(feature = "flex", feature = "wgpu"))]
pub(crate) use pooling::GridFilters;
#[cfg(feature = "flex")]
pub(crate) use pooling::span;

use crate::Sequences;
use crate::sequences::offsets_of;

/// The rows and columns of each grid, and where its cells start.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub sizes: Vec<[usize; 2]>,
    /// One more than `sizes`: the last is the number of cells.
    pub offsets: Vec<usize>,
}

impl Layout {
    fn new(sizes: impl IntoIterator<Item = [usize; 2]>) -> Arc<Self> {
        let sizes: Vec<_> = sizes.into_iter().collect();
        Arc::new(Self { offsets: offsets_of(sizes.iter().map(|[rows, columns]| rows * columns)), sizes })
    }

    /// One grid for each pair of sequences.
    fn of_pairs<T>(left: &Sequences<T>, right: &Sequences<T>) -> Arc<Self> {
        assert_eq!(left.len(), right.len(), "matching: each left sequence needs one right sequence");
        Self::new(left.iter().zip(right.iter()).map(|(left, right)| [left.len(), right.len()]))
    }

    pub fn cells(&self) -> usize {
        self.offsets[self.sizes.len()]
    }
}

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

    /// These grids' channels, and then those of `other`.
    ///
    /// # Panics
    /// If the grids' sizes differ.
    pub fn stack(self, other: Self) -> Self {
        assert_eq!(self.layout.sizes, other.layout.sizes, "Grids::stack: the sizes differ");
        let cells = match self.layout.cells() {
            0 => crate::portable::zeros_as(&self.cells, [0, self.channels() + other.channels()]),
            _ => Tensor::cat(vec![self.cells, other.cells], 1),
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
}
