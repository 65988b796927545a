//! From prose to sentences, tokens and vocabularies.

mod normalise;
#[cfg(test)]
mod properties;
mod sentences;
mod tokens;
mod vocabulary;

pub(crate) use normalise::single_spaced;
pub use normalise::{fold_to_ascii, stem};
pub use sentences::sentences;
pub(crate) use sentences::{is_surname_first, paragraphs};
pub use tokens::{Token, tokens};
pub use vocabulary::{Vocabulary, author_key};

/// Changes whenever the same source would give other sentences or tokens. Model files record it.
pub const PREPROCESSING_VERSION: u32 = 1;
