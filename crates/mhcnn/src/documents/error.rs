//! Why a model of documents could not be built, trained or used.

use paper_train::FileError;
use paper_train::metrics::MetricError;

/// Why a [`Hierarchy`](crate::Hierarchy) could not be built, trained or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HierarchyError {
    /// A setting is out of range.
    #[error(transparent)]
    Build(#[from] attn_cnn::Error),
    /// One document, or its target, does not suit the model.
    #[error("{part} document {position} {cause}")]
    #[non_exhaustive]
    Document {
        /// "training", "validation", "test" or "input".
        part: &'static str,
        /// Which document, counted from 1.
        position: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// Nothing can be learned from the training documents.
    #[error("the training documents {cause}")]
    #[non_exhaustive]
    Training {
        /// Why not.
        cause: String,
    },
    /// Training could not start, or diverged.
    #[error(transparent)]
    Train(#[from] paper_train::Error),
    /// A measure is undefined on these documents.
    #[error(transparent)]
    Metric(#[from] MetricError),
    /// A model file could not be written or read.
    #[error(transparent)]
    File(#[from] FileError),
}

/// All the values, or the first fault with its document's position.
pub(super) fn all_of<T>(
    part: &'static str,
    results: impl IntoIterator<Item = Result<T, String>>,
) -> Result<Vec<T>, HierarchyError> {
    let place = |(position, result): (usize, Result<T, String>)| {
        result.map_err(|cause| HierarchyError::Document { part, position, cause })
    };
    (1..).zip(results).map(place).collect()
}
