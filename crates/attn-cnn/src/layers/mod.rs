//! The burn modules, one a file.

mod config;
mod dense;
pub(crate) mod grid;
mod loss;
pub(crate) mod sequence;

pub use dense::{Dense, DenseConfig, linear};
pub use loss::LogLoss;
