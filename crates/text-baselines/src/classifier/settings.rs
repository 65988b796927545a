//! The kinds of classifier, their settings, and the settings worth trying.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{check_count, check_positive, check_setting};
use crate::{Error, Result};

/// A family of classifiers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Logistic regression.
    Logistic,
    /// A linear support vector machine.
    Svm,
    /// One decision tree.
    Cart,
    /// Nearest neighbours.
    Knn,
    /// Multinomial naive Bayes.
    #[serde(rename = "mnb")]
    MultinomialNb,
    /// Gaussian naive Bayes.
    #[serde(rename = "gnb")]
    GaussianNb,
    /// Boosted decision stumps.
    AdaBoost,
    /// Decision trees on bootstrap samples.
    Bagging,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Logistic,
        Self::Svm,
        Self::Cart,
        Self::Knn,
        Self::MultinomialNb,
        Self::GaussianNb,
        Self::AdaBoost,
        Self::Bagging,
    ];

    /// The short name that serde and [`FromStr`] use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Logistic => "logistic",
            Self::Svm => "svm",
            Self::Cart => "cart",
            Self::Knn => "knn",
            Self::MultinomialNb => "mnb",
            Self::GaussianNb => "gnb",
            Self::AdaBoost => "adaboost",
            Self::Bagging => "bagging",
        }
    }

    /// A few settings for tf-idf rows, to fit with [`Settings::fit_all`] and choose from on validation data.
    /// Only bagging uses the seed.
    pub fn grid(self, seed: u64) -> Vec<Settings> {
        let tree = |max_depth, min_leaf| TreeSettings { max_depth, min_leaf, smoothing: 2.0 };
        match self {
            Self::Logistic => [0.1, 0.3, 1.0, 3.0, 10.0].map(|c| Settings::Logistic { c }).into(),
            Self::Svm => [0.01, 0.03, 0.1, 0.3, 1.0].map(|c| Settings::Svm { c }).into(),
            Self::Cart => [32, 16, 8, 4, 2].map(|depth| Settings::Cart { tree: tree(depth, 10) }).into(),
            Self::Knn => [5, 15, 45, 135].map(|neighbours| Settings::Knn { neighbours }).into(),
            Self::MultinomialNb => [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0]
                .map(|alpha| Settings::MultinomialNb { alpha })
                .into(),
            Self::GaussianNb => [1e-9, 1e-3, 1e-2, 0.1, 1.0]
                .map(|var_smoothing| Settings::GaussianNb { var_smoothing })
                .into(),
            Self::AdaBoost => {
                [200, 100, 50, 25].map(|rounds| Settings::AdaBoost { rounds, learning_rate: 1.0 }).into()
            }
            Self::Bagging => {
                [12, 6, 3].map(|depth| Settings::Bagging { trees: 30, tree: tree(depth, 10), seed }).into()
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name).ok_or_else(|| Error::Setting {
            name: "kind",
            value: format!("{name:?}"),
            expected: "logistic, svm, cart, knn, mnb, gnb, adaboost or bagging",
        })
    }
}

/// How a decision tree grows. Each split is the one that lowers Gini impurity most; of equal splits, the one on
/// the first column.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeSettings {
    /// The most splits between the root and a leaf.
    pub max_depth: usize,
    /// The fewest training rows in a leaf.
    pub min_leaf: usize,
    /// How many imagined rows at the base rate each leaf also holds. Above zero, a large pure leaf outranks a
    /// small one instead of tying with it.
    pub smoothing: f64,
}

impl TreeSettings {
    /// A tree of at most this depth, with leaves of one row or more and no smoothing.
    pub fn new(max_depth: usize) -> Self {
        Self { max_depth, min_leaf: 1, smoothing: 0.0 }
    }

    /// Sets the fewest training rows in a leaf.
    #[must_use]
    pub fn with_min_leaf(self, min_leaf: usize) -> Self {
        Self { min_leaf, ..self }
    }

    /// Sets how many imagined rows each leaf also holds.
    #[must_use]
    pub fn with_smoothing(self, smoothing: f64) -> Self {
        Self { smoothing, ..self }
    }

    fn check(&self) -> Result<()> {
        check_count("max_depth", self.max_depth)?;
        check_count("min_leaf", self.min_leaf)?;
        check_setting(
            "smoothing",
            self.smoothing,
            (0.0..=1e12).contains(&self.smoothing),
            "between 0 and 1e12",
        )
    }

    /// Whether trees grown with these settings are those grown with `deeper`, cut short.
    pub(super) fn is_cut_of(&self, deeper: &Self) -> bool {
        self.max_depth <= deeper.max_depth && Self { max_depth: deeper.max_depth, ..*self } == *deeper
    }
}

/// A classifier before it is fitted. Each variant says what its score and its probability are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Settings {
    /// Minimises `|w|² / 2 + c Σ log-loss`, with a free intercept. The score is the log-odds.
    Logistic {
        /// The weight of the data against the penalty.
        c: f64,
    },
    /// Minimises `|w|² / 2 + c Σ squared hinge loss`, with a free intercept. The score `f` is the margin.
    ///
    /// This loss is least in expectation at `f = 2p - 1`. The probability is `sigmoid(2f)`, the logistic curve
    /// that touches that line at the boundary, so it needs no second fit.
    Svm {
        /// The weight of the data against the penalty.
        c: f64,
    },
    /// Score and probability are the share of positives in the row's leaf.
    Cart {
        /// How the tree grows.
        tree: TreeSettings,
    },
    /// Score and probability are the positives' share of the votes of the nearest training rows, each weighted
    /// by the inverse of its cosine distance. Of equally near rows the earlier vote.
    Knn {
        /// How many rows vote; all of them if there are fewer.
        neighbours: usize,
    },
    /// Takes values as counts, so training refuses negative ones. The score is the log-odds.
    #[serde(rename = "mnb")]
    MultinomialNb {
        /// The count added to every column in each class.
        alpha: f64,
    },
    /// One normal distribution for each column and class. The score is the log-odds, which on text are far too
    /// sure of themselves.
    #[serde(rename = "gnb")]
    GaussianNb {
        /// The share of the largest column variance that is added to every variance.
        var_smoothing: f64,
    },
    /// SAMME on trees of one split. The score is twice the weighted mean vote of ±1, read as log-odds.
    AdaBoost {
        /// The most stumps; boosting ends early at a perfect or a useless one.
        rounds: usize,
        /// Scales each stump's say.
        learning_rate: f64,
    },
    /// Score and probability are the mean over trees, each grown on its own bootstrap sample.
    Bagging {
        /// The number of trees.
        trees: usize,
        /// How each grows.
        tree: TreeSettings,
        /// Decides the samples.
        seed: u64,
    },
}

impl Settings {
    /// The family that these settings belong to.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Logistic { .. } => Kind::Logistic,
            Self::Svm { .. } => Kind::Svm,
            Self::Cart { .. } => Kind::Cart,
            Self::Knn { .. } => Kind::Knn,
            Self::MultinomialNb { .. } => Kind::MultinomialNb,
            Self::GaussianNb { .. } => Kind::GaussianNb,
            Self::AdaBoost { .. } => Kind::AdaBoost,
            Self::Bagging { .. } => Kind::Bagging,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let check_members =
            |name, count| check_setting(name, count, (1..=100_000).contains(&count), "between 1 and 100000");
        match *self {
            Self::Logistic { c } | Self::Svm { c } => check_positive("c", c),
            Self::Cart { tree } => tree.check(),
            Self::Knn { neighbours } => check_count("neighbours", neighbours),
            Self::MultinomialNb { alpha } => check_positive("alpha", alpha),
            Self::GaussianNb { var_smoothing } => check_positive("var_smoothing", var_smoothing),
            Self::AdaBoost { rounds, learning_rate } => {
                check_members("rounds", rounds).and(check_positive("learning_rate", learning_rate))
            }
            Self::Bagging { trees, tree, .. } => check_members("trees", trees).and(tree.check()),
        }
    }
}
