//! The command line of the example `scisumm`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::console::{self, Outcome, WrongCall};
use super::log::Log;
use super::runs::RunOptions;
use crate::experiment::citations::{Data, Design, Experiment, Part};

/// Runs the experiments of the CL-SciSumm paper and prints them. Finished runs are kept, so a stopped call continues.
#[derive(Parser)]
struct Arguments {
    /// The folder into which `data fetch` wrote `scisumm` and `msrp` [default: generated data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Train and show only these parts: table1, facets, msrp, official
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    parts: Vec<Part>,
    /// Test Table 1 and the facets on unseen papers, and not on unseen citances of known papers
    #[arg(long)]
    by_topic: bool,
    #[command(flatten)]
    runs: RunOptions,
}

/// Runs the example with the arguments that the process was called with.
pub fn main() -> ExitCode {
    console::finish(run(&Arguments::parse()))
}

fn run(Arguments { data: folder, parts, by_topic, runs }: &Arguments) -> Outcome {
    let parts = if parts.is_empty() { Part::ALL } else { parts }.to_vec();
    let design = Design {
        parts,
        rounds: runs.rounds.0.clone(),
        seeds: runs.seeds,
        epochs: runs.epochs,
        by_topic: *by_topic,
    };
    design.check().map_err(|cause| WrongCall(cause.to_string()))?;
    let _claim = runs.claim(if folder.is_some() { "scisumm" } else { "scisumm-synthetic" })?;
    let device = runs.device.device.open()?;
    let data = folder.as_ref().map_or_else(|| Ok(Data::synthetic(0)), Data::read)?;
    if folder.is_none() {
        console::note("No --data was given, so the topics and the paraphrases are synthetic.");
    }
    let mut log = Log::default();
    data.repairs().iter().for_each(|repair| log.doubt(repair.place.clone(), &repair.what));
    let warnings = log.warnings();
    let experiment = Experiment::new(&data, design, &runs.out)?;
    let outcome = runs.drive(
        folder.is_none(),
        &warnings,
        |shard, show| experiment.train(shard, &device, show),
        || experiment.report().and_then(|report| Ok((report.write(&runs.out)?, report))),
    );
    if folder.is_none() {
        console::note_lines(
            "\nFor real data:\n  cargo run --release -- data fetch scisumm --out data\n  \
             cargo run --release -- data fetch msrp --out data\n  \
             cargo run --release --example scisumm -- --data data",
        );
    }
    outcome
}
