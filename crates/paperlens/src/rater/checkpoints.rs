//! Where and how often a run is saved.

use std::path::{Path, PathBuf};
use std::time::Duration;

/// The file in which [`Rater::train_with_checkpoints`](crate::Rater::train_with_checkpoints) keeps its state.
///
/// ```
/// use paperlens::{Checkpoints, DeviceChoice, Rater, RaterConfig, RaterKind, experiment};
///
/// # let folder = tempfile::tempdir()?;
/// # let model = folder.path().join("model.safetensors");
/// let (corpus, config) = (experiment::synthetic_corpus(120, 0)?, RaterConfig::new(RaterKind::MhcnnTuned));
/// let checkpoints = Checkpoints::beside(&model).resuming();
/// let device = DeviceChoice::Auto.open()?;
/// Rater::train_with_checkpoints(&corpus, &config, &device, &checkpoints, |_progress| ())?.save(&model)?;
/// checkpoints.remove()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Checkpoints {
    pub(super) path: PathBuf,
    pub(super) interval: Duration,
    pub(super) resumes: bool,
}

impl Checkpoints {
    /// The time between checkpoints unless [`every`](Self::every) sets another.
    pub const DEFAULT_INTERVAL: Duration = Duration::from_secs(30);

    /// Checkpoints of a new run, each of which replaces the file at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: Self::DEFAULT_INTERVAL, resumes: false }
    }

    /// [`at`](Self::at) the model's path with `.checkpoint` added, where `paperlens train` keeps them.
    pub fn beside(model: impl AsRef<Path>) -> Self {
        Self::at(model.as_ref().with_added_extension("checkpoint"))
    }

    /// Sets the time between checkpoints. Zero makes one after each update.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Goes on from the file. If there is none, the run starts from the beginning.
    pub fn resuming(self) -> Self {
        Self { resumes: true, ..self }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Deletes the file, if there is one. Call it once the model is saved.
    pub fn remove(&self) -> crate::Result<()> {
        match std::fs::remove_file(&self.path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(()),
            outcome => outcome.map_err(crate::Error::io(&self.path)),
        }
    }
}
