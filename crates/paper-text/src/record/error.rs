//! Why a record is no paper.

/// What is wrong with a record. Whoever read the record knows its place, and adds that.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecordError(pub(super) String);
