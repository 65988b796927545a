//! What can go wrong in a pipeline.

use std::path::PathBuf;

use paper_corpus::Place;
use paper_train::{FileError, ModelFileError};

/// The result of training, loading or using a rater or a linker.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure whose message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A file of settings, word vectors or results is not as its format requires.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where the fault is.
        place: Place,
        /// What is wrong.
        cause: String,
    },
    /// A model file cannot be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    ModelFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelFileError,
    },
    /// A checkpoint is damaged, or belongs to another run.
    #[error("{}: cannot be resumed: {cause}", path.display())]
    #[non_exhaustive]
    Resume {
        /// The checkpoint.
        path: PathBuf,
        /// What is wrong with it, or how the runs differ.
        cause: String,
    },
    /// A new run would replace the checkpoint of one that has not been resumed.
    #[error("{}: holds an earlier run; resume that, or delete this file to start anew", path.display())]
    #[non_exhaustive]
    Unresumed {
        /// The checkpoint.
        path: PathBuf,
    },
    /// No [`RaterKind`](crate::RaterKind) has this name.
    #[error("unknown kind `{name}`; expected one of {known}")]
    #[non_exhaustive]
    UnknownKind {
        /// What was asked for.
        name: String,
        /// The names that there are, with commas between them.
        known: String,
    },
    /// A paper lacks what the job needs.
    #[error("paper `{id}` {cause}")]
    #[non_exhaustive]
    Paper {
        /// The paper's id.
        id: String,
        /// What it lacks.
        cause: &'static str,
    },
    /// A citance has no word.
    #[error("citance {number} of paper `{paper}` is empty")]
    #[non_exhaustive]
    EmptyCitance {
        /// The cited paper's id.
        paper: String,
        /// The citance's place among those given, counted from 1.
        number: usize,
    },
    /// The topics lack what a linker needs to learn from, or to be measured on.
    #[error("the topics {0}")]
    Topics(String),
    /// The work is past a stated limit, or needs more memory than there is.
    #[error("{0}")]
    TooLarge(String),
    /// A setting of a pipeline or an experiment is out of range.
    #[error("setting `{name}` {cause}")]
    #[non_exhaustive]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it must be.
        cause: String,
    },
    /// Papers could not be read, or split for training.
    #[error(transparent)]
    Corpus(#[from] paper_corpus::Error),
    /// A model's setting is out of range.
    #[error(transparent)]
    Model(#[from] mhcnn::Error),
    /// A MatchPyramid could not be built or trained.
    #[error(transparent)]
    Matching(#[from] matchpyramid::Error),
    /// A neural model could not be trained, or the device is missing.
    #[error(transparent)]
    Training(#[from] paper_train::Error),
    /// An encoder could not be loaded or run.
    #[cfg(feature = "encoder")]
    #[error(transparent)]
    Encoder(#[from] text_encoder::Error),
    /// A sparse model could not be fitted.
    #[error(transparent)]
    Baseline(#[from] text_baselines::Error),
    /// A score could not be computed.
    #[error(transparent)]
    Metric(#[from] paper_train::metrics::MetricError),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }

    pub(crate) fn of_file(failure: FileError) -> Self {
        match failure {
            FileError::Model { path, cause } => Self::ModelFile { path, cause },
            FileError::Write(cause) => Self::Corpus(cause),
            // A later paper-train may have others, whose messages name their files.
            other => Self::Io { path: PathBuf::new(), cause: std::io::Error::other(other) },
        }
    }

    pub(crate) fn invalid(place: Place, cause: impl std::fmt::Display) -> Self {
        Self::Invalid { place, cause: cause.to_string() }
    }

    pub(crate) fn setting(name: &'static str, cause: impl Into<String>) -> Self {
        Self::Setting { name, cause: cause.into() }
    }
}
