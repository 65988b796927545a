//! The command lines of the `paperlens` program and of the experiments' examples, for a binary of your own.
//!
//! Each `main` parses the process's arguments and prints to its standard streams. It returns 0 on success, 1 if
//! some work failed, and 2 for a wrong call. `--help`, and arguments that do not parse, end the process.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     paperlens::cli::main()
//! }
//! ```

mod check;
mod cite;
mod console;
mod convert;
mod destination;
mod evaluate;
mod fetch;
mod log;
mod options;
mod rate;
mod reading;
mod runs;
pub mod scisumm;
mod segment;
pub mod tables;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Outcome;

/// Reads scientific papers, rates them, and links their citations.
#[derive(Parser)]
#[command(name = "paperlens", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show how papers divide into sections
    Segment(segment::Arguments),
    /// Give papers a probability of acceptance
    Rate(rate::Arguments),
    /// Train a rater on a corpus
    Train(train::Arguments),
    /// Score a rater on a corpus's test papers
    Evaluate(evaluate::Arguments),
    /// Get, build and check corpora
    #[command(subcommand)]
    Data(DataCommand),
    /// Link citations to the sentences that they cite
    #[command(subcommand)]
    Cite(cite::Command),
}

#[derive(Subcommand)]
enum DataCommand {
    /// Download a public corpus
    Fetch(fetch::Arguments),
    /// Build a corpus from papers in any format, with their labels
    Convert(convert::Arguments),
    /// Report a corpus's balance, lengths, duplicates and label giveaways
    Check(check::Arguments),
}

/// Runs the `paperlens` command that the process was called with.
pub fn main() -> ExitCode {
    console::finish(run(Arguments::parse().command))
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Segment(arguments) => segment::run(arguments),
        Command::Rate(arguments) => rate::run(arguments),
        Command::Train(arguments) => train::run(arguments),
        Command::Evaluate(arguments) => evaluate::run(arguments),
        Command::Cite(command) => cite::run(command),
        Command::Data(command) => match command {
            DataCommand::Fetch(arguments) => fetch::run(arguments),
            DataCommand::Convert(arguments) => convert::run(arguments),
            DataCommand::Check(arguments) => check::run(arguments),
        },
    }
}
