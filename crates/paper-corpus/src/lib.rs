#![doc = include_str!("../README.md")]

mod atomic;
mod check;
mod corpus;
mod decode;
mod error;
mod formats;
pub mod iclr;
mod labels;
mod latex;
mod limits;
pub mod msrp;
mod outline;
mod pair;
mod paper;
pub mod placeholder;
mod project;
mod prose;
mod reader;
mod records;
mod repair;
pub mod scisumm;
mod segment;
mod text;

pub use atomic::{Draft, write_atomically};
pub use check::{Check, Duplicate, Giveaway, ModelLimits, SectionSummary, Sign};
pub use corpus::{Conversion, Corpus, Event, Parts, ROUNDS};
pub use decode::read_text;
pub use error::{Error, Place, Result};
pub use labels::Labels;
pub use limits::Limits;
pub use pair::SentencePair;
pub use paper::{Paper, Section, Split};
pub use reader::Reader;
#[doc(hidden)]
pub use records::table::spreadsheet_text;
pub use repair::{Repair, Repaired};
pub use segment::{DropReason, HeadingRules, PlacedHeading, Placement, Segmented};
pub use text::{
    PREPROCESSING_VERSION, Token, Vocabulary, author_key, fold_to_ascii, sentences, stem, tokens,
};
pub(crate) use {prose::prose_sentences, segment::segment};
