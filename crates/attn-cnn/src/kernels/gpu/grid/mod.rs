//! Matching, convolution and dynamic pooling.

mod atlas;
mod conv;
mod matching;
mod pool;

pub(crate) use matching::matching;
pub(crate) use pool::pool;
