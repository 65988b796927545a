//! A document's words and names as ids, within the model's limits.

use std::ops::Add;

use attn_cnn::Sequences;
use paper_text::{Tokenizer, Vocabulary};
use serde::{Deserialize, Serialize};

use super::config::HierarchyConfig;

/// What a model's limits leave unread.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cut {
    /// Words, those of unread sentences included.
    pub words: usize,
    /// Whole sentences.
    pub sentences: usize,
    /// Authors, or other names.
    pub authors: usize,
}

impl Add for Cut {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            words: self.words + other.words,
            sentences: self.sentences + other.sentences,
            authors: self.authors + other.authors,
        }
    }
}

/// Fields are known by their places in the settings, and are added in that order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Ids {
    /// The sentences in reading order, without those that have no word.
    pub sentences: Sequences<u32>,
    /// Each one's field and place in it.
    pub origins: Vec<(usize, usize)>,
    /// Each list that has a name, after its field.
    pub names: Vec<(usize, Vec<u32>)>,
    pub cut: Cut,
}

impl Ids {
    pub fn add_sentences(
        &mut self,
        field: usize,
        sentences: &[String],
        words: &Vocabulary,
        tokenizer: Tokenizer,
        config: &HierarchyConfig,
    ) {
        let first = self.sentences.len();
        for (index, sentence) in sentences.iter().enumerate() {
            let mut tokens = tokenizer.tokens(sentence).peekable();
            if tokens.peek().is_none() {
                continue;
            }
            if self.sentences.len() - first < config.max_sentences {
                self.sentences
                    .push(tokens.by_ref().take(config.max_words).map(|token| words.id(&token.text)));
                self.origins.push((field, index));
            } else {
                self.cut.sentences += 1;
            }
            self.cut.words += tokens.count();
        }
    }

    pub fn add_names(
        &mut self,
        field: usize,
        names: &[String],
        known: &Vocabulary,
        tokenizer: Tokenizer,
        config: &HierarchyConfig,
    ) {
        let read = names.iter().take(config.max_names);
        let ids = Vec::from_iter(read.map(|name| known.id(&tokenizer.name_key(name))));
        self.cut.authors += names.len() - ids.len();
        if !ids.is_empty() {
            self.names.push((field, ids));
        }
    }

    pub fn tokens(&self) -> usize {
        self.sentences.values().len()
    }

    /// The origins of each field's sentences.
    pub fn runs(&self) -> impl Iterator<Item = &[(usize, usize)]> {
        self.origins.chunk_by(|a, b| a.0 == b.0)
    }
}
