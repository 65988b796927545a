//! `paperlens cite`

mod check;
#[cfg_attr(not(feature = "encoder"), path = "no_encoder_option.rs")]
mod encoder_option;
mod evaluate;
mod from;
mod link;
mod linker_options;
mod list;
mod measure;
mod task;
mod training_options;
mod validate;

use super::console::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List a paper's bibliography, each entry with the sentences that cite it
    List(list::Arguments),
    /// Go through a paper's citations, and find the passage behind each in the papers that you have
    Check(check::Arguments),
    /// Find the sentences of a paper that citances refer to
    Link(link::LinkArguments),
    /// Summarise a paper from what its citances refer to
    Summarize(link::SummarizeArguments),
    /// Train a linker on the training topics of one corpus or several
    Train(task::TrainArguments),
    /// Write a submission file for each of CL-SciSumm's test topics
    Run(task::RunArguments),
    /// Score submission files as the shared task does
    Score(measure::ScoreArguments),
    /// Score the summaries of CL-SciSumm's test topics against the human ones
    Rouge(measure::RougeArguments),
    /// Score the best two sentences and the support on a corpus's test topics, beside baselines
    Evaluate(evaluate::EvaluateArguments),
    /// Cross-validate the linker and its ablations over the training topics
    Validate(validate::ValidateArguments),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::List(arguments) => list::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Link(arguments) => link::link(arguments),
        Command::Summarize(arguments) => link::summarize(arguments),
        Command::Train(arguments) => task::train(arguments),
        Command::Run(arguments) => task::run(arguments),
        Command::Score(arguments) => measure::score(arguments),
        Command::Rouge(arguments) => measure::rouge(arguments),
        Command::Evaluate(arguments) => evaluate::evaluate(arguments),
        Command::Validate(arguments) => validate::validate(arguments),
    }
}
