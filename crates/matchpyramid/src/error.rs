//! Why a model could not be built, trained or stored.

use std::path::{Path, PathBuf};

use paper_train::{FileError, ModelFileError};

/// Why a model could not be built, trained or stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or given parameters do not fit the settings.
    #[error(transparent)]
    Build(#[from] attn_cnn::Error),
    /// Training could not start, or diverged.
    #[error(transparent)]
    Train(#[from] paper_train::Error),
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] paper_text::Error),
    /// A file cannot be read, or is not a MatchPyramid that this release can use.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelFileError,
    },
    /// A query cannot be trained or validated on.
    #[error("{part} query {position} ({text:?}) {cause}")]
    #[non_exhaustive]
    Query {
        /// "training" or "validation".
        part: &'static str,
        /// Its position in that list, counted from 1.
        position: usize,
        /// The start of its text.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    pub(crate) fn setting(name: &'static str, cause: String) -> Self {
        Self::Build(attn_cnn::Error::Setting { name, cause })
    }

    pub(crate) fn of_file(path: &Path, error: FileError) -> Self {
        match error {
            FileError::Write(cause) => Self::Write(cause),
            FileError::Model { path, cause } => Self::File { path, cause },
            other => Self::File { path: path.into(), cause: ModelFileError::Unreadable(other.to_string()) },
        }
    }
}
