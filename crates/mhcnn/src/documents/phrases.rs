//! The direct path's input: a document's words, pairs of words and names, as tf-idf.

use paper_text::{Tokenizer, Vocabulary};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::reading::Reading;

/// Documents whose phrases are held at a time while they are counted.
const COUNTED_AT_ONCE: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Phrases {
    terms: Vocabulary,
    /// How many training documents have each term.
    counts: Vec<u32>,
    documents: u32,
    /// The length of a document's tf-idf.
    #[serde(default = "one")]
    length: f64,
}

fn one() -> f64 {
    1.0
}

impl Phrases {
    /// The `most` phrases that the most documents have.
    pub fn count(readings: &[Reading], tokenizer: Tokenizer, most: usize, length: f64) -> Self {
        let distinct = |reading: &Reading| {
            let mut phrases = Vec::new();
            each_phrase(reading, tokenizer, |phrase| phrases.push(phrase.to_owned()));
            phrases.sort_unstable();
            phrases.dedup();
            phrases
        };
        let in_each = readings
            .chunks(COUNTED_AT_ONCE)
            .flat_map(|part| part.par_iter().map(distinct).collect::<Vec<_>>());
        let terms = Vocabulary::build(in_each.flatten(), most.saturating_add(1), 1);

        let mut counts = vec![0; terms.len()];
        for part in readings.chunks(COUNTED_AT_ONCE) {
            let known: Vec<_> =
                part.par_iter().map(|reading| occurrences(&terms, reading, tokenizer)).collect();
            known.into_iter().flatten().for_each(|(id, _)| counts[id as usize] += 1);
        }
        Self { terms, counts, documents: readings.len() as u32, length }
    }

    /// The number of ids, of which 0 is no phrase's.
    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn is_whole(&self) -> bool {
        self.counts.len() == self.terms.len() && self.counts.iter().all(|&count| count <= self.documents)
    }

    /// scikit-learn's sublinear, smoothed tf-idf, scaled to its length.
    pub fn weigh(&self, reading: &Reading, tokenizer: Tokenizer) -> Vec<(u32, f32)> {
        let weight = |(id, times): (u32, usize)| {
            let rarity = (f64::from(self.documents) + 1.0) / (f64::from(self.counts[id as usize]) + 1.0);
            (id, (1.0 + (times as f64).ln()) * (1.0 + rarity.ln()))
        };
        let weights = Vec::from_iter(occurrences(&self.terms, reading, tokenizer).into_iter().map(weight));
        let norm = weights.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        weights.into_iter().map(|(id, weight)| (id, (weight / norm * self.length) as f32)).collect()
    }
}

/// Each known phrase's id, and how often the document has it.
fn occurrences(terms: &Vocabulary, reading: &Reading, tokenizer: Tokenizer) -> Vec<(u32, usize)> {
    let mut ids = Vec::new();
    each_phrase(reading, tokenizer, |phrase| ids.push(terms.id(phrase)));
    ids.retain(|&id| id != Vocabulary::UNKNOWN);
    ids.sort_unstable();
    ids.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
}

/// A sentence's first word pairs with nothing, as " what". A name is "@" and its key.
fn each_phrase(reading: &Reading, tokenizer: Tokenizer, mut visit: impl FnMut(&str)) {
    let mut pair = String::new();
    for sentence in reading.sentences() {
        pair.clear();
        for token in tokenizer.tokens(sentence) {
            visit(&token.text);
            pair.push(' ');
            pair.push_str(&token.text);
            visit(&pair);
            pair.clear();
            pair.push_str(&token.text);
        }
    }
    reading.name_keys(tokenizer).for_each(|key| visit(&format!("@{key}")));
}
