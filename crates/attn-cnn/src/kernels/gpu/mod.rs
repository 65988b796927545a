//! The CubeCL kernels for GPUs.
//!
//! Every size is a run-time scalar, so each kernel is compiled once and nothing is tuned. Every sum is
//! taken in an order that depends on the data alone, with no atomics, so a result repeats exactly.
//!
//! The layers' kernels are launched without bounds checks. Each guards its own indices by the sizes that
//! it is given, and the function that launches it makes or checks every buffer for those sizes.

#![allow(unsafe_code, reason = "kernels are launched without bounds checks")]
#![allow(clippy::too_many_arguments, reason = "a kernel takes each buffer and size as an argument")]
#![allow(clippy::needless_range_loop, reason = "a kernel has no iterators")]
#![allow(clippy::manual_checked_ops, reason = "a kernel has no `Option`")]

mod acnn;
mod adam;
mod columns;
mod dense;
mod device;
mod fusion;
pub(crate) mod grid;
mod groups;
mod loss;
mod lstm;
mod matrix;
mod product;
mod sent;
mod strided;
mod table;
mod tiles;
mod view;
mod weight_gradient;
mod weighted;

pub(crate) use acnn::{encode, lookup, sum};
pub(crate) use adam::clip;
pub(crate) use dense::linear;
pub(crate) use device::check;
pub(crate) use loss::log_loss;
pub(crate) use lstm::lstm;
pub(crate) use weighted::weighted_sum;
