//! The choice of terms and of their weights.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::{check_count, check_setting};

/// Which terms become columns, and how they are weighted. The defaults are scikit-learn's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TfIdfSettings {
    pub(super) max_ngram: usize,
    pub(super) min_df: usize,
    pub(super) max_features: Option<usize>,
    pub(super) sublinear: bool,
    pub(super) binary: bool,
    pub(super) idf: bool,
}

impl Default for TfIdfSettings {
    fn default() -> Self {
        Self { max_ngram: 1, min_df: 1, max_features: None, sublinear: false, binary: false, idf: true }
    }
}

impl TfIdfSettings {
    /// Terms are runs of one to this many tokens; at most 8. The default is 1.
    #[must_use]
    pub fn with_max_ngram(self, max_ngram: usize) -> Self {
        Self { max_ngram, ..self }
    }

    /// A term must occur in this many training documents. The default is 1.
    #[must_use]
    pub fn with_min_df(self, min_df: usize) -> Self {
        Self { min_df, ..self }
    }

    /// Keeps only this many terms, those that occur most often. Ties go to the shorter term, then to the first
    /// in the alphabet.
    #[must_use]
    pub fn with_max_features(self, max_features: usize) -> Self {
        Self { max_features: Some(max_features), ..self }
    }

    /// Whether a term that occurs `n` times counts `1 + ln n` instead of `n`. Off by default.
    #[must_use]
    pub fn with_sublinear(self, sublinear: bool) -> Self {
        Self { sublinear, ..self }
    }

    /// Whether a term counts once in a document however often it occurs, towards `max_features` too. Off by
    /// default.
    #[must_use]
    pub fn with_binary(self, binary: bool) -> Self {
        Self { binary, ..self }
    }

    /// Whether rare terms weigh more. On by default.
    #[must_use]
    pub fn with_idf(self, idf: bool) -> Self {
        Self { idf, ..self }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        check_setting("max_ngram", self.max_ngram, (1..=8).contains(&self.max_ngram), "between 1 and 8")?;
        check_count("min_df", self.min_df)?;
        check_count("max_features", self.max_features.unwrap_or(1))
    }
}
