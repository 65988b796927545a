#![doc = include_str!("../README.md")]

mod batch;
mod config;
mod dense;
mod encode;
mod error;
mod file;
mod model;
mod ranking;
mod train;
mod transfer;

pub use attn_cnn::{Kernels, ParamSource};
pub use batch::Batch;
pub use config::{Level, MatchPyramidConfig, Similarity};
pub use encode::EncodedPair;
pub use error::Error;
pub use model::MatchPyramid;
pub use paper_train::{Classifier, History, Progress, Selection, TrainConfig, Trainer};
pub use ranking::Preference;
