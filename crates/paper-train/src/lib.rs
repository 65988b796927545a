#![doc = include_str!("../README.md")]

mod adam;
mod classifier;
mod config;
mod cross_entropy;
mod device;
mod difference;
mod error;
mod history;
mod labelled;
mod limit;
pub mod metrics;
mod model_file;
mod noise;
mod trainer;

pub use adam::Adam;
pub use classifier::{Classifier, log_odds_of, probability};
pub use config::{Selection, TrainConfig};
pub use cross_entropy::cross_entropy;
pub use device::DeviceChoice;
#[doc(hidden)]
pub use difference::differences;
pub use error::Error;
pub use history::{History, Progress, Validation};
pub use labelled::Labelled;
pub use limit::BufferLimit;
pub use model_file::{ModelFile, ModelFileError, Precision};
pub use noise::Noise;
pub use trainer::{Checkpoint, CheckpointSink, Trainer};
