//! The command line, one file a command. It is public only for the program and the examples.

mod console;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Outcome;

/// Reads scientific papers, trains raters on them, and rates them.
#[derive(Parser)]
#[command(name = "paperlens", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Get, build and check corpora
    #[command(subcommand)]
    Data(DataCommand),
}

#[derive(Subcommand)]
enum DataCommand {}

/// Runs the command that the process was called with.
pub fn main() -> ExitCode {
    console::finish(run(Arguments::parse().command))
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Data(command) => match command {},
    }
}
