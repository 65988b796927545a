//! `paperlens cite`

mod link;
mod measure;
mod task;

use std::path::PathBuf;

use paper_corpus::Repaired;

use super::console::{self, Outcome};
use super::options::DeviceOption;
use crate::Linker;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find the sentences of a paper that citances refer to
    Link(link::LinkArguments),
    /// Summarise a paper from what its citances refer to
    Summarize(link::SummarizeArguments),
    /// Train a linker on CL-SciSumm's training topics
    Train(task::TrainArguments),
    /// Write a submission file for each of CL-SciSumm's test topics
    Run(task::RunArguments),
    /// Score submission files as the shared task does
    Score(measure::ScoreArguments),
    /// Score the summaries of CL-SciSumm's test topics against the human ones
    Rouge(measure::RougeArguments),
    /// Cross-validate the linker and its ablations over the training topics
    Validate(measure::ValidateArguments),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Link(arguments) => link::link(arguments),
        Command::Summarize(arguments) => link::summarize(arguments),
        Command::Train(arguments) => task::train(arguments),
        Command::Run(arguments) => task::run(arguments),
        Command::Score(arguments) => measure::score(arguments),
        Command::Rouge(arguments) => measure::rouge(arguments),
        Command::Validate(arguments) => measure::validate(arguments),
    }
}

#[derive(clap::Args)]
struct LinkerOptions {
    /// A model file from `paperlens cite train` [default: the built-in linker]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
}

impl LinkerOptions {
    fn load(&self) -> crate::Result<Linker> {
        let device = self.device.device.open()?;
        self.model.as_ref().map_or_else(|| Linker::built_in(&device), |path| Linker::load(path, &device))
    }
}

/// What was read, once each repair has been named.
fn warned<T>(read: paper_corpus::Result<Repaired<T>>) -> paper_corpus::Result<T> {
    let Repaired { value, repairs, .. } = read?;
    repairs.into_iter().for_each(console::warn);
    Ok(value)
}
