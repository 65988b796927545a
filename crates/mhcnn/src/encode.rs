//! From a paper's text to the ids that MHCNN reads.

use std::borrow::Borrow;
use std::ops::Add;

use attn_cnn::Sequences;
use paper_corpus::{Paper, Section, Vocabulary, author_key, tokens};
use serde::{Deserialize, Serialize};

use crate::MhcnnConfig;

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
}

impl Lexicon {
    /// Counts the words and names in these sections of the training papers.
    pub fn new(train: &[impl Borrow<Paper>], sections: &[Section], config: &MhcnnConfig) -> Self {
        let train: &[&Paper] = &Vec::from_iter(train.iter().map(Borrow::borrow));
        let sections: Vec<_> =
            Section::ALL.into_iter().filter(|section| sections.contains(section)).collect();
        let text: Vec<_> = sections.iter().copied().filter(|&section| section != Section::Authors).collect();
        let named = if sections.contains(&Section::Authors) { train } else { &[] };
        Self {
            words: Vocabulary::of_words(train, &text, config.word_vocabulary, config.min_count),
            authors: Vocabulary::of_authors(named, config.author_vocabulary, config.min_count),
            sections,
        }
    }

    pub(crate) fn encode(&self, paper: &Paper, config: &MhcnnConfig) -> EncodedPaper {
        let mut encoded = EncodedPaper::default();
        for section in Section::ALL.into_iter().filter(|section| self.sections.contains(section)) {
            let items = paper.section(section);
            if section == Section::Authors {
                let names = items.iter().take(config.max_authors);
                encoded.authors = names.map(|name| self.authors.id(&author_key(name))).collect();
                encoded.cut.authors = items.len() - encoded.authors.len();
                continue;
            }
            let first = encoded.sentences.len();
            for (index, sentence) in items.iter().enumerate() {
                let mut words = tokens(sentence).peekable();
                if words.peek().is_none() {
                    continue;
                }
                if encoded.sentences.len() - first < config.max_sentences {
                    encoded
                        .sentences
                        .push(words.by_ref().take(config.max_words).map(|word| self.words.id(&word.text)));
                    encoded.origins.push((section, index));
                } else {
                    encoded.cut.sentences += 1;
                }
                encoded.cut.words += words.count();
            }
        }
        encoded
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
    /// The title and the sentences in reading order, without those that have no word.
    pub(crate) sentences: Sequences<u32>,
    /// Each one's section and place in it.
    pub(crate) origins: Vec<(Section, usize)>,
    pub(crate) authors: Vec<u32>,
    cut: Cut,
}

impl EncodedPaper {
    /// The number of words that the model reads.
    pub fn tokens(&self) -> usize {
        self.sentences.values().len()
    }

    /// What lay beyond the model's limits.
    pub fn cut(&self) -> Cut {
        self.cut
    }
}

/// What a model's limits leave unread.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cut {
    /// Words, those of unread sentences included.
    pub words: usize,
    /// Whole sentences.
    pub sentences: usize,
    /// Authors.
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
