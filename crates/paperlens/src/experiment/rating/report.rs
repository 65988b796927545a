//! A table's figures, computed from its stored runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use paper_train::metrics::{self, Comparison, Runs, TTest};
use serde::Serialize;

use super::design::spoken;
use super::runs::Predictions;
use super::{Experiment, Row, Table, synthetic};
use crate::experiment::harness::Store;
use crate::experiment::harness::page::write_report;
use crate::{Evaluation, RaterConfig, RaterKind, Result};

/// A finished table. It displays as a table for a terminal, and serialises with every figure.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Which table.
    pub table: Table,
    /// The corpus's name.
    pub corpus: String,
    /// Its [`Corpus::hash`](crate::Corpus::hash).
    pub corpus_hash: String,
    /// Whether it came from [`synthetic_corpus`](super::synthetic_corpus), and so says nothing of real papers.
    pub synthetic: bool,
    /// Its number of papers.
    pub papers: usize,
    /// Whether its papers name their own parts, which leaves one round.
    pub fixed_split: bool,
    /// The rounds that were run.
    pub rounds: Vec<usize>,
    /// The number of seeds.
    pub seeds: u64,
    /// The rows, in order.
    pub rows: Vec<RowReport>,
    /// What a reader must know of this corpus and these runs.
    pub notes: Vec<String>,
}

/// A row with what came of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RowReport {
    /// The system.
    #[serde(flatten)]
    pub row: Row,
    /// Its figures, or why it has none.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// A row's figures, or why it has none.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// Every run is stored.
    Measured(Box<Measured>),
    /// The training papers have none of the sections that it hides, or none of those that it reads.
    NotApplicable,
    /// Some runs are not stored. A mean of the rest would not compare with the other rows.
    Incomplete {
        /// How many.
        missing: usize,
    },
}

/// A row's figures on the test papers.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measured {
    /// Means over seeds and then rounds, with intervals from a bootstrap over the papers.
    pub test: Evaluation,
    /// Each run, by round and then by seed.
    pub runs: Vec<RunScore>,
    /// In Tables 3 and 4, how far it falls short of the whole model.
    pub decline: Option<Decline>,
}

/// One run's scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunScore {
    /// Its round.
    pub round: usize,
    /// Its seed.
    pub seed: u64,
    /// Its accuracy on the test papers.
    pub accuracy: f64,
    /// Its AUC on the test papers.
    pub auc: f64,
    /// Its AUC on the validation papers.
    pub validation_auc: f64,
}

/// The whole model's scores minus a row's: above zero, the row is worse.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decline {
    /// The differences, tested by a paired bootstrap over the test papers.
    pub bootstrap: Comparison,
    /// The t-test of accuracy over runs, paired by round and seed. It is `None` with fewer than two pairs, or
    /// if all pairs differ alike.
    pub accuracy_t_test: Option<TTest>,
    /// The same test of AUC.
    pub auc_t_test: Option<TTest>,
}

impl RowReport {
    /// Its figures, if it has any.
    pub fn measured(&self) -> Option<&Measured> {
        if let Outcome::Measured(measured) = &self.outcome { Some(measured) } else { None }
    }
}

impl Report {
    /// Writes the table into `folder` as `table2-CORPUS.md`, `.json` and `.svg`, each atomically, and returns
    /// their paths.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
        let corpus: String = self.corpus.chars().take(50).map(safe).collect();
        let name = format!("table{}-{corpus}", self.table.number());
        write_report(folder.as_ref(), &name, self, [("md", self.to_markdown()), ("svg", self.to_svg())])
    }
}

/// All of a row's runs, by round and then by seed.
struct Finished {
    runs: Vec<Predictions>,
    scores: Vec<RunScore>,
}

impl Finished {
    fn test_sets(&self) -> Result<Vec<Runs<'_>>> {
        let seeds = self.scores.iter().filter(|run| run.round == self.scores[0].round).count();
        let sets = self.runs.chunks(seeds).map(|round| {
            Ok(Runs::new(round.iter().map(|run| run.predictions.as_slice()), &round[0].labels)?)
        });
        sets.collect()
    }

    fn decline_from(&self, whole: &Self) -> Result<Decline> {
        let t_test = |measure: fn(&RunScore) -> f64| {
            let [whole, own] = [whole, self].map(|row| row.scores.iter().map(measure).collect::<Vec<_>>());
            TTest::paired(&whole, &own).ok()
        };
        Ok(Decline {
            bootstrap: Comparison::of(&whole.test_sets()?, &self.test_sets()?)?,
            accuracy_t_test: t_test(|run| run.accuracy),
            auc_t_test: t_test(|run| run.auc),
        })
    }
}

impl Experiment<'_> {
    /// Computes the table from the stored runs, whoever trained them. It trains nothing.
    pub fn report(&self) -> Result<Report> {
        let design = &self.design;
        let found = design.rows.iter().map(|row| self.gather(row)).collect::<Result<Vec<_>>>()?;
        let reference = design.table().reference();
        let reference_at = design.rows.iter().position(|row| Some(row.name.as_str()) == reference);
        let whole = reference_at.and_then(|index| found[index].as_ref().ok());

        let mut rows = Vec::new();
        for (index, (row, found)) in design.rows.iter().zip(&found).enumerate() {
            let outcome = match found {
                Ok(finished) => {
                    let whole = whole.filter(|_| Some(index) != reference_at);
                    Outcome::Measured(Box::new(Measured {
                        test: Evaluation::mean_of(&finished.test_sets()?)?,
                        runs: finished.scores.clone(),
                        decline: whole.map(|whole| finished.decline_from(whole)).transpose()?,
                    }))
                }
                Err(outcome) => outcome.clone(),
            };
            rows.push(RowReport { row: row.clone(), outcome });
        }

        let mut notes = self.coverage_notes();
        notes.extend(self.epochs_note());
        if let Some((year, _)) = self.test_year {
            notes.push(format!(
                "Only the test papers of {year} are scored. The models learned from every year."
            ));
        }
        if let (Some(name), None) = (reference, whole) {
            notes.push(format!("Declines are measured from the row \"{name}\", which has no figures here."));
        }
        Ok(Report {
            table: design.table(),
            corpus: self.name(),
            corpus_hash: self.corpus_hash.clone(),
            synthetic: synthetic::is_synthetic(self.corpus),
            papers: self.corpus.papers().len(),
            fixed_split: self.corpus.has_fixed_split(),
            rounds: design.rounds.clone(),
            seeds: design.seeds,
            rows,
            notes,
        })
    }

    /// A row's runs, or else why it has no figures.
    fn gather(&self, row: &Row) -> Result<std::result::Result<Finished, Outcome>> {
        if !self.applies(row) {
            return Ok(Err(Outcome::NotApplicable));
        }
        let plan = self.runs_of(row)?;
        let mut runs = Vec::new();
        let mut scores = Vec::new();
        for planned in &plan {
            let Some(run) = self.store.find(&planned.key) else { continue };
            let run = self.reported(run);
            scores.push(RunScore {
                round: planned.round,
                seed: planned.seed,
                accuracy: metrics::accuracy(&run.predictions, &run.labels)?,
                auc: metrics::auc(&run.predictions, &run.labels)?,
                validation_auc: run.validation.auc.value,
            });
            runs.push(run);
        }
        let missing = plan.len() - runs.len();
        Ok(if missing == 0 { Ok(Finished { runs, scores }) } else { Err(Outcome::Incomplete { missing }) })
    }

    /// A table from a shortened trial must not pass for the presets'.
    fn epochs_note(&self) -> Option<String> {
        let configs = self.design.rows.iter().map(|row| &row.config);
        let changed: BTreeSet<_> = configs
            .filter(|config| !matches!(config.kind(), RaterKind::Random | RaterKind::Sparse(_)))
            .filter(|config| config.train.epochs != RaterConfig::new(config.kind()).train.epochs)
            .map(|config| config.train.epochs.to_string())
            .collect();
        note("The neural models' epochs were changed from their presets to", Vec::from_iter(changed))
    }

    /// Says which of the hidden sections the training papers lack, all or some of them.
    fn coverage_notes(&self) -> Vec<String> {
        let is_hidden =
            |section| self.design.rows.iter().flat_map(Row::hidden).any(|hidden| hidden == section);
        let mut absent = Vec::new();
        let mut partial = Vec::new();
        for (&section, &share) in self.coverage.iter().filter(|&(&section, _)| is_hidden(section)) {
            if share == 0.0 {
                absent.push(spoken(section));
            } else if share < 1.0 {
                partial.push(format!("{} {:.1}%", spoken(section), (100.0 * share).clamp(0.1, 99.9)));
            }
        }
        let emptied = self.design.rows.iter().filter(|row| !self.has_input(row));
        let notes = [
            note("Not applicable (n/a), because no training paper has the section", absent),
            note(
                "Not applicable (n/a), because nothing is left to read",
                emptied.map(|row| row.name.clone()).collect(),
            ),
            note(
                "Only some training papers have these sections, which limits what hiding one can show",
                partial,
            ),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn note(lead: &str, list: Vec<String>) -> Option<String> {
    (!list.is_empty()).then(|| format!("{lead}: {}.", list.join(", ")))
}
