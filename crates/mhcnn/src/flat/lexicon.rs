//! A paper as one run of tokens.

use std::borrow::{Borrow, Cow};

use paper_corpus::{Paper, Section, Vocabulary, author_key, tokens};
use serde::{Deserialize, Serialize};

use super::FlatConfig;

/// The sections of a paper joined into one run of tokens, in reading order. Each author is one token,
/// so a baseline sees all that MHCNN sees.
pub fn joined_tokens<'a>(paper: &'a Paper, sections: &'a [Section]) -> impl Iterator<Item = Cow<'a, str>> {
    Section::ALL.into_iter().filter(|section| sections.contains(section)).flat_map(|section| {
        let items = paper.section(section);
        let (names, sentences) = items.split_at(if section == Section::Authors { items.len() } else { 0 });
        let names = names.iter().map(|name| Cow::Owned(format!("@{}", author_key(name))));
        names.chain(sentences.iter().flat_map(|sentence| tokens(sentence).map(|token| token.text)))
    })
}

/// What a flat model knows of text: the sections that it joins, and their tokens.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FlatLexicon {
    /// The sections that the model reads.
    pub sections: Vec<Section>,
    /// The words and the authors' tokens.
    pub words: Vocabulary,
}

impl FlatLexicon {
    /// Counts the tokens that the model will read of the training papers.
    pub fn new(train: &[impl Borrow<Paper>], sections: &[Section], config: &FlatConfig) -> Self {
        let read =
            train.iter().flat_map(|paper| joined_tokens(paper.borrow(), sections).take(config.max_tokens));
        Self {
            sections: sections.to_vec(),
            words: Vocabulary::build(read, config.word_vocabulary, config.min_count),
        }
    }
}

/// Counts only, because a module prints its fields.
impl std::fmt::Debug for FlatLexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "FlatLexicon({} tokens of {:?})", self.words.len(), self.sections)
    }
}
