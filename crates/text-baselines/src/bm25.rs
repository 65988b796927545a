//! Okapi BM25: how well each document answers a query.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::error::check_setting;

/// BM25's two constants. The default is `k1` 1.2 and `b` 0.75.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bm25Settings {
    k1: f64,
    b: f64,
}

impl Default for Bm25Settings {
    fn default() -> Self {
        Self { k1: 1.2, b: 0.75 }
    }
}

impl Bm25Settings {
    /// The larger `k1`, the more a repeated term counts. The larger `b`, the more a document's length costs.
    ///
    /// # Errors
    /// Unless `k1` is from 0 to 1000 and `b` from 0 to 1.
    pub fn new(k1: f64, b: f64) -> Result<Self> {
        check_setting("k1", k1, (0.0..=1e3).contains(&k1), "between 0 and 1000")?;
        check_setting("b", b, (0.0..=1.0).contains(&b), "between 0 and 1")?;
        Ok(Self { k1, b })
    }

    /// Indexes documents, each any iterator of tokens.
    pub fn index<D: IntoIterator<Item: AsRef<str>>>(self, documents: impl IntoIterator<Item = D>) -> Bm25 {
        let mut postings = FxHashMap::<String, Vec<(usize, f64)>>::default();
        let mut lengths = Vec::new();
        for (index, document) in documents.into_iter().enumerate() {
            lengths.push(0.0);
            for token in document {
                lengths[index] += 1.0;
                let found = postings.entry(token.as_ref().to_owned()).or_default();
                match found.last_mut() {
                    Some((last, count)) if *last == index => *count += 1.0,
                    _ => found.push((index, 1.0)),
                }
            }
        }
        let Self { k1, b } = self;
        let total = lengths.len() as f64;
        let mean_length = lengths.iter().sum::<f64>() / total;
        for found in postings.values_mut() {
            let idf = ((total + 1.0) / (found.len() as f64 + 0.5)).ln();
            for (index, count) in found {
                *count =
                    idf * *count * (k1 + 1.0) / (*count + k1 * (1.0 - b + b * lengths[*index] / mean_length));
            }
        }
        Bm25 { postings, documents: lengths.len() }
    }
}

/// An index of documents. A term in `df` of `n` documents weighs `ln((n + 1) / (df + 0.5))`, which is positive.
///
/// ```
/// let documents = ["tides repeat", "we fit a sine wave"].map(str::split_whitespace);
/// let scores = text_baselines::Bm25Settings::default().index(documents).scores(["sine", "fit"]);
/// assert!(scores[0] == 0.0 && scores[1] > 0.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Bm25 {
    /// The documents that hold each term, and what it adds to their scores.
    postings: FxHashMap<String, Vec<(usize, f64)>>,
    documents: usize,
}

impl Bm25 {
    /// Each document's score. A token that the query repeats counts each time.
    pub fn scores(&self, query: impl IntoIterator<Item: AsRef<str>>) -> Vec<f64> {
        self.weighted_scores(query.into_iter().map(|token| (token, 1.0)))
    }

    /// Each document's score, with what each token adds multiplied by its weight.
    pub fn weighted_scores(&self, query: impl IntoIterator<Item = (impl AsRef<str>, f64)>) -> Vec<f64> {
        let mut scores = vec![0.0; self.documents];
        for (token, weight) in query {
            for &(index, value) in self.postings.get(token.as_ref()).into_iter().flatten() {
                scores[index] += weight * value;
            }
        }
        scores
    }
}
