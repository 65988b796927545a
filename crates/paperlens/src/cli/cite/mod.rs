//! `paperlens cite`

mod link;
mod linker_options;
mod measure;
mod task;

use super::console::Outcome;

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
