//! Files that hold many records, streamed: JSON in its several layouts, and CSV or TSV.

mod cells;
pub(crate) mod header;
pub(crate) mod json;
pub(crate) mod rows;
mod source;
pub(crate) mod table;

pub(crate) use source::Source;
