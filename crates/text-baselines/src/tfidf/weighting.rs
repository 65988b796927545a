//! Documents as rows of tf-idf weights.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::terms::Terms;
use super::{TfIdfSettings, counting};
use crate::storage::check_each;
use crate::{Arrays, Result, SparseMatrix, Stored};

impl TfIdfSettings {
    /// Learns the terms of the documents, and returns the fitted weighting with the documents' own rows.
    ///
    /// A document is any iterator of tokens. Documents are read in parallel, so a lazy tokeniser runs on every
    /// core; the result does not depend on the number of threads. An empty token is a break that no term
    /// spans, such as the end of a sentence.
    ///
    /// # Errors
    /// If a setting is out of range or no term is left.
    pub fn fit<D>(&self, documents: impl IntoIterator<Item = D>) -> Result<(TfIdf, SparseMatrix)>
    where
        D: IntoIterator<Item: AsRef<str>> + Send,
    {
        self.check()?;
        let counted = counting::count(documents.into_iter().collect(), self)?;
        let smoothed = |count: usize| (count + 1) as f64;
        let idf = |&df: &u32| (1.0 + (smoothed(counted.documents.len()) / smoothed(df as usize)).ln()) as f32;
        let idf =
            counted.document_frequencies.iter().map(|df| if self.idf { idf(df) } else { 1.0 }).collect();
        let tfidf = TfIdf { settings: *self, terms: counted.terms, idf };
        let rows: Vec<_> = counted.documents.into_par_iter().map(|words| tfidf.weigh(&words)).collect();
        let matrix = SparseMatrix::from_rows(tfidf.width(), rows)?;
        Ok((tfidf, matrix))
    }
}

/// A fitted weighting. A term's value is its count times `1 + ln((1 + documents) / (1 + df))`, and each row is
/// scaled to length 1. Columns are ordered by the term's length, then by the alphabet.
#[derive(Debug, Clone, PartialEq)]
pub struct TfIdf {
    settings: TfIdfSettings,
    terms: Terms,
    idf: Vec<f32>,
}

/// A place in a document where a known term stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The term's column.
    pub column: u32,
    /// The positions of its tokens, with breaks counted as tokens.
    pub tokens: Range<usize>,
}

impl TfIdf {
    /// The number of terms, and so of columns.
    pub fn width(&self) -> usize {
        self.idf.len()
    }

    /// The tokens of a column's term.
    pub fn term(&self, column: u32) -> Option<Vec<&str>> {
        self.terms.spell(column)
    }

    /// One row for each document. Unknown terms are left out, so a row may be empty.
    ///
    /// # Errors
    /// If the matrix would hold 2³² values or more.
    pub fn transform<D>(&self, documents: impl IntoIterator<Item = D>) -> Result<SparseMatrix>
    where
        D: IntoIterator<Item: AsRef<str>> + Send,
    {
        let documents: Vec<D> = documents.into_iter().collect();
        let rows: Vec<_> = documents.into_par_iter().map(|document| self.row(document)).collect();
        SparseMatrix::from_rows(self.width(), rows)
    }

    /// One document's `(column, value)` pairs, by rising column.
    pub fn row(&self, document: impl IntoIterator<Item: AsRef<str>>) -> Vec<(u32, f32)> {
        self.weigh(&self.terms.encode(document))
    }

    /// Where the known terms stand in a document, for tracing a score back to its tokens.
    pub fn occurrences(&self, document: impl IntoIterator<Item: AsRef<str>>) -> Vec<Occurrence> {
        let mut found = Vec::new();
        self.visit(&self.terms.encode(document), |column, tokens| found.push(Occurrence { column, tokens }));
        found
    }

    fn visit(&self, words: &[u32], mut found: impl FnMut(u32, Range<usize>)) {
        for start in 0..words.len() {
            let window = &words[start..words.len().min(start + self.settings.max_ngram)];
            for (extra, column) in self.terms.prefixes(window).enumerate() {
                found(column, start..start + extra + 1);
            }
        }
    }

    fn weigh(&self, words: &[u32]) -> Vec<(u32, f32)> {
        let mut columns = Vec::with_capacity(words.len());
        self.visit(words, |column, _| columns.push(column));
        columns.sort_unstable();
        if self.settings.binary {
            columns.dedup();
        }
        let weigh = |run: &[u32]| {
            let count = run.len() as f64;
            let frequency = if self.settings.sublinear && run.len() > 1 { 1.0 + count.ln() } else { count };
            (run[0], frequency * f64::from(self.idf[run[0] as usize]))
        };
        let weights: Vec<(u32, f64)> = columns.chunk_by(u32::eq).map(weigh).collect();
        let norm = weights.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        weights.iter().map(|&(column, weight)| (column, (weight / norm) as f32)).collect()
    }
}

/// The settings and single words of a stored [`TfIdf`]. Longer terms and the weights are arrays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TfIdfHeader {
    settings: TfIdfSettings,
    words: Vec<String>,
}

impl Stored for TfIdf {
    type Header = TfIdfHeader;

    fn to_parts(&self) -> (TfIdfHeader, Arrays) {
        let (words, arrays) = self.terms.to_parts();
        (TfIdfHeader { settings: self.settings, words }, arrays.with("idf", self.idf.clone()))
    }

    fn from_parts(TfIdfHeader { settings, words }: TfIdfHeader, mut arrays: Arrays) -> Result<Self> {
        settings.check()?;
        let terms = Terms::from_parts(words, &mut arrays)?;
        let idf = arrays.take_f32("idf", Some(terms.len()))?;
        check_each("idf", &idf, |&idf| idf >= 1.0, "at least 1")?;
        Ok(Self { settings, terms, idf })
    }
}
