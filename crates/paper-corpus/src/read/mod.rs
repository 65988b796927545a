//! From files to papers: one module for each format, and the [`Reader`](reader::Reader) that chooses among them.

mod batches;
mod converted;
pub(crate) mod decode;
mod detect;
pub(crate) mod files;
pub(crate) mod folder;
pub(crate) mod foreign;
mod jats;
mod job;
pub(crate) mod latex;
pub(crate) mod limits;
mod markdown;
mod mixture;
mod pdf;
pub(crate) mod plain_text;
pub(crate) mod project;
pub(crate) mod reader;
pub(crate) mod records;
pub(crate) mod science_parse;
mod tei;
pub(crate) mod xml;
