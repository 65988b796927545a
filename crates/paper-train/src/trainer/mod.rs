//! The training loop.

mod checkpoint;
mod checkpoint_file;
mod course;
mod feed;
mod fit;
mod parameters;
mod run;

pub use checkpoint::{Checkpoint, CheckpointSink};
pub use checkpoint_file::CheckpointFile;
pub use fit::Trainer;
