//! The tables' rows, and what to run of them.

use paper_corpus::ROUNDS;
use serde::Serialize;

use crate::experiment::harness::check_repeats;
use crate::{Error, FlatKind, PoolingKind, RaterConfig, RaterKind, Result, Section, SparseKind};

/// A table of Yang, Sun, Li and Ma (ACL 2018). It serialises as its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "u8")]
#[non_exhaustive]
pub enum Table {
    /// Table 2: MHCNN beside the baselines, and then this project's own raters.
    Models = 2,
    /// Table 3: MHCNN without its attention, and without its modules.
    Ablations = 3,
    /// Table 4: MHCNN trained without each section.
    Sections = 4,
}

const MHCNN_ON_AAPR: f64 = 0.677;
const CNN_ON_AAPR: f64 = 0.613;

const BASELINES: [(RaterKind, &str, f64); 12] = [
    (RaterKind::Random, "Random", 0.500),
    (RaterKind::Sparse(SparseKind::Cart), "CART", 0.586),
    (RaterKind::Sparse(SparseKind::MultinomialNb), "MNB", 0.583),
    (RaterKind::Sparse(SparseKind::Svm), "SVM", 0.616),
    (RaterKind::Sparse(SparseKind::Bagging), "Bagging", 0.594),
    (RaterKind::Sparse(SparseKind::Logistic), "Logistic", 0.600),
    (RaterKind::Sparse(SparseKind::Knn), "KNN", 0.603),
    (RaterKind::Sparse(SparseKind::GaussianNb), "GNB", 0.585),
    (RaterKind::Sparse(SparseKind::AdaBoost), "AdaBoost", 0.589),
    (RaterKind::Flat(FlatKind::Cnn), "CNN", CNN_ON_AAPR),
    (RaterKind::Flat(FlatKind::Lstm), "LSTM", 0.605),
    (RaterKind::Flat(FlatKind::CLstm), "C-LSTM", 0.608),
];

const WITHOUT_SECTION: [(Section, f64); 7] = [
    (Section::Title, 0.666),
    (Section::Authors, 0.646),
    (Section::Abstract, 0.655),
    (Section::Introduction, 0.657),
    (Section::RelatedWork, 0.660),
    (Section::Methods, 0.662),
    (Section::Conclusion, 0.650),
];

impl Table {
    /// Its number in the paper.
    pub fn number(self) -> u8 {
        self as u8
    }

    pub(super) fn subject(self) -> &'static str {
        match self {
            Self::Models => "MHCNN and the baselines",
            Self::Ablations => "MHCNN without attention or modules",
            Self::Sections => "MHCNN without each section",
        }
    }

    /// The name of the row that the others decline from.
    pub(super) fn reference(self) -> Option<&'static str> {
        match self {
            Self::Models => None,
            Self::Ablations => Some("mhcnn"),
            Self::Sections => Some("full"),
        }
    }

    fn rows(self) -> Vec<Row> {
        let preset = |kind: RaterKind, label, published| Row {
            published,
            ..Row::new(kind.name(), label, RaterConfig::new(kind))
        };
        let mhcnn = preset(RaterKind::Mhcnn, "MHCNN", Some(MHCNN_ON_AAPR));
        match self {
            Self::Models => {
                let stacked = preset(RaterKind::Stacked, "Stacked", None);
                let blind = stacked.config.clone().without(Section::Authors);
                let baselines =
                    BASELINES.map(|(kind, label, published)| preset(kind, label, Some(published)));
                let others = [
                    mhcnn,
                    preset(RaterKind::MhcnnTuned, "MHCNN, tuned", None),
                    stacked,
                    Row::new("stacked-blind", "Stacked, no authors", blind),
                ];
                baselines.into_iter().chain(others).collect()
            }
            Self::Ablations => {
                let mut mean = mhcnn.config.clone();
                mean.mhcnn.pooling = PoolingKind::Mean;
                let cnn = RaterConfig::new(RaterKind::Flat(FlatKind::Cnn));
                vec![
                    mhcnn,
                    Row { published: Some(0.668), ..Row::new("no-attention", "Without attention", mean) },
                    Row { published: Some(CNN_ON_AAPR), ..Row::new("no-modules", "Without modules", cnn) },
                ]
            }
            Self::Sections => {
                let without = WITHOUT_SECTION.map(|(section, published)| Row {
                    name: format!("no-{}", section.name().replace('_', "-")),
                    label: format!("Without {}", spoken(section)),
                    config: mhcnn.config.clone().without(section),
                    published: Some(published),
                });
                let full = Row { name: "full".into(), label: "Full data".into(), ..mhcnn };
                [full].into_iter().chain(without).collect()
            }
        }
    }
}

impl From<Table> for u8 {
    fn from(table: Table) -> Self {
        table.number()
    }
}

/// One system in a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// Its name on the command line.
    pub name: String,
    /// Its name in the table.
    pub label: String,
    /// How it is trained. Each run replaces the round and the seed.
    #[serde(rename = "settings")]
    pub config: RaterConfig,
    /// The paper's accuracy on AAPR, from 0 to 1; `None` for a row that is not the paper's.
    #[serde(rename = "published_aapr_accuracy")]
    pub published: Option<f64>,
}

impl Row {
    /// A row that is not the paper's.
    pub fn new(name: impl Into<String>, label: impl Into<String>, config: RaterConfig) -> Self {
        Self { name: name.into(), label: label.into(), config, published: None }
    }

    /// The sections that it may not read.
    pub(super) fn hidden(&self) -> impl Iterator<Item = Section> {
        Section::ALL.into_iter().filter(|section| !self.config.sections.contains(section))
    }

    pub(super) fn uses_seed(&self) -> bool {
        !matches!(self.config.kind(), RaterKind::Sparse(kind) if kind.grid(0) == kind.grid(1))
    }
}

/// What to run: each row in each round with each seed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Design {
    table: Table,
    /// The systems. Remove, change or add to them freely.
    pub rows: Vec<Row>,
    /// The rounds of cross-validation, each from 0 to 4. A corpus with a fixed split has only one.
    pub rounds: Vec<usize>,
    /// How many seeds, counted from 0. A kind that uses none is trained once in each round.
    pub seeds: u64,
}

impl Design {
    /// Every row of a table, in all five rounds, with one seed.
    pub fn new(table: Table) -> Self {
        Self { table, rows: table.rows(), rounds: (0..ROUNDS).collect(), seeds: 1 }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        if self.rows.is_empty() {
            return Err(Error::setting("rows", "must hold at least one row"));
        }
        check_repeats(&self.rounds, self.seeds)?;
        self.rows.iter().try_for_each(|row| row.config.check())
    }

    pub(super) fn table(&self) -> Table {
        self.table
    }
}

/// A section's name in a sentence.
pub(super) fn spoken(section: Section) -> String {
    section.name().replace('_', " ")
}
