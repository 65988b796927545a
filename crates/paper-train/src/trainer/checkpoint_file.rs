//! A run's latest checkpoint, on disk.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, CheckpointSink};
use crate::file::{FileError, FileKind, Precision};

const FILE: FileKind = FileKind::new("resuming a network's training");
const PART: &str = "run";

/// Keeps a run's latest [`Checkpoint`] in one file, which a kill never leaves half written.
///
/// ```no_run
/// # use paper_train::{CheckpointFile, TrainConfig, Trainer};
/// let mut file = CheckpointFile::at("run.checkpoint");
/// let trainer = Trainer::new(&TrainConfig::default()).resuming(file.read()?).with_checkpoints(&mut file);
/// # Ok::<(), paper_train::FileError>(())
/// ```
#[derive(Debug)]
pub struct CheckpointFile {
    path: PathBuf,
    interval: Duration,
    last_saved: Instant,
}

impl CheckpointFile {
    /// Writes to `path` once a minute, and when the run ends.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: Duration::from_secs(60), last_saved: Instant::now() }
    }

    /// Sets the time between checkpoints. With zero, there is one after each update.
    #[must_use]
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// The checkpoint in the file; `None` if there is no file yet.
    ///
    /// # Errors
    /// If the file is damaged or of another kind, so that a run does not write over it.
    pub fn read(&self) -> Result<Option<Checkpoint>, FileError> {
        if self.path.try_exists().is_ok_and(|exists| !exists) {
            return Ok(None);
        }
        FILE.load(&self.path, |file| Checkpoint::load(PART, file)).map(Some)
    }
}

impl CheckpointSink for CheckpointFile {
    fn is_due(&mut self, _step: usize) -> bool {
        self.last_saved.elapsed() >= self.interval
    }

    fn save(&mut self, checkpoint: Checkpoint) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        FILE.save(&self.path, Precision::F32, |file| checkpoint.store(PART, file))?;
        self.last_saved = Instant::now();
        Ok(())
    }
}
