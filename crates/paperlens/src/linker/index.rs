//! A reference paper, prepared for comparing citances with its sentences.

use paper_corpus::scisumm::{Reference, terms, with_placeholders};
use paper_corpus::{Section, tokens};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use text_baselines::{Bm25, Bm25Settings, TfIdf, TfIdfSettings};

use super::priors::{self, Priors};
use crate::{Error, Result};

/// What is read of one sentence or citance. It bounds the work on text that was never split into sentences.
const MAX_BYTES: usize = 4000;
const GRAM_LETTERS: usize = 4;

/// A sentence or a citance in the forms that are compared.
pub(super) struct Text {
    /// Every token, with placeholders for citations and the like.
    pub words: Vec<String>,
    /// The stems of the content words.
    pub terms: Vec<String>,
    /// The terms without spaces, which a PDF's text has in the wrong places.
    letters: String,
    pub has_percent: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let text = with_placeholders(&text[..text.floor_char_boundary(MAX_BYTES)]);
        let terms = terms(&text);
        let words = tokens(&text).map(|token| token.text.into_owned()).collect();
        Self { words, letters: terms.concat(), terms, has_percent: text.contains('%') }
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Terms are ASCII, so any byte is a boundary.
    pub fn grams(&self) -> impl Iterator<Item = &str> {
        (GRAM_LETTERS..=self.letters.len()).map(|end| &self.letters[end - GRAM_LETTERS..end])
    }

    pub fn term_pairs(&self) -> impl Iterator<Item = String> {
        self.terms.windows(2).map(|pair| pair.join(" "))
    }

    pub fn word_triples(&self) -> impl Iterator<Item = String> {
        self.words.windows(3).map(|triple| triple.join(" "))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &String> {
        self.terms
            .iter()
            .filter(|term| term.len() > 1 && term.contains(|letter: char| letter.is_ascii_digit()))
    }
}

type Vector = Vec<(u32, f32)>;

/// The sentences as tf-idf rows, with the paper as the whole collection.
pub(super) struct Vectors {
    /// `None` if no sentence has a term.
    tfidf: Option<TfIdf>,
    /// A further factor for each column.
    factors: Vec<f32>,
    rows: Vec<Vector>,
}

impl Vectors {
    fn new<D>(sentences: impl ExactSizeIterator<Item = D>, factor: impl Fn(&str) -> f64) -> Self
    where
        D: IntoIterator<Item: AsRef<str>> + Send,
    {
        let empty = vec![Vec::new(); sentences.len()];
        let Ok((tfidf, rows)) = TfIdfSettings::default().with_sublinear(true).fit(sentences) else {
            return Self { tfidf: None, factors: Vec::new(), rows: empty };
        };
        let of_column = |column| tfidf.term(column).map_or(1.0, |term| factor(term[0]) as f32);
        let factors: Vec<f32> = (0..tfidf.width() as u32).map(of_column).collect();
        let rows = rows.rows().map(|row| rescaled(row.iter(), &factors)).collect();
        Self { tfidf: Some(tfidf), factors, rows }
    }

    pub fn row(&self, text: impl IntoIterator<Item: AsRef<str>>) -> Vector {
        self.tfidf.as_ref().map(|tfidf| rescaled(tfidf.row(text), &self.factors)).unwrap_or_default()
    }

    /// Each sentence's cosine with a text.
    pub fn cosines(&self, text: impl IntoIterator<Item: AsRef<str>>) -> Vec<f64> {
        self.products(&self.row(text))
    }

    /// Each sentence's summed cosines with the others.
    pub fn centralities(&self) -> Vec<f64> {
        self.products(self.rows.iter().flatten()).into_iter().map(|sum| (sum - 1.0).max(0.0)).collect()
    }

    /// Each sentence's dot product with the sum of some `(column, value)` pairs.
    pub fn products<'a>(&self, entries: impl IntoIterator<Item = &'a (u32, f32)>) -> Vec<f64> {
        let mut dense = vec![0.0; self.factors.len()];
        entries.into_iter().for_each(|&(column, value)| dense[column as usize] += f64::from(value));
        let product =
            |row: &Vector| row.iter().map(|&(at, value)| dense[at as usize] * f64::from(value)).sum();
        self.rows.iter().map(product).collect()
    }
}

/// The row times positive factors, and of length 1 again.
fn rescaled(row: impl IntoIterator<Item = (u32, f32)>, factors: &[f32]) -> Vector {
    let mut row: Vector = row.into_iter().map(|(at, value)| (at, value * factors[at as usize])).collect();
    let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
    row.iter_mut().for_each(|(_, value)| *value /= length);
    row
}

pub(super) struct PaperIndex {
    pub id: String,
    pub sentences: Vec<Text>,
    pub priors: Vec<Priors>,
    pub term_vectors: Vectors,
    pub gram_vectors: Vectors,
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

pub(super) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
