#![doc = include_str!("../README.md")]

mod batch;
mod config;
mod encode;
mod error;
mod file;
mod model;
mod preference;
mod query;
mod ranking;
mod rarity;
mod schedule;
mod train;
mod transfer;
mod vectors;

pub use attn_cnn::{Kernels, ParamSource};
pub use batch::Batch;
pub use config::{Level, MatchPyramidConfig, Similarity};
pub use encode::EncodedPair;
pub use error::Error;
pub use model::MatchPyramid;
pub use paper_text::{Tokenizer, WordVectors};
pub use paper_train::{Classifier, History, Progress, Selection, TrainConfig, Trainer};
pub use preference::Preference;
pub use query::Query;
