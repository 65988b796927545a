//! From a paper's text to the ids that MHCNN reads.

use std::borrow::Borrow;

use paper_text::{Paper, Section, Tokenizer, Vocabulary};
use serde::{Deserialize, Serialize};

use super::config::MhcnnConfig;
use crate::network::{Cut, HierarchyConfig, Ids};

/// What a model knows of text: the sections that it reads, and their vocabularies.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lexicon {
    /// The sections that the model reads. Leaving one out is the paper's Table 4.
    pub sections: Vec<Section>,
    /// The words.
    pub words: Vocabulary,
    /// The authors' names; none if that section is left out.
    pub authors: Vocabulary,
    /// How a sentence becomes words, and a name a key.
    #[serde(default)]
    pub tokenizer: Tokenizer,
}

impl Lexicon {
    /// Counts the words and names in these sections of the training papers.
    pub fn new(train: &[impl Borrow<Paper>], sections: &[Section], config: &MhcnnConfig) -> Self {
        Self::with_tokenizer(train, sections, config, Tokenizer::Papers)
    }

    /// [`new`](Self::new) with another tokeniser than the papers' own.
    pub fn with_tokenizer(
        train: &[impl Borrow<Paper>],
        sections: &[Section],
        config: &MhcnnConfig,
        tokenizer: Tokenizer,
    ) -> Self {
        let sections = Vec::from_iter(Section::ALL.into_iter().filter(|section| sections.contains(section)));
        let mut sentences = Vec::new();
        let mut names = Vec::new();
        for paper in train.iter().map(Borrow::borrow) {
            for &section in &sections {
                let items = if section == Section::Authors { &mut names } else { &mut sentences };
                items.extend(paper.section(section).iter().map(String::as_str));
            }
        }
        let keys = names.into_iter().map(|name| tokenizer.name_key(name)).filter(|key| !key.is_empty());
        Self {
            words: Vocabulary::of_sentences(&sentences, tokenizer, config.word_vocabulary, config.min_count),
            authors: Vocabulary::build(keys, config.author_vocabulary, config.min_count),
            sections,
            tokenizer,
        }
    }

    pub(super) fn encode(&self, paper: &Paper, config: &HierarchyConfig) -> EncodedPaper {
        let mut ids = Ids::default();
        for (field, section) in Section::ALL.into_iter().enumerate() {
            let items = paper.section(section);
            match section {
                _ if !self.sections.contains(&section) => {}
                Section::Authors => ids.add_names(field, items, &self.authors, self.tokenizer, config),
                _ => ids.add_sentences(field, items, &self.words, self.tokenizer, config),
            }
        }
        EncodedPaper { ids, target: None }
    }
}

/// Counts only, because a module prints its fields.
impl std::fmt::Debug for Lexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Lexicon({} words and {} authors of {:?})",
            self.words.len(),
            self.authors.len(),
            self.sections
        )
    }
}

/// A paper as ids, from [`Mhcnn::encode`](crate::Mhcnn::encode). It suits that model alone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EncodedPaper {
    pub(super) ids: Ids,
    /// The bits of an `f32`, which keep the type `Eq`.
    target: Option<u32>,
}

impl EncodedPaper {
    /// Trains towards this probability of acceptance in place of the paper's label, which then only validates.
    /// It is held between 0 and 1, and NaN leaves the label.
    #[must_use]
    pub fn with_target(self, probability: f32) -> Self {
        let target = Some(probability.clamp(0.0, 1.0)).filter(|target| !target.is_nan());
        Self { target: target.map(f32::to_bits), ..self }
    }

    pub(super) fn target(&self) -> Option<f32> {
        self.target.map(f32::from_bits)
    }

    /// The number of words that the model reads.
    pub fn tokens(&self) -> usize {
        self.ids.tokens()
    }

    /// What lay beyond the model's limits.
    pub fn cut(&self) -> Cut {
        self.ids.cut
    }
}
