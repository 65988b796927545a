//! Why a model could not be built, trained or stored.

use std::path::PathBuf;

use paper_train::ModelFileError;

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
    Write(#[from] paper_corpus::Error),
    /// A file cannot be read, or is not a MatchPyramid that this release can use.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelFileError,
    },
}

impl Error {
    pub(crate) fn setting(name: &'static str, cause: String) -> Self {
        Self::Build(attn_cnn::Error::Setting { name, cause })
    }
}
