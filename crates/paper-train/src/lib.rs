#![doc = include_str!("../README.md")]

mod adam;
mod classifier;
mod config;
mod device;
mod error;
mod fit;
pub mod metrics;
mod model_file;

pub use adam::Adam;
pub use classifier::{Classifier, Noise, cross_entropy, log_odds_of, probability};
pub use config::{Selection, TrainConfig};
pub use device::DeviceChoice;
pub use error::Error;
pub use fit::{History, Labelled, Progress, Validation, fit};
pub use model_file::{ModelFile, ModelFileError, Precision};
