//! How many training sentences hold each word.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Kept apart from the vocabulary, whose cap and least count would make fairly common words look rare.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Frequencies {
    sentences: u32,
    /// A word of a single sentence is as rare as an unseen one, and is not listed.
    words: BTreeMap<String, u32>,
}

impl Frequencies {
    pub fn of(sentences: &[Vec<String>]) -> Self {
        let mut counts = BTreeMap::<&str, u32>::new();
        for sentence in sentences {
            let mut distinct = Vec::from_iter(sentence);
            distinct.sort_unstable();
            distinct.dedup();
            for word in distinct {
                *counts.entry(word).or_default() += 1;
            }
        }
        let repeated = counts.into_iter().filter(|&(_, count)| count > 1);
        Self {
            sentences: sentences.len() as u32,
            words: repeated.map(|(word, count)| (word.to_owned(), count)).collect(),
        }
    }

    pub fn sentences_with(&self, word: &str) -> u32 {
        self.words.get(word).copied().unwrap_or(1)
    }

    /// From 1 for a word of one sentence, down to nearly 0 for a word of all.
    pub fn rarity(&self, sentences_with_word: u32) -> f32 {
        let all = self.sentences.max(1);
        (1.0 - f64::from(sentences_with_word.clamp(1, all)).ln() / f64::from(all).ln_1p()) as f32
    }
}
