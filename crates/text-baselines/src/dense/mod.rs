//! Linear models of a few dense features.

mod logistic;
mod ranking;

pub use logistic::{DenseLogistic, DenseSettings, Platt};
