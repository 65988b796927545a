#![doc = include_str!("../README.md")]

pub mod citing;
mod claim;
mod corpus;
mod datasets;
mod inert;
mod passed_over;
#[cfg(test)]
mod properties;
mod read;
mod segment;

pub use claim::Claim;
pub use corpus::check::{Check, Duplicate, Giveaway, ModelLimits, SectionSummary, Sign};
pub use corpus::{Conversion, Corpus, Event, Labels, Parts, ROUNDS, ScoreScales};
pub use datasets::pair::SentencePair;
pub use datasets::repair::{Repair, Repaired};
pub use datasets::table_set::TableSet;
pub use datasets::{citation_integrity, iclr, msrp, scisumm, trec, wikiqa};
pub use inert::{spreadsheet_text, terminal_json, terminal_text};
pub use paper_text::record::{Decision, Decisions};
pub use paper_text::{
    Draft, Error, PREPROCESSING_VERSION, Paper, Place, Result, Score, Section, Split, Token, Tokenizer,
    Vocabulary, WordVectors, author_key, fold_to_ascii, placeholder, sentences, stem, tokens,
    write_atomically,
};
pub use passed_over::PassedOver;
pub use read::batches::Found;
pub use read::decode::read_text;
pub use read::limits::Limits;
pub use read::reader::Reader;
pub use segment::{
    Citation, DropReason, Entry, FullText, HeadingRules, PlacedHeading, Placement, Segmented, Sentence,
};

/// CSV and TSV files with any columns.
pub mod table {
    pub use crate::read::records::table::{Row, Table};
}
