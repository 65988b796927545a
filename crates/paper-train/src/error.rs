//! Why training, or opening a device, failed.

use crate::metrics::MetricError;

/// A failure to train.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("setting `{name}` {cause}")]
    Setting {
        /// The configuration's field.
        name: &'static str,
        /// What it must be, and what it is.
        cause: String,
    },
    /// Nothing can be learned from the examples, or chosen on them.
    #[error("the {part} examples {cause}")]
    Examples {
        /// "training" or "validation".
        part: &'static str,
        /// What is wrong with them.
        cause: &'static str,
    },
    /// Training has diverged.
    #[error("step {step}: the {quantity} is {value}; try a lower `learning_rate`")]
    NotFinite {
        /// The update, counted from 1.
        step: usize,
        /// What was not finite.
        quantity: &'static str,
        /// Its value.
        value: f64,
    },
    /// A checkpoint belongs to another run, or contradicts itself.
    #[error("the checkpoint cannot be resumed: {0}")]
    Resume(String),
    /// The [`CheckpointSink`](crate::CheckpointSink) failed.
    #[error(transparent)]
    Checkpoint(Box<dyn std::error::Error + Send + Sync>),
    /// A score could not be computed.
    #[error(transparent)]
    Metric(#[from] MetricError),
    /// No [`DeviceChoice`](crate::DeviceChoice) has this name.
    #[error("unknown device `{name}`; expected one of auto, cpu, ndarray, wgpu")]
    UnknownDevice {
        /// What was asked for.
        name: String,
    },
    /// The device is not in this build, or not on this machine.
    #[error("device `{name}` is not available: {cause}")]
    Device {
        /// What was asked for.
        name: &'static str,
        /// Why not.
        cause: String,
    },
    /// One example's target does not suit the objective.
    #[error("{part} example {position} {cause}")]
    Target {
        /// "training" or "validation".
        part: &'static str,
        /// Which example, counted from 1.
        position: usize,
        /// What is wrong with its target.
        cause: String,
    },
    /// The model cannot be trained as it is.
    #[error("the model {cause}")]
    Model {
        /// Why not.
        cause: String,
    },
}
