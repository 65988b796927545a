//! Every layer in ordinary tensor operations: the oracle of the fused kernels, and the path of
//! every backend that has none.

mod acnn;
mod adam;
pub(crate) mod grid;
mod lstm;
mod rows;

pub(crate) use acnn::encode;
pub(crate) use adam::clip;
pub(crate) use lstm::lstm;
pub(crate) use rows::{lookup, segment_sum, zeros_as};
