//! Working through the runs that a store still lacks.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Shard;
use super::plan::Planned;
use super::store::{Run, Store};
use crate::{Error, Evaluation, Progress, Result};

/// What an experiment is doing. `run` names a row, a round and a seed.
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
        /// Its scores on the validation examples, if it is a classifier that has any.
        validation: Option<&'a Evaluation>,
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

/// What became of the runs in one call of an experiment's `train`.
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

pub(crate) fn share_done(Progress { step, steps, .. }: Progress) -> f64 {
    step as f64 / steps as f64
}

/// Trains and stores the shard's runs that are not stored yet. `train` may say what share of a run is done.
///
/// A run that several rows share is trained once. The order is a round at a time, which mixes slow and quick runs.
pub(crate) fn complete<S: Store, Config>(
    store: &S,
    mut plan: Vec<Planned<Config>>,
    shard: Shard,
    mut report: impl FnMut(Event),
    mut train: impl FnMut(&Config, &mut dyn FnMut(f64)) -> Result<S::Run>,
) -> Result<Tally> {
    let mut seen = FxHashSet::default();
    plan.retain(|run| seen.insert(run.key.file_name()));
    plan.sort_by_key(|run| (run.seed, run.round));

    let costs: Vec<usize> = plan.iter().map(|run| run.cost).collect();
    let mut wanted = shard.share(&costs);
    let own = wanted.len();
    wanted.retain(|&index| {
        let stored = store.load(&plan[index].key).inspect_err(|error| report(Event::Damaged(error)));
        !matches!(stored, Ok(Some(_)))
    });
    if !wanted.is_empty() {
        store.check_writable()?;
    }

    let mut tally = Tally { reused: own - wanted.len(), ..Tally::default() };
    let total = wanted.iter().map(|&index| costs[index]).sum::<usize>() as f64;
    let mut spent = 0.0;
    for (position, &index) in wanted.iter().enumerate() {
        let planned = &plan[index];
        let weight = costs[index] as f64 / total;
        let run = planned.name.as_str();
        let before = spent;
        spent += weight;
        // Another table in the same folder may have trained it meanwhile.
        if store.find(&planned.key).is_some() {
            tally.reused += 1;
            continue;
        }
        report(Event::Working { run, done: before });
        let trained = train(&planned.config, &mut |share| {
            report(Event::Working { run, done: before + weight * share })
        });
        match &trained.and_then(|finished| store.save(&planned.key, &finished).map(|()| finished)) {
            Ok(finished) => {
                tally.trained += 1;
                let (seconds, validation) = finished.summary();
                let left = wanted.len() - position - 1;
                report(Event::Finished { run, seconds, validation, left });
            }
            Err(error) => {
                tally.failed += 1;
                report(Event::Failed { run, error });
            }
        }
    }
    tally.missing = plan.iter().filter(|planned| store.find(&planned.key).is_none()).count();
    Ok(tally)
}
