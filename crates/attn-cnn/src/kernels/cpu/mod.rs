//! The fused CPU kernels.
//!
//! Work is cut into pieces whose bounds depend on the data alone, and partial sums are added in the
//! pieces' order, so a result is the same for any number of threads.

mod acnn;
mod adam;
mod attention;
pub(crate) mod grid;
mod lstm;
mod matmul;
mod matrix;
mod pieces;
mod recycle;
mod reduce;
mod simd;
mod table;
mod values;

pub(crate) use acnn::encode;
pub(crate) use adam::clip;
pub(crate) use lstm::lstm;
