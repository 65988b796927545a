//! The rows of each part, and what to run of them.

use std::str::FromStr;

use matchpyramid::{MatchPyramidConfig, Similarity};
use paper_corpus::ROUNDS;
use paper_corpus::scisumm::Negatives;
use serde::Serialize;

use crate::digest::sha256;
use crate::experiment::harness::check_repeats;
use crate::linker::file::BUILT_IN;
use crate::{Error, Result, TrainConfig};

/// A part of the report. It parses from its [`name`](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The paper's Table 1: three sets of pairs, two encodings, with and without transfer from MSRP.
    Table1,
    /// NBSVM for the facets, on 4:1 splits.
    Facets,
    /// The `pang` preset on MSRP.
    Msrp,
    /// The official test scores of the paper's four runs, two baselines and the built-in Linker.
    Official,
}

impl Part {
    /// Every part, in the report's order.
    pub const ALL: &[Self] = &[Self::Table1, Self::Facets, Self::Msrp, Self::Official];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["table1", "facets", "msrp", "official"][self as usize]
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let names = || Vec::from_iter(Self::ALL.iter().map(|part| part.name())).join(", ");
        Self::ALL
            .iter()
            .copied()
            .find(|part| part.name() == name)
            .ok_or_else(|| format!("expected any of {}", names()))
    }
}

/// What to run. The default is every part, over all rounds, with one seed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Design {
    /// The parts to train and show.
    pub parts: Vec<Part>,
    /// The rounds of Table 1 and of the facets, each from 0 to 4.
    pub rounds: Vec<usize>,
    /// How many seeds, counted from 0, each MatchPyramid is trained with.
    pub seeds: u64,
    /// Replaces every MatchPyramid's number of passes.
    pub epochs: Option<usize>,
    /// Whether Table 1 and the facets are tested on unseen papers, and not on unseen citances of known papers.
    pub by_topic: bool,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            parts: Part::ALL.to_vec(),
            rounds: (0..ROUNDS).collect(),
            seeds: 1,
            epochs: None,
            by_topic: false,
        }
    }
}

/// How one MatchPyramid is built and trained.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Recipe {
    pub model: MatchPyramidConfig,
    pub train: TrainConfig,
    /// Whether each training pair also serves with its sentences exchanged.
    pub both_ways: bool,
}

/// The paper's classifier of citances and reference sentences.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct PairSystem {
    #[serde(serialize_with = "by_name")]
    pub negatives: Negatives,
    pub transfer: bool,
    pub recipe: Recipe,
}

fn by_name<S: serde::Serializer>(
    negatives: &Negatives,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{negatives:?}"))
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum System {
    Table1(PairSystem),
    Nbsvm,
    Msrp(Recipe),
    PaperRun(PairSystem),
    Opening,
    Bm25,
    Linker { model: String },
}

/// Everything but the data that decides a run.
#[derive(Debug, Serialize)]
pub(super) struct Job {
    #[serde(flatten)]
    pub system: System,
    pub round: usize,
    pub seed: u64,
    pub by_topic: bool,
}

pub(super) struct Row {
    pub part: Part,
    pub label: String,
    pub system: System,
    /// The accuracy that its authors published.
    pub published: Option<f64>,
}

/// Unicode, Unicode with transfer, ASCII, and ASCII with transfer.
const TABLE_1: [(Negatives, [f64; 4]); 3] = [
    (Negatives::N4, [0.768, 0.642, 0.771, 0.649]),
    (Negatives::N2, [0.685, 0.553, 0.694, 0.584]),
    (Negatives::N1, [0.671, 0.599, 0.682, 0.558]),
];

const PAPER_RUNS: [(Negatives, bool); 4] =
    [(Negatives::N4, false), (Negatives::N4, true), (Negatives::N2, false), (Negatives::N1, true)];

impl Design {
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        if self.parts.is_empty() {
            return Err(Error::setting("parts", "must name at least one part"));
        }
        check_repeats(&self.rounds, self.seeds)?;
        Ok(self.training(1).check()?)
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut add = |part, label: &str, system, published| {
            rows.push(Row { part, label: label.into(), system, published })
        };
        let suffix = |transfer| if transfer { ", transfer" } else { "" };
        for (negatives, published) in TABLE_1 {
            for (column, published) in published.into_iter().enumerate() {
                let ascii = column >= 2;
                let transfer = column % 2 == 1;
                let label =
                    format!("{negatives:?}, {}{}", if ascii { "ASCII" } else { "Unicode" }, suffix(transfer));
                add(
                    Part::Table1,
                    &label,
                    System::Table1(self.iiith(negatives, ascii, transfer)),
                    Some(published),
                );
            }
        }
        add(Part::Facets, "NBSVM", System::Nbsvm, None);
        add(Part::Msrp, "pang, dot product", System::Msrp(self.pang(Similarity::Dot, false)), Some(0.759));
        add(Part::Msrp, "pang, exact match", System::Msrp(self.pang(Similarity::Exact, false)), Some(0.758));
        add(
            Part::Msrp,
            "pang, exact match of stems (ours)",
            System::Msrp(self.pang(Similarity::Exact, true)),
            None,
        );
        for (negatives, transfer) in PAPER_RUNS {
            let label = format!("The paper's {negatives:?}{}", suffix(transfer));
            add(Part::Official, &label, System::PaperRun(self.iiith(negatives, true, transfer)), None);
        }
        add(Part::Official, "The first two sentences", System::Opening, None);
        add(Part::Official, "BM25", System::Bm25, None);
        add(Part::Official, "Linker (built in)", System::Linker { model: sha256(BUILT_IN) }, None);
        rows.retain(|row| self.parts.contains(&row.part));
        rows
    }

    fn training(&self, epochs: usize) -> TrainConfig {
        let mut config = TrainConfig::default();
        config.epochs = self.epochs.unwrap_or(epochs);
        config
    }

    fn iiith(&self, negatives: Negatives, ascii: bool, transfer: bool) -> PairSystem {
        let mut model = MatchPyramidConfig::iiith();
        model.ascii = ascii;
        PairSystem {
            negatives,
            transfer,
            recipe: Recipe { model, train: self.training(4), both_ways: false },
        }
    }

    fn pang(&self, similarity: Similarity, stem: bool) -> Recipe {
        let mut model = MatchPyramidConfig::pang().with_similarities([similarity]);
        model.stem = stem;
        Recipe { model, train: self.training(10), both_ways: true }
    }
}
