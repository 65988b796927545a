//! `paperlens cite evaluate`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::scisumm;
use serde_json::json;

use super::linker_options::{self, LinkerOptions};
use super::measure::{DIFFERENCE, INTERVALS};
use crate::Link;
use crate::cli::console::{self, Outcome};
use crate::cli::destination::check_inputs;
use crate::cli::log::Log;
use crate::experiment::citations::best_two::{BestTwoRow, best_two};
use crate::experiment::citations::support::{SupportScores, score_support};
use crate::table::Grid;

#[derive(clap::Args)]
pub(in crate::cli) struct EvaluateArguments {
    /// A folder that `data fetch scisumm` or `citation-integrity` wrote, or one laid out alike
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Another linker's file, to score beside this one
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    linker: LinkerOptions,
}

pub(super) fn evaluate(
    EvaluateArguments { data, against, json, linker: options }: EvaluateArguments,
) -> Outcome {
    check_inputs(&Vec::from_iter(options.model.iter().chain(&against)))?;
    let mut log = Log::default();
    let topics = log.repaired(scisumm::read_test(&data))?;
    let gold = log.repaired(scisumm::read_gold(&data))?;
    let device = options.device.device.open()?;
    let linker = options.load_plain_for(&data, &device)?;
    let mut systems = vec![("Linker".to_owned(), linker.clone())];
    if let Some(path) = against {
        systems.push((path.display().to_string(), linker_options::read(&path, &device)?));
    }
    if options.encoder.is_given() {
        systems
            .insert(1, ("with the encoder".into(), options.encoder.give_to_linker(linker.clone(), &device)?));
    }
    let rows = best_two(&topics, &gold, &systems)?;
    let support = score_support(&topics, &linker)?;
    if json {
        console::print_json(&json!({ "best_two": rows, "support": support, "warnings": log.warnings() }))?;
        return Ok(ExitCode::SUCCESS);
    }
    let line = |BestTwoRow { system, f1, difference }| vec![system, f1.to_string(), difference.to_string()];
    console::print_lines(Grid::new(
        &["The best two sentences", "F1", DIFFERENCE],
        rows.into_iter().map(line),
    ))?;
    if let Some(SupportScores { auc, own_warned, others_warned }) = support {
        let rows = [
            ("AUC, a citance's own paper against each other one".into(), auc),
            (format!("Share below {}, with its own paper", Link::LOW_SUPPORT), own_warned),
            (format!("Share below {}, with another", Link::LOW_SUPPORT), others_warned),
        ];
        console::print("")?;
        console::print_lines(Grid::new(
            &["Support", ""],
            rows.map(|(name, value)| vec![name, value.to_string()]),
        ))?;
    }
    console::print(format_args!("{} topics. {INTERVALS}", topics.len()))?;
    Ok(ExitCode::SUCCESS)
}
