//! The raters by name.

use std::fmt;
use std::str::FromStr;

use mhcnn::FlatKind;
use serde::{Deserialize, Serialize};
use text_baselines::Kind as SparseKind;

use crate::{Error, Result};

/// Which model a [`Rater`](crate::Rater) is. It parses from, and prints as, its command-line name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum RaterKind {
    /// `stacked`, the recommended one: the tuned MHCNN, n-grams, authors and a paper's make-up.
    #[default]
    Stacked,
    /// `mhcnn`, as published.
    Mhcnn,
    /// `mhcnn-tuned`: smaller, and trained with more regularisation.
    MhcnnTuned,
    /// `cnn`, `lstm` or `c-lstm`, on the joined text.
    Flat(FlatKind),
    /// `logistic`, `svm`, `cart`, `knn`, `mnb`, `gnb`, `adaboost` or `bagging`, on tf-idf.
    Sparse(SparseKind),
    /// `random`, which guesses.
    Random,
}

impl RaterKind {
    /// Every kind, from the simplest to the recommended.
    pub fn all() -> impl Iterator<Item = Self> {
        let sparse = SparseKind::ALL.iter().copied().map(Self::Sparse);
        let flat = [FlatKind::Cnn, FlatKind::Lstm, FlatKind::CLstm].map(Self::Flat);
        [Self::Random].into_iter().chain(sparse).chain(flat).chain([
            Self::Mhcnn,
            Self::MhcnnTuned,
            Self::Stacked,
        ])
    }

    /// The name on the command line and in model files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stacked => "stacked",
            Self::Mhcnn => "mhcnn",
            Self::MhcnnTuned => "mhcnn-tuned",
            Self::Flat(kind) => kind.name(),
            Self::Sparse(kind) => kind.name(),
            Self::Random => "random",
        }
    }

    fn names() -> String {
        Self::all().map(Self::name).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for RaterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RaterKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::UnknownKind { name: text.to_owned(), known: Self::names() };
        Self::all().find(|kind| kind.name().eq_ignore_ascii_case(text)).ok_or_else(unknown)
    }
}

impl TryFrom<String> for RaterKind {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<RaterKind> for String {
    fn from(kind: RaterKind) -> Self {
        kind.name().to_owned()
    }
}
