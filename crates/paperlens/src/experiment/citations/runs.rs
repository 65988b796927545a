//! The runs that the parts need.

use std::path::Path;
use std::time::Instant;

use burn::tensor::Device;
use paper_corpus::scisumm::Negatives;
use serde::{Deserialize, Serialize};

use super::design::{Job, PairSystem, Row, System};
use super::systems::{Findings, Workshop};
use super::{Data, Design};
use crate::experiment::harness::{Event, Folder, Planned, Repeats, Run, Shard, Tally, complete};
use crate::{Evaluation, Result};

/// A design on some data, with the folder that keeps its runs. Other experiments can share the folder.
#[derive(Debug)]
pub struct Experiment<'a> {
    pub(super) data: &'a Data,
    pub(super) hash: String,
    pub(super) design: Design,
    pub(super) store: Folder<Finished>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Finished {
    training_seconds: f64,
    pub findings: Findings,
}

impl Run for Finished {
    fn summary(&self) -> (f64, Option<&Evaluation>) {
        let validation =
            if let Findings::Pairs { validation, .. } = &self.findings { Some(&**validation) } else { None };
        (self.training_seconds, validation)
    }
}

impl<'a> Experiment<'a> {
    /// Checks the design. Runs are kept in the folder `runs` under `out`.
    pub fn new(data: &'a Data, mut design: Design, out: impl AsRef<Path>) -> Result<Self> {
        design.check()?;
        design.rounds.sort_unstable();
        design.rounds.dedup();
        Ok(Self { data, hash: data.hash(), design, store: Folder::new(out.as_ref()) })
    }

    /// Trains and stores the shard's runs that are not stored yet. A run that fails is reported and counted;
    /// the call itself fails only if the folder cannot be written.
    pub fn train(&self, shard: Shard, device: &Device, report: impl FnMut(Event)) -> Result<Tally> {
        let mut plan = Vec::new();
        for row in self.design.rows() {
            plan.extend(self.runs_of(&row)?);
        }
        let mut workshop = Workshop::new(self.data, device);
        complete(&self.store, plan, shard, report, |job, advance| {
            let started = Instant::now();
            let findings = workshop.run(job, advance)?;
            Ok(Finished { training_seconds: started.elapsed().as_secs_f64(), findings })
        })
    }

    /// A row's runs by round, then by seed.
    pub(super) fn runs_of(&self, row: &Row) -> Result<Vec<Planned<Job>>> {
        let Design { rounds, seeds, .. } = &self.design;
        let (rounds, seeds, cost): (&[usize], _, _) = match &row.system {
            System::Table1(system) => (rounds, *seeds, cost(system)),
            System::PaperRun(system) => (&[0], *seeds, 2 * cost(system)),
            System::Msrp(recipe) => (&[0], *seeds, 8 * recipe.train.epochs.min(1 << 16)),
            System::Nbsvm => (rounds, 1, 2),
            System::Opening | System::Bm25 | System::Linker { .. } => (&[0], 1, 2),
        };
        let by_topic = self.design.by_topic && matches!(row.system, System::Table1(_) | System::Nbsvm);
        let job = |round, seed| Job { system: row.system.clone(), round, seed, by_topic };
        Repeats { row: &row.label, rounds, seeds, cost }.plan(&self.hash, job)
    }
}

fn cost(system: &PairSystem) -> usize {
    let pairs_each = match system.negatives {
        Negatives::N1 => 2,
        Negatives::N2 => 3,
        _ => 5,
    };
    pairs_each * system.recipe.train.epochs.min(1 << 16)
}
