//! Why a model file could not be read or written.

use std::path::PathBuf;

/// The newest layout that this release reads, and the one that it writes.
pub(super) const FORMAT_VERSION: u64 = 1;

/// A failure to save or load a model. Its message names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system could not write the file.
    #[error(transparent)]
    Write(#[from] paper_text::Error),
    /// The file is not a model that this release can use, or the model cannot be stored.
    #[error("{}: {cause}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        cause: ModelFileError,
    },
}

/// Why bytes are not a model that this release can use. The caller knows the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFileError {
    /// The system could not read it.
    #[error("{0}")]
    Unreadable(String),
    /// It is some other kind of file.
    #[error("not a Paperlens model: {0}")]
    Foreign(String),
    /// It was a model file, but is cut short or changed.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
    /// A later release wrote it.
    #[error(
        "the model file has format version {0}, and this release reads up to {FORMAT_VERSION}; upgrade Paperlens"
    )]
    Newer(u64),
    /// It is sound, but made for something else.
    #[error("this file is for {found}, not for {needed}")]
    Task {
        /// The file's task.
        found: String,
        /// The reader's.
        needed: String,
    },
    /// The model learned from text that was prepared in another way.
    #[error("the model needs preprocessing version {found}, and this release has {needed}")]
    Preprocessing {
        /// The file's version.
        found: u32,
        /// The reader's.
        needed: u32,
    },
    /// The model has a part that a later release added.
    #[error("the model needs the {what} `{name}`, which this release does not have; upgrade Paperlens")]
    Unknown {
        /// The kind of part, such as "feature".
        what: &'static str,
        /// Its name in the file.
        name: String,
    },
}

impl ModelFileError {
    /// A [`Damaged`](Self::Damaged) with this cause.
    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}
