//! Reads scientific papers into sections, sentences and tokens.

mod atomic;
mod corpus;
mod decode;
mod error;
mod formats;
pub mod iclr;
mod latex;
mod limits;
mod outline;
mod paper;
pub mod placeholder;
mod project;
mod prose;
mod segment;
mod text;

pub use atomic::write_atomically;
pub use corpus::{Corpus, Parts, ROUNDS};
pub use error::{Error, Place, Result};
pub use limits::Limits;
pub use paper::{Paper, Section, Split};
pub use segment::{DropReason, HeadingRules, PlacedHeading, Placement, Segmented};
pub use text::{PREPROCESSING_VERSION, Token, Vocabulary, author_key, sentences, tokens};
pub(crate) use {prose::prose_sentences, segment::segment};
