#![doc = include_str!("../README.md")]

mod check;
mod corpus;
mod decode;
mod formats;
pub mod iclr;
mod labels;
mod latex;
mod limits;
pub mod msrp;
mod outline;
mod pair;
mod project;
#[cfg(test)]
mod properties;
mod reader;
mod records;
mod repair;
pub mod scisumm;
mod segment;

pub use check::{Check, Duplicate, Giveaway, ModelLimits, SectionSummary, Sign};
pub use corpus::{Conversion, Corpus, Event, Parts, ROUNDS};
pub use decode::read_text;
pub use labels::Labels;
pub use limits::Limits;
pub use pair::SentencePair;
pub use paper_text::{
    Draft, Error, PREPROCESSING_VERSION, Paper, Place, Result, Section, Split, Token, Tokenizer, Vocabulary,
    WordVectors, author_key, fold_to_ascii, placeholder, sentences, stem, tokens, write_atomically,
};
pub use reader::Reader;
#[doc(hidden)]
pub use records::table::spreadsheet_text;
pub use repair::{Repair, Repaired};
pub(crate) use segment::segment;
pub use segment::{DropReason, HeadingRules, PlacedHeading, Placement, Segmented};
