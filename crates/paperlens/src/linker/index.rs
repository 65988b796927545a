//! A reference paper, prepared for comparing citances with its sentences.

use std::cell::OnceCell;

use paper_corpus::Section;
use paper_corpus::scisumm::{Reference, Sentence};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use text_baselines::{Bm25, Bm25Settings};

use super::text::{Text, distinct};
use super::vectors::Vectors;
use crate::{Error, LinkerConfig, Result};

struct LazyBm25 {
    settings: Bm25Settings,
    index: OnceCell<Bm25>,
}

impl LazyBm25 {
    fn new(settings: Bm25Settings) -> Self {
        Self { settings, index: OnceCell::new() }
    }

    fn get(&self, index: impl FnOnce(Bm25Settings) -> Bm25) -> &Bm25 {
        self.index.get_or_init(|| index(self.settings))
    }
}

/// What only some features need is indexed when one first asks.
pub(crate) struct PaperIndex<'a> {
    pub(super) reference: &'a Reference,
    /// The reference's sentences that are searched, which are its first.
    pub(super) searched: &'a [Sentence],
    pub(super) config: &'a LinkerConfig,
    pub(super) sentences: Vec<Text>,
    pub(super) term_vectors: Vectors,
    pub(super) gram_vectors: Vectors,
    pub(super) terms: Bm25,
    term_pairs: LazyBm25,
    word_triples: LazyBm25,
    numbers: LazyBm25,
    first_uses: LazyBm25,
    sentence_weights: OnceCell<Vec<f64>>,
    /// How much each of the paper's terms counts.
    weights: FxHashMap<String, f64>,
    /// Each term's places: the sentence, and the position in the paper.
    places: FxHashMap<String, Vec<(usize, usize)>>,
    /// One for each term, and one that ends each sentence.
    positions: usize,
}

impl<'a> PaperIndex<'a> {
    pub fn new(
        reference: &'a Reference,
        config: &'a LinkerConfig,
        weight: impl Fn(&str) -> f64,
    ) -> Result<Self> {
        let searched = searched(reference, config);
        if searched.iter().all(|sentence| sentence.text.trim().is_empty()) {
            return Err(Error::Paper { id: reference.id.clone(), cause: "has no sentences to link to" });
        }
        let sentences: Vec<Text> =
            searched.par_iter().map(|sentence| Text::new(&sentence.text, config)).collect();
        let mut places = FxHashMap::<String, Vec<_>>::default();
        let mut positions = 0;
        for (at, sentence) in sentences.iter().enumerate() {
            for (term, position) in sentence.terms.iter().zip(positions..) {
                places.entry(term.clone()).or_default().push((at, position));
            }
            positions += sentence.terms.len() + 1;
        }
        let weights: FxHashMap<_, _> = places.keys().map(|term| (term.clone(), weight(term))).collect();
        let term_vectors = Vectors::new(sentences.iter().map(|text| &text.terms), |term| weights[term]);
        // Long sentences are cited more, so their length costs little.
        let mild = Bm25Settings::new(1.2, 0.3)?;
        Ok(Self {
            reference,
            searched,
            config,
            gram_vectors: Vectors::new(sentences.iter().map(Text::grams), |_| 1.0),
            terms: mild.index(sentences.iter().map(|text| &text.terms)),
            term_pairs: LazyBm25::new(Bm25Settings::default()),
            word_triples: LazyBm25::new(Bm25Settings::default()),
            numbers: LazyBm25::new(mild),
            first_uses: LazyBm25::new(Bm25Settings::new(1.2, 0.0)?),
            sentence_weights: OnceCell::new(),
            term_vectors,
            weights,
            places,
            positions,
            sentences,
        })
    }

    pub fn term_pairs(&self) -> &Bm25 {
        self.term_pairs.get(|bm25| bm25.index(self.sentences.iter().map(Text::term_pairs)))
    }

    pub fn word_triples(&self) -> &Bm25 {
        self.word_triples.get(|bm25| bm25.index(self.sentences.iter().map(Text::word_triples)))
    }

    pub fn numbers(&self) -> &Bm25 {
        self.numbers.get(|bm25| bm25.index(self.sentences.iter().map(Text::numbers)))
    }

    /// Of the [`new_terms`](Self::new_terms).
    pub fn first_uses(&self) -> &Bm25 {
        self.first_uses.get(|bm25| bm25.index(self.new_terms()))
    }

    /// Each sentence's terms that no earlier sentence of the body has. A thing is defined where it is first named.
    pub fn new_terms(&self) -> Vec<Vec<&str>> {
        let mut seen = FxHashSet::<&str>::default();
        let mut new_terms = Vec::new();
        for (text, sentence) in self.sentences.iter().zip(self.searched) {
            let new = distinct(text.terms.iter().map(String::as_str).filter(|term| !seen.contains(term)));
            if !matches!(sentence.section, Some(Section::Title | Section::Abstract)) {
                seen.extend(&new);
            }
            new_terms.push(new);
        }
        new_terms
    }

    /// The summed weights of each sentence's distinct terms.
    pub fn sentence_weights(&self) -> &[f64] {
        let sum = |text: &Text| self.weighed(&text.terms).into_iter().map(|(_, weight)| weight).sum();
        self.sentence_weights.get_or_init(|| self.sentences.iter().map(sum).collect())
    }

    /// How often the paper has one of its terms.
    pub fn uses(&self, term: &str) -> usize {
        self.places.get(term).map_or(1, Vec::len)
    }

    /// The sentence of each use of a term.
    pub fn holders(&self, term: &str) -> Vec<usize> {
        self.places.get(term).into_iter().flatten().map(|&(at, _)| at).collect()
    }

    /// The terms that the paper has too, once each and with their weights.
    pub fn weighed<'t>(&self, terms: &'t [String]) -> Vec<(&'t String, f64)> {
        distinct(terms).into_iter().filter_map(|term| Some((term, *self.weights.get(term)?))).collect()
    }

    /// For each sentence, the longest run of terms that it shares with `terms`.
    pub fn longest_runs(&self, terms: &[String]) -> Vec<usize> {
        let mut longest = vec![0; self.sentences.len()];
        // For each position: the next of `terms` that would go on with the run before it, and that run's length.
        let mut open = vec![(0, 0); self.positions + 1];
        for (step, term) in terms.iter().enumerate() {
            // Backwards, so that a run is read before this term replaces it.
            for &(at, position) in self.places.get(term).into_iter().flatten().rev() {
                let length = if open[position].0 == step { open[position].1 + 1 } else { 1 };
                longest[at] = longest[at].max(length);
                open[position + 1] = (step + 1, length);
            }
        }
        longest
    }
}

pub(super) fn searched<'a>(reference: &'a Reference, config: &LinkerConfig) -> &'a [Sentence] {
    let is_searched = |sentence: &Sentence| config.appendices || !sentence.in_appendix;
    &reference.sentences[..reference.sentences.iter().rposition(is_searched).map_or(0, |last| last + 1)]
}
