//! The parts of a paper, and the parts of a corpus.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) const FOLDS: usize = 10;

/// One of a paper's seven parts. The MHCNN paper calls these modules. There will never be more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    /// The title, one sentence.
    Title,
    /// The authors' names.
    Authors,
    /// The abstract.
    Abstract,
    /// The introduction.
    Introduction,
    /// The discussion of related work.
    RelatedWork,
    /// Every body section that is none of the others.
    Methods,
    /// The conclusion.
    Conclusion,
}

impl Section {
    /// All seven, in reading order.
    pub const ALL: [Self; 7] = [
        Self::Title,
        Self::Authors,
        Self::Abstract,
        Self::Introduction,
        Self::RelatedWork,
        Self::Methods,
        Self::Conclusion,
    ];

    /// The five that are lists of sentences, in reading order.
    pub const BODY: [Self; 5] =
        [Self::Abstract, Self::Introduction, Self::RelatedWork, Self::Methods, Self::Conclusion];

    /// The section's key in corpus files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Authors => "authors",
            Self::Abstract => "abstract",
            Self::Introduction => "introduction",
            Self::RelatedWork => "related_work",
            Self::Methods => "methods",
            Self::Conclusion => "conclusion",
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The part of a corpus that a paper belongs to. There will never be more than these three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// Models learn from it.
    Train,
    /// Settings and checkpoints are chosen on it.
    Validation,
    /// Results are reported on it.
    Test,
}

impl Split {
    /// The part that one of ten folds is in. Round R of cross-validation tests on folds 2R and 2R+1, validates
    /// on the next, and trains on the other seven. Folds count modulo 10, and rounds modulo 5.
    ///
    /// ```
    /// use paper_text::Split;
    ///
    /// let parts = [7, 8, 9, 0, 1].map(|fold| Split::of_fold(fold, 4));
    /// assert_eq!(parts, [Split::Train, Split::Test, Split::Test, Split::Validation, Split::Train]);
    /// ```
    pub fn of_fold(fold: usize, round: usize) -> Self {
        let first_tested = 2 * (round % (FOLDS / 2));
        match (fold % FOLDS + FOLDS - first_tested) % FOLDS {
            0 | 1 => Self::Test,
            2 => Self::Validation,
            _ => Self::Train,
        }
    }
}
