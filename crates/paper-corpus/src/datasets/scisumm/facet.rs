//! What part of a paper's argument a citation refers to.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A discourse facet of task 1B.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    /// What the paper sets out to do.
    Aim,
    /// What it supposes.
    Hypothesis,
    /// How it goes about it.
    Method,
    /// What it finds.
    Result,
    /// What follows from that.
    Implication,
}

impl Facet {
    /// All five, in the order of a summary.
    pub const ALL: [Self; 5] = [Self::Aim, Self::Hypothesis, Self::Method, Self::Result, Self::Implication];

    /// The name in lower case, as in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aim => "aim",
            Self::Hypothesis => "hypothesis",
            Self::Method => "method",
            Self::Result => "result",
            Self::Implication => "implication",
        }
    }

    /// The spelling of the test set's gold files.
    pub(super) fn label(self) -> &'static str {
        ["Aim_Citation", "Hypothesis_Citation", "Method_Citation", "Result_Citation", "Implication_Citation"]
            [self as usize]
    }

    /// The facets that a cell names in any spelling, in order and once each.
    pub(super) fn named_in(cell: &str) -> Vec<Self> {
        let cell = cell.to_lowercase();
        let words = || cell.split(|letter: char| !letter.is_alphanumeric());
        Self::ALL.into_iter().filter(|facet| words().any(|word| word.starts_with(facet.name()))).collect()
    }
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
