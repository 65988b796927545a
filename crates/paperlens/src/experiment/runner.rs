//! Training the runs that a table still lacks.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use burn::tensor::Device;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::store::{Key, Run, Store};
use super::{Design, Row, Shard};
use crate::rater::job::Decided;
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
    pub(super) store: Store,
}

/// What [`Experiment::train`] is doing. `run` names a row, a round and a seed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stored run cannot be trusted, and will be trained again.
    Damaged(&'a Error),
    /// A run has begun, or has made an update.
    #[non_exhaustive]
    Working {
        /// The run.
        run: &'a str,
        /// An estimate of the share of this call's work that is done, from 0 to 1.
        done: f64,
    },
    /// A run was trained and stored.
    #[non_exhaustive]
    Finished {
        /// The run.
        run: &'a str,
        /// How long it trained.
        seconds: f64,
        /// Its scores on the validation papers.
        validation: &'a Evaluation,
        /// How many runs this call has yet to train.
        left: usize,
    },
    /// A run could not be trained or stored. The others go on.
    #[non_exhaustive]
    Failed {
        /// The run.
        run: &'a str,
        /// Why.
        error: &'a Error,
    },
}

/// What became of the runs in one call of [`Experiment::train`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The shard's runs that were trained now.
    pub trained: usize,
    /// The shard's runs that were stored already.
    pub reused: usize,
    /// The shard's runs that failed.
    pub failed: usize,
    /// The whole table's runs that the folder still lacks.
    pub missing: usize,
}

/// A run to be found or trained.
pub(super) struct Planned {
    pub config: RaterConfig,
    pub key: Key,
    name: String,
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
        Ok(Self { corpus, corpus_hash: corpus.hash(), design, coverage, store: Store::new(out.as_ref()) })
    }

    /// Trains and stores the shard's runs that are not stored yet. A run that fails is reported and counted;
    /// the call itself fails only if the folder cannot be written.
    pub fn train(&self, shard: Shard, device: &Device, mut report: impl FnMut(Event)) -> Result<Tally> {
        let plan = self.plan()?;
        let costs: Vec<usize> = plan.iter().map(|run| cost(&run.config)).collect();
        let mut wanted = shard.share(&costs);
        let own = wanted.len();
        wanted.retain(|&index| {
            let stored = self.store.load(&plan[index].key).inspect_err(|error| report(Event::Damaged(error)));
            !matches!(stored, Ok(Some(_)))
        });
        if !wanted.is_empty() {
            self.store.check_writable()?;
        }

        let mut tally = Tally { reused: own - wanted.len(), ..Tally::default() };
        let total = wanted.iter().map(|&index| costs[index]).sum::<usize>() as f64;
        let mut spent = 0.0;
        for (position, &index) in wanted.iter().enumerate() {
            let (planned, weight) = (&plan[index], costs[index] as f64 / total);
            let (run, before) = (planned.name.as_str(), spent);
            spent += weight;
            // Another table in the same folder may have trained it meanwhile.
            if self.has(planned) {
                tally.reused += 1;
                continue;
            }
            report(Event::Working { run, done: before });
            let trained = self.train_one(planned, device, |Progress { step, steps, .. }| {
                report(Event::Working { run, done: before + weight * step as f64 / steps as f64 });
            });
            match &trained {
                Ok(Run { training_seconds, validation, .. }) => {
                    tally.trained += 1;
                    let left = wanted.len() - position - 1;
                    report(Event::Finished { run, seconds: *training_seconds, validation, left });
                }
                Err(error) => {
                    tally.failed += 1;
                    report(Event::Failed { run, error });
                }
            }
        }
        tally.missing = plan.iter().filter(|planned| !self.has(planned)).count();
        Ok(tally)
    }

    fn has(&self, planned: &Planned) -> bool {
        matches!(self.store.load(&planned.key), Ok(Some(_)))
    }

    fn train_one(&self, planned: &Planned, device: &Device, report: impl FnMut(Progress)) -> Result<Run> {
        let started = Instant::now();
        let rater = Rater::train(self.corpus, &planned.config, device, report)?;
        let training_seconds = started.elapsed().as_secs_f64();
        let test = Decided::new(&self.corpus.round(planned.config.round)?.test)?;
        let predictions = rater.probabilities(&test.papers)?;
        // A prediction that is no probability fails its own run, not every later report.
        Evaluation::of(&predictions, &test.labels)?;
        let run = Run {
            key: planned.key.clone(),
            corpus: self.corpus.name().to_owned(),
            training_seconds,
            best_step: rater.record().best_step(),
            validation: rater.record().validation,
            ids: test.papers.iter().map(|paper| paper.id.clone()).collect(),
            labels: test.labels,
            predictions,
        };
        self.store.save(&run)?;
        Ok(run)
    }

    /// Every distinct run, a round at a time, which mixes slow and quick ones.
    fn plan(&self) -> Result<Vec<Planned>> {
        let mut plan = Vec::new();
        for row in self.design.rows.iter().filter(|row| self.applies(row)) {
            plan.extend(self.runs_of(row)?);
        }
        let mut seen = FxHashSet::default();
        plan.retain(|run| seen.insert(run.key.file_name()));
        plan.sort_by_key(|run| (run.config.seed, run.config.round));
        Ok(plan)
    }

    /// A row's runs by round, then by seed.
    pub(super) fn runs_of(&self, row: &Row) -> Result<Vec<Planned>> {
        let seeds = if row.uses_seed() { self.design.seeds } else { 1 };
        let planned = |round, seed| {
            let mut config = row.config.clone();
            (config.round, config.seed) = (round, seed);
            let name = format!("{}, round {round}, seed {seed}", row.name);
            Ok(Planned { key: Key::new(&self.corpus_hash, &config)?, config, name })
        };
        self.design
            .rounds
            .iter()
            .flat_map(|&round| (0..seeds).map(move |seed| planned(round, seed)))
            .collect()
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

/// A rough measure of a run's time, to balance shards and to estimate the time left.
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
