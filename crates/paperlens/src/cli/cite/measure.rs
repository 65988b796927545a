//! `paperlens cite score`, `paperlens cite rouge` and `paperlens cite validate`

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::scisumm::{self, Counts, Mode, TaskScores};
use serde_json::json;

use super::{LinkerOptions, warned};
use crate::LinkerConfig;
use crate::cli::console::{self, Meter, Outcome};
use crate::cli::options::DeviceOption;
use crate::linker::interval::micro_f1;
use crate::linker::study::{self, LinkRow, SummaryRow};

const INTERVALS: &str = "Intervals are 95%, from a bootstrap over topics.";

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

#[derive(clap::Args)]
pub(in crate::cli) struct ValidateArguments {
    /// The folder that `data fetch scisumm` wrote, or a clone of the corpus
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceOption,
}

pub(super) fn score(arguments: ScoreArguments) -> Outcome {
    let gold = warned(scisumm::read_gold(&arguments.gold))?;
    let run = warned(scisumm::read_run(&arguments.run, &gold))?;
    let scores =
        scisumm::score(&gold, &run, if arguments.per_citance { Mode::PerCitance } else { Mode::Official });
    if !scores.skipped.is_empty() {
        console::warn(format_args!(
            "the run lacks these topics, which are not scored: {}",
            scores.skipped.join(", ")
        ));
    }
    if arguments.json {
        let (task1a, task1b) = (task_json(&scores.task1a), task_json(&scores.task1b));
        console::print_json(&json!({ "task1a": task1a, "task1b": task1b, "skipped": scores.skipped }))?;
        return Ok(ExitCode::SUCCESS);
    }
    console::print("Task     TP     FP     FN  Precision  Recall              Micro F1  Macro F1")?;
    for (name, task) in [("1A", &scores.task1a), ("1B", &scores.task1b)] {
        let total @ Counts { true_positives, false_positives, false_negatives } = task.total();
        console::print(format_args!(
            "{name:4} {true_positives:6} {false_positives:6} {false_negatives:6} {:10.3} {:7.3}  {} {:9.3}",
            total.precision(),
            total.recall(),
            micro_f1(task.by_topic().into_values()),
            task.macro_f1()
        ))?;
    }
    console::print(INTERVALS)?;
    Ok(ExitCode::SUCCESS)
}

fn task_json(task: &TaskScores) -> serde_json::Value {
    let (total, f1) = (task.total(), micro_f1(task.by_topic().into_values()));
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
    let topics = warned(scisumm::read_test(data))?;
    let rows = study::score_summaries(&topics, &linker.load()?)?;
    if json {
        console::print_json(&json!({ "summaries": rows }))?;
    } else {
        print_summaries(&rows)?;
        console::print(INTERVALS)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn validate(ValidateArguments { data, json, device }: ValidateArguments) -> Outcome {
    let (topics, device) = (warned(scisumm::read_training(data))?, device.device.open()?);
    let meter = Meter::new("fold");
    let report = |done| meter.update(done, study::FOLDS, "");
    let (links, summaries) = study::cross_validate(&topics, &LinkerConfig::default(), &device, report)?;
    drop(meter);
    if json {
        let row_json = |row: &LinkRow| {
            let [task1a, task1b] =
                [0, 1].map(|task| json!({ "f1": row.f1[task], "difference": row.difference[task] }));
            json!({ "system": row.system, "task1a": task1a, "task1b": task1b })
        };
        console::print_json(
            &json!({ "links": Vec::from_iter(links.iter().map(row_json)), "summaries": summaries }),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let line =
        |system: &str, [a, b, c, d]: [String; 4]| format!("{system:34}  {a:>20}  {b:>23}  {c:>20}  {d:>23}");
    console::print(line(
        "Official micro F1",
        ["1A", "less the linker's", "1B", "less the linker's"].map(String::from),
    ))?;
    for LinkRow { system, f1, difference } in links {
        console::print(line(
            &system,
            [f1[0], difference[0], f1[1], difference[1]].map(|one| one.to_string()),
        ))?;
    }
    if !summaries.is_empty() {
        console::print("")?;
        print_summaries(&summaries)?;
    }
    console::print(format_args!("{} topics in {} folds. {INTERVALS}", topics.len(), study::FOLDS))?;
    Ok(ExitCode::SUCCESS)
}

fn print_summaries(rows: &[SummaryRow]) -> io::Result<()> {
    console::print("ROUGE-2             Precision  Recall                    F1        less the linker's")?;
    rows.iter().try_for_each(|SummaryRow { system, precision, recall, f1, difference }| {
        console::print(format_args!(
            "{system:18} {precision:10.3} {recall:7.3}  {f1}  {:>23}",
            difference.to_string()
        ))
    })
}
