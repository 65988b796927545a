//! Files that hold many records, streamed: JSON in its several layouts, and CSV or TSV.

mod cells;
mod cutter;
pub(crate) mod header;
pub(crate) mod json;
pub(crate) mod openreview;
mod paper;
pub(crate) mod rows;
pub(crate) mod scores;
mod source;
pub(crate) mod table;
pub(crate) mod unread;

pub(crate) use source::Source;
