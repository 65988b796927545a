#![doc = include_str!("../README.md")]

mod classifier;
mod config;
mod cross_entropy;
mod device;
mod difference;
mod error;
mod file;
mod history;
mod labelled;
mod limit;
pub mod metrics;
mod noise;
pub mod objectives;
mod predictor;
mod trainer;

pub use attn_cnn::Adam;
pub use classifier::{Classifier, log_odds_of, probability};
pub use config::{Selection, TrainConfig};
pub use cross_entropy::cross_entropy;
pub use device::DeviceChoice;
pub use difference::differences;
pub use error::Error;
pub use file::{FileError, FileKind, ModelFile, ModelFileError, Precision};
pub use history::{History, Progress, Validation};
pub use labelled::Labelled;
pub use limit::BufferLimit;
pub use noise::Noise;
pub use objectives::Objective;
pub use predictor::Predictor;
pub use trainer::{Checkpoint, CheckpointFile, CheckpointSink, Trainer};
