//! The fused CPU kernels.
//!
//! Work is cut into pieces whose bounds depend on the data alone, and partial sums are added in the
//! pieces' order, so a result is the same for any number of threads.

mod acnn;
mod adam;
mod ahead;
mod attention;
pub(crate) mod grid;
pub(super) mod kept_taps;
mod lookup;
mod lstm;
mod matmul;
mod matrix;
mod pages;
mod pieces;
mod readers;
mod recycle;
mod reduce;
mod row_gradient;
mod simd;
mod table;
mod taps;
mod values;

pub(crate) use acnn::encode;
pub(crate) use adam::clip;
pub(crate) use lookup::{compacted, lookup};
pub(crate) use lstm::lstm;
