//! Where grids and their parts lie, worked out on the host.

use std::ops::Range;
use std::sync::Arc;

use crate::sequences::{Sequences, offsets_of};

/// The rows and columns of each grid, and where its cells start.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub sizes: Vec<[usize; 2]>,
    /// One more than `sizes`: the last is the number of cells.
    pub offsets: Vec<usize>,
}

impl Layout {
    pub fn new(sizes: impl IntoIterator<Item = [usize; 2]>) -> Arc<Self> {
        let sizes: Vec<_> = sizes.into_iter().collect();
        Arc::new(Self { offsets: offsets_of(sizes.iter().map(|[rows, columns]| rows * columns)), sizes })
    }

    /// One grid for each pair of sequences.
    pub fn of_pairs<T>(left: &Sequences<T>, right: &Sequences<T>) -> Arc<Self> {
        assert_eq!(left.len(), right.len(), "matching: each left sequence needs one right sequence");
        Self::new(left.iter().zip(right.iter()).map(|(left, right)| [left.len(), right.len()]))
    }

    pub fn cells(&self) -> usize {
        self.offsets[self.sizes.len()]
    }
}

/// What part `index` of `parts` covers of `length` rows or columns. It is empty only if `length` is 0.
pub(crate) fn span(index: usize, parts: usize, length: usize) -> Range<usize> {
    index * length / parts..((index + 1) * length).div_ceil(parts)
}
