//! Matching, convolution and dynamic pooling, grid by grid.

mod conv;
mod matching;
mod pool;

use std::ops::Range;

pub(crate) use matching::matching;
pub(crate) use pool::pool;

use super::pieces::runs;
use crate::grid::Layout;

/// The grids of each thread's piece. A piece must repay handing it over, which takes some microseconds.
fn pieces(layout: &Layout) -> Vec<Range<usize>> {
    runs(&layout.offsets, 0..layout.sizes.len(), layout.cells().div_ceil(16).max(2048))
}
