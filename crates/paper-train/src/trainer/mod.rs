//! The training loop.

mod checkpoint;
mod course;
mod feed;
mod fit;
mod parameters;
mod run;

pub use checkpoint::{Checkpoint, CheckpointSink};
pub use fit::Trainer;
