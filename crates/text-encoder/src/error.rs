//! What can go wrong.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A failure whose message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of the model's files is missing, damaged, or of a kind that is not supported.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The tokeniser could not make the model's input of a text.
    #[error("text {number} cannot be encoded: {cause}")]
    #[non_exhaustive]
    Text {
        /// The text's place among those given, counted from 1.
        number: usize,
        /// What went wrong.
        cause: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
