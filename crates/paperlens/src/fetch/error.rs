//! What can stop a fetch.

use super::catalogue::names;

/// Why a fetch failed. The source files that it did get are kept, so the next one goes on from there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// No data set has this name.
    #[error("unknown data set `{0}`; expected one of {known}", known = names().collect::<Vec<_>>().join(", "))]
    UnknownName(String),
    /// No connection could be made.
    #[error(
        "cannot reach {address}: {cause}. If this machine is offline, pass --mirror with a folder or another address that holds the source files"
    )]
    Offline {
        /// The server.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// A source file could not be had, or is not the pinned one.
    #[error("{origin}: {cause}")]
    File {
        /// Its address or path.
        origin: String,
        /// What went wrong.
        cause: String,
    },
    /// The data set could not be built or written.
    #[error(transparent)]
    Corpus(#[from] paper_corpus::Error),
}
