//! A reference paper, prepared for comparing citances with its sentences.

use paper_corpus::Section;
use paper_corpus::scisumm::Reference;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use text_baselines::{Bm25, Bm25Settings};

use super::priors::{self, Priors};
use super::text::{Text, distinct};
use super::vectors::Vectors;
use crate::{Error, Result};

pub(crate) struct PaperIndex {
    pub id: String,
    pub(super) sentences: Vec<Text>,
    pub(super) priors: Vec<Priors>,
    pub(super) term_vectors: Vectors,
    pub(super) gram_vectors: Vectors,
    pub terms: Bm25,
    pub term_pairs: Bm25,
    pub word_triples: Bm25,
    pub numbers: Bm25,
    /// Of the terms that each sentence is the first to use.
    pub new_terms: Bm25,
    /// How much each of the paper's terms counts.
    weights: FxHashMap<String, f64>,
    /// Each term's places: the sentence, and the position in the paper.
    places: FxHashMap<String, Vec<(usize, usize)>>,
    /// One for each term, and one that ends each sentence.
    positions: usize,
}

impl PaperIndex {
    pub fn new(reference: &Reference, weight: impl Fn(&str) -> f64) -> Result<Self> {
        if reference.sentences.iter().all(|sentence| sentence.text.trim().is_empty()) {
            return Err(Error::Paper { id: reference.id.clone(), cause: "has no sentences to link to" });
        }
        let sentences: Vec<Text> =
            reference.sentences.par_iter().map(|sentence| Text::new(&sentence.text)).collect();
        let mut places = FxHashMap::<String, Vec<_>>::default();
        let mut positions = 0;
        for (at, sentence) in sentences.iter().enumerate() {
            for (term, position) in sentence.terms.iter().zip(positions..) {
                places.entry(term.clone()).or_default().push((at, position));
            }
            positions += sentence.terms.len() + 1;
        }
        let new_terms = new_terms(reference, &sentences);
        let weights: FxHashMap<_, _> = places.keys().map(|term| (term.clone(), weight(term))).collect();
        let term_vectors = Vectors::new(sentences.iter().map(|text| &text.terms), |term| weights[term]);
        // Long sentences are cited more, so their length costs little.
        let (mild, usual) = (Bm25Settings::new(1.2, 0.3)?, Bm25Settings::default());
        let uses = |term: &str| places.get(term).map_or(1, Vec::len);
        Ok(Self {
            id: reference.id.clone(),
            priors: priors::of_sentences(reference, &sentences, &term_vectors, &new_terms, uses),
            gram_vectors: Vectors::new(sentences.iter().map(Text::grams), |_| 1.0),
            terms: mild.index(sentences.iter().map(|text| &text.terms)),
            term_pairs: usual.index(sentences.iter().map(Text::term_pairs)),
            word_triples: usual.index(sentences.iter().map(Text::word_triples)),
            numbers: mild.index(sentences.iter().map(Text::numbers)),
            new_terms: Bm25Settings::new(1.2, 0.0)?.index(&new_terms),
            term_vectors,
            weights,
            places,
            positions,
            sentences,
        })
    }

    /// The terms that the paper has too, once each and with their weights.
    pub fn weighed<'a>(&self, terms: &'a [String]) -> Vec<(&'a String, f64)> {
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

/// Each sentence's terms that no earlier sentence of the body has. A thing is defined where it is first named.
fn new_terms<'a>(reference: &Reference, sentences: &'a [Text]) -> Vec<Vec<&'a str>> {
    let mut seen = FxHashSet::<&str>::default();
    let of_sentence = |(text, section): (&'a Text, Option<Section>)| {
        let new = distinct(text.terms.iter().map(String::as_str).filter(|term| !seen.contains(term)));
        if !matches!(section, Some(Section::Title | Section::Abstract)) {
            seen.extend(&new);
        }
        new
    };
    sentences
        .iter()
        .zip(reference.sentences.iter().map(|sentence| sentence.section))
        .map(of_sentence)
        .collect()
}
