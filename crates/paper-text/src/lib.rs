#![doc = include_str!("../README.md")]

mod atomic;
mod error;
pub mod names;
mod paper;
mod paragraphs;
pub mod placeholder;
#[cfg(test)]
mod properties;
pub mod prose;
pub mod record;
mod score;
mod section;
mod spelling;
mod tokenizer;
mod vectors;
mod vocabulary;

pub use atomic::{Draft, is_standard_stream, write_atomically};
pub use error::{Error, Place, Result};
pub use paper::Paper;
pub use score::Score;
pub use section::{Section, Split};
pub use spelling::{author_key, fold_to_ascii, stem};
pub use tokenizer::{Token, Tokenizer, sentences, tokens};
pub use vectors::WordVectors;
pub use vocabulary::Vocabulary;

/// The version of the rules of [`Tokenizer::Papers`], as model files record it.
///
/// It covers the way from a sentence to its ids. How a document is read into sentences is no part of it.
pub const PREPROCESSING_VERSION: u32 = 1;
