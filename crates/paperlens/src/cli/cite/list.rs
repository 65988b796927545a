//! `paperlens cite list`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use paper_corpus::Place;

use crate::cli::console::{self, Outcome};
use crate::cli::destination::check_inputs;
use crate::cli::log::Log;
use crate::{CitingPaper, Result};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The citing paper: a file, an archive or a LaTeX folder; - is standard input
    paper: PathBuf,
    /// Print one line of JSON for each entry
    #[arg(long)]
    json: bool,
}

/// The paper, once its warnings are logged.
pub(super) fn read_citing(path: &Path, log: &mut Log) -> Result<CitingPaper> {
    let paper = CitingPaper::read(path)?;
    paper.warnings.iter().for_each(|warning| log.doubt(Place::file(&paper.path), warning));
    Ok(paper)
}

pub(super) fn run(Arguments { paper, json }: Arguments) -> Outcome {
    check_inputs(&[&paper])?;
    let paper = read_citing(&paper, &mut Log::default())?;
    for work in &paper.works {
        if json {
            console::print_json_with(work, &paper.warnings)?;
            continue;
        }
        console::print(format_args!("[{}] {}", work.entry.key, work.entry.text))?;
        for citance in &work.citances {
            console::print(format_args!("  {}: {}", citance.location(), citance.printed))?;
        }
        if work.citances.is_empty() {
            console::print("  no sentence of the running text cites it")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
