//! The runs that a table needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};

use super::{Design, Row};
use crate::experiment::harness::{Event, Folder, Planned, Repeats, Run, Shard, Tally, complete, share_done};
use crate::rater::Decided;
use crate::{Corpus, Error, Evaluation, Progress, Rater, RaterConfig, RaterKind, Result, Section};

/// A table on one corpus, with the folder that keeps its runs.
///
/// A run is found again by the corpus's hash, the preprocessing version and all its settings, so tables,
/// corpora and processes can share a folder. A file of word vectors counts by its path, not its content.
#[derive(Debug)]
pub struct Experiment<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) corpus_hash: String,
    pub(super) design: Design,
    /// The share of the training papers that have each section, averaged over the rounds.
    pub(super) coverage: BTreeMap<Section, f64>,
    pub(super) store: Folder<Predictions>,
    /// The one year whose test papers the report scores, with its papers' ids.
    pub(super) test_year: Option<(u16, BTreeSet<&'a str>)>,
}

/// One trained model's results.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Predictions {
    pub corpus: String,
    pub training_seconds: f64,
    pub best_step: Option<usize>,
    pub validation: Evaluation,
    pub ids: Vec<String>,
    pub labels: Vec<bool>,
    pub predictions: Vec<f64>,
}

impl Run for Predictions {
    fn summary(&self) -> (f64, Option<&Evaluation>) {
        (self.training_seconds, Some(&self.validation))
    }
}

impl<'a> Experiment<'a> {
    /// Checks that the corpus can be split for every round. Runs are kept in the folder `runs` under `out`.
    pub fn new(corpus: &'a Corpus, mut design: Design, out: impl AsRef<Path>) -> Result<Self> {
        design.check()?;
        if corpus.has_fixed_split() {
            design.rounds = vec![0];
        }
        design.rounds.sort_unstable();
        design.rounds.dedup();
        let parts = design
            .rounds
            .iter()
            .map(|&round| corpus.round(round))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let training = || parts.iter().flat_map(|parts| &parts.train);
        let share = |section| {
            training().filter(|paper| !paper.section(section).is_empty()).count() as f64
                / training().count() as f64
        };
        let coverage = Section::ALL.map(|section| (section, share(section))).into();
        Ok(Self {
            corpus,
            corpus_hash: corpus.hash(),
            design,
            coverage,
            store: Folder::new(out.as_ref()),
            test_year: None,
        })
    }

    /// Reports only the test papers of one year. The runs are the same, and still learn from every year.
    ///
    /// # Errors
    /// If no paper is of that year.
    pub fn with_test_year(self, year: u16) -> Result<Self> {
        let papers = self.corpus.papers().iter().filter(|paper| paper.year == Some(year));
        let ids = BTreeSet::from_iter(papers.map(|paper| paper.id.as_str()));
        if ids.is_empty() {
            return Err(Error::setting(
                "year",
                format!("is {year}, but no paper of `{}` is", self.corpus.name()),
            ));
        }
        Ok(Self { test_year: Some((year, ids)), ..self })
    }

    /// What the report calls its papers.
    pub(super) fn name(&self) -> String {
        let name = self.corpus.name();
        self.test_year.as_ref().map_or_else(|| name.to_owned(), |(year, _)| format!("{name}-{year}"))
    }

    /// The run, less the test papers that the report leaves out.
    pub(super) fn reported(&self, mut run: Predictions) -> Predictions {
        let Some((_, ids)) = &self.test_year else { return run };
        let papers = run.ids.into_iter().zip(run.labels.into_iter().zip(run.predictions));
        (run.ids, (run.labels, run.predictions)) = papers.filter(|(id, _)| ids.contains(id.as_str())).unzip();
        run
    }

    /// Trains and stores the shard's runs that are not stored yet. A run that fails is reported and counted;
    /// the call itself fails only if the folder cannot be written.
    pub fn train(&self, shard: Shard, device: &Device, report: impl FnMut(Event)) -> Result<Tally> {
        let mut plan = Vec::new();
        for row in self.design.rows.iter().filter(|row| self.applies(row)) {
            plan.extend(self.runs_of(row)?);
        }
        complete(&self.store, plan, shard, report, |config, advance| {
            self.predict(config, device, |progress| advance(share_done(progress)))
        })
    }

    fn predict(
        &self,
        config: &RaterConfig,
        device: &Device,
        report: impl FnMut(Progress),
    ) -> Result<Predictions> {
        let started = Instant::now();
        let rater = Rater::train(self.corpus, config, device, report)?;
        let training_seconds = started.elapsed().as_secs_f64();
        let test = Decided::new(&self.corpus.round(config.round)?.test)?;
        let predictions = rater.probabilities(&test.papers)?;
        // A prediction that is no probability fails its own run, not every later report.
        Evaluation::of(&predictions, &test.labels)?;
        Ok(Predictions {
            corpus: self.corpus.name().to_owned(),
            training_seconds,
            best_step: rater.record().best_step(),
            validation: rater.record().validation,
            ids: test.papers.iter().map(|paper| paper.id.clone()).collect(),
            labels: test.labels,
            predictions,
        })
    }

    /// A row's runs by round, then by seed.
    pub(super) fn runs_of(&self, row: &Row) -> Result<Vec<Planned<RaterConfig>>> {
        let seeds = if row.uses_seed() { self.design.seeds } else { 1 };
        let repeats = Repeats { row: &row.name, rounds: &self.design.rounds, seeds, cost: cost(&row.config) };
        repeats.plan(&self.corpus_hash, |round, seed| row.config.clone().with_round(round).with_seed(seed))
    }

    /// Hiding only what no training paper has would repeat another row, and hiding all that they have leaves no model.
    pub(super) fn applies(&self, row: &Row) -> bool {
        let hides_nothing = row.hidden().next().is_none();
        hides_nothing || (self.has_input(row) && row.hidden().any(|section| self.coverage[&section] > 0.0))
    }

    pub(super) fn has_input(&self, row: &Row) -> bool {
        row.config.sections.iter().any(|section| self.coverage[section] > 0.0)
    }
}

fn cost(config: &RaterConfig) -> usize {
    let per_epoch = match config.kind() {
        RaterKind::Random => return 1,
        RaterKind::Sparse(_) => return 4,
        RaterKind::Flat(_) => 12,
        RaterKind::Mhcnn => 8,
        RaterKind::MhcnnTuned => 2,
        RaterKind::Stacked => 2 * config.folds,
    };
    per_epoch * config.train.epochs.min(1 << 16)
}
