//! A JSON object or a table's row as a [`Paper`](crate::Paper), whatever its fields are called.
//!
//! ```
//! use paper_text::record::Record;
//!
//! let row = [("Paper ID", "7"), ("Author(s)", "Ada Example; Bob Sample"), ("Decision", "Accept (Poster)")];
//! let paper = Record::new(row)?.into_paper()?;
//! assert_eq!(paper.authors, ["Ada Example", "Bob Sample"]);
//! assert_eq!(paper.accepted, Some(true));
//! # Ok::<(), paper_text::record::RecordError>(())
//! ```

mod decision;
mod error;
mod fields;
mod ratings;

pub use decision::{Decision, Decisions};
pub use error::RecordError;
pub use fields::{Field, Record};
