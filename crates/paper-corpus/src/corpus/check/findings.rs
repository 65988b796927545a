//! What a check of a corpus finds.

use serde::Serialize;

use super::giveaways::Giveaway;
use crate::Section;

/// How much of a paper a model reads. The defaults are MHCNN's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelLimits {
    /// Words in a sentence, or in the title.
    pub words: usize,
    /// Sentences in a section.
    pub sentences: usize,
    /// Authors of a paper.
    pub authors: usize,
}

impl Default for ModelLimits {
    fn default() -> Self {
        Self { words: 40, sentences: 300, authors: 7 }
    }
}

/// The findings of [`Corpus::check`](crate::Corpus::check). `Display` writes them for a person.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Papers in the corpus.
    pub papers: usize,
    /// How many were accepted.
    pub accepted: usize,
    /// How many were rejected.
    pub rejected: usize,
    /// How many have no label.
    pub unlabelled: usize,
    /// The limits that the cuts were counted against.
    pub limits: ModelLimits,
    /// Each section, in reading order.
    pub sections: Vec<SectionSummary>,
    /// Papers that recur in different folds or splits, and so may be both learned and tested.
    pub duplicates: Vec<Duplicate>,
    /// What nearly gives away the label, the most telling first.
    pub giveaways: Vec<Giveaway>,
    /// Why [`Corpus::round`](crate::Corpus::round) would refuse the corpus's labelled papers.
    pub problems: Vec<String>,
}

/// One section across a corpus. Words are [`tokens`](crate::tokens); in the authors, a name is one word.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SectionSummary {
    /// The section.
    pub section: Section,
    /// The share of papers that have it, from 0 to 1.
    pub share: f64,
    /// The median of its sentences, among those papers.
    pub median_sentences: usize,
    /// The median of its words, among those papers.
    pub median_words: usize,
    /// The most words that it has in one paper.
    pub max_words: usize,
    /// Its words in all papers.
    pub words: usize,
    /// How many of those the limits would cut.
    pub words_cut: usize,
    /// Sentences over the limit on words.
    pub long_sentences: usize,
    /// Papers over the limit on sentences, or on authors.
    pub long_papers: usize,
}

/// Papers with the same title or abstract, whatever the case and punctuation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// Their ids.
    pub ids: Vec<String>,
    /// What they share.
    pub same: Section,
    /// Whether one was accepted and another rejected, as after a resubmission.
    pub labels_differ: bool,
}
