//! Matching, convolution and dynamic pooling, grid by grid.

mod conv;
mod matching;
mod pool;

pub(crate) use matching::matching;
pub(crate) use pool::pool;
