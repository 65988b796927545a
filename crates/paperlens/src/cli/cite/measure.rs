//! `paperlens cite score` and `paperlens cite rouge`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::scisumm::{self, Counts, Mode, TaskScores};
use serde_json::json;

use super::linker_options::LinkerOptions;
use crate::cli::console::{self, Outcome};
use crate::cli::log::Log;
use crate::experiment::citations::interval::micro_f1;
use crate::experiment::citations::summaries::{SummaryRow, score_summaries};
use crate::table::Grid;

pub(super) const DIFFERENCE: &str = "minus the linker's";
pub(super) const INTERVALS: &str = "Intervals are 95%, from a bootstrap over topics.";

#[derive(clap::Args)]
pub(in crate::cli) struct ScoreArguments {
    /// The folder of the gold files TOPIC_ANNOTATOR.csv, or the corpus's folder
    #[arg(long, value_name = "DIR")]
    gold: PathBuf,
    /// The folder of the files TOPIC.csv
    #[arg(long, value_name = "DIR")]
    run: PathBuf,
    /// Count every annotated citance, and forgive the spelling of offsets and facets
    #[arg(long)]
    per_citance: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RougeArguments {
    /// The folder that `data fetch scisumm` wrote, or a clone of the corpus
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    linker: LinkerOptions,
}

pub(super) fn score(arguments: ScoreArguments) -> Outcome {
    let mut log = Log::default();
    let gold = log.repaired(scisumm::read_gold(&arguments.gold))?;
    let run = log.repaired(scisumm::read_run(&arguments.run, &gold))?;
    let scores =
        scisumm::score(&gold, &run, if arguments.per_citance { Mode::PerCitance } else { Mode::Official });
    if !scores.skipped.is_empty() {
        log.warn(format_args!(
            "the run lacks these topics, which are not scored: {}",
            scores.skipped.join(", ")
        ));
    }
    if arguments.json {
        let task1a = task_json(&scores.task1a);
        let task1b = task_json(&scores.task1b);
        console::print_json(
            &json!({ "task1a": task1a, "task1b": task1b, "skipped": scores.skipped, "warnings": log.warnings() }),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let heads = ["Task", "TP", "FP", "FN", "Precision", "Recall", "Micro F1", "Macro F1"];
    console::print_lines(Grid::new(
        &heads,
        [task_line("1A", &scores.task1a), task_line("1B", &scores.task1b)],
    ))?;
    console::print(INTERVALS)?;
    Ok(ExitCode::SUCCESS)
}

fn task_line(name: &str, task: &TaskScores) -> Vec<String> {
    let total @ Counts { true_positives, false_positives, false_negatives } = task.total();
    vec![
        name.to_owned(),
        true_positives.to_string(),
        false_positives.to_string(),
        false_negatives.to_string(),
        format!("{:.3}", total.precision()),
        format!("{:.3}", total.recall()),
        micro_f1(task.by_topic().into_values()).to_string(),
        format!("{:.3}", task.macro_f1()),
    ]
}

fn task_json(task: &TaskScores) -> serde_json::Value {
    let total = task.total();
    let f1 = micro_f1(task.by_topic().into_values());
    json!({
        "tp": total.true_positives,
        "fp": total.false_positives,
        "fn": total.false_negatives,
        "precision": total.precision(),
        "recall": total.recall(),
        "f1": f1.value,
        "f1_interval": [f1.low, f1.high],
        "macro": task.macro_f1(),
        "macro_precision": task.macro_precision(),
        "macro_recall": task.macro_recall(),
    })
}

pub(super) fn rouge(RougeArguments { data, json, linker }: RougeArguments) -> Outcome {
    let mut log = Log::default();
    let topics = log.repaired(scisumm::read_test(&data))?;
    let rows = score_summaries(&topics, &linker.load_for(&data)?)?;
    if json {
        console::print_json(&json!({ "summaries": rows, "warnings": log.warnings() }))?;
    } else {
        console::print_lines(summary_grid(&rows))?;
        console::print(INTERVALS)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn summary_grid(rows: &[SummaryRow]) -> Grid {
    let line = |&SummaryRow { system, precision, recall, f1, difference }| {
        vec![
            system.to_owned(),
            format!("{precision:.3}"),
            format!("{recall:.3}"),
            f1.to_string(),
            difference.to_string(),
        ]
    };
    Grid::new(&["ROUGE-2", "Precision", "Recall", "F1", DIFFERENCE], rows.iter().map(line))
}
