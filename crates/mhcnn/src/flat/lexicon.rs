//! A paper as one run of tokens.

use std::borrow::{Borrow, Cow};

use paper_text::{Paper, Section, Tokenizer, Vocabulary};
use serde::{Deserialize, Serialize};

use super::config::FlatConfig;

/// [`Paper::joined_tokens`] with the papers' tokeniser: what a [`Flat`](crate::Flat) model reads by default.
pub fn joined_tokens<'a>(paper: &'a Paper, sections: &'a [Section]) -> impl Iterator<Item = Cow<'a, str>> {
    paper.joined_tokens(sections, Tokenizer::Papers)
}

/// What a flat model knows of text: the sections that it joins, and their tokens.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FlatLexicon {
    /// The sections that the model reads.
    pub sections: Vec<Section>,
    /// The words and the authors' tokens.
    pub words: Vocabulary,
    /// How a sentence becomes words, and a name a key.
    #[serde(default)]
    pub tokenizer: Tokenizer,
}

impl FlatLexicon {
    /// Counts the tokens that the model will read of the training papers.
    pub fn new(train: &[impl Borrow<Paper>], sections: &[Section], config: &FlatConfig) -> Self {
        Self::with_tokenizer(train, sections, config, Tokenizer::Papers)
    }

    /// [`new`](Self::new) with another tokeniser than the papers' own.
    pub fn with_tokenizer(
        train: &[impl Borrow<Paper>],
        sections: &[Section],
        config: &FlatConfig,
        tokenizer: Tokenizer,
    ) -> Self {
        let read = train
            .iter()
            .flat_map(|paper| paper.borrow().joined_tokens(sections, tokenizer).take(config.max_tokens));
        Self {
            sections: sections.to_vec(),
            words: Vocabulary::build(read, config.word_vocabulary, config.min_count),
            tokenizer,
        }
    }
}

/// Counts only, because a module prints its fields.
impl std::fmt::Debug for FlatLexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "FlatLexicon({} tokens of {:?})", self.words.len(), self.sections)
    }
}
