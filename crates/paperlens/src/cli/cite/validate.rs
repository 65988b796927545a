//! `paperlens cite validate`

use std::process::ExitCode;

use paper_corpus::ROUNDS;
use serde_json::{Value, json};

use super::measure::{DIFFERENCE, INTERVALS, summary_grid};
use super::training_options::TrainingOptions;
use crate::cli::console::{self, Meter, Outcome};
use crate::cli::log::Log;
use crate::cli::runs::show;
use crate::experiment::citations::validation::{LinkRow, Validated, cross_validate};
use crate::table::Grid;

#[derive(clap::Args)]
pub(in crate::cli) struct ValidateArguments {
    /// Print one line of JSON for each corpus
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingOptions,
}

pub(super) fn validate(ValidateArguments { json, training }: ValidateArguments) -> Outcome {
    let mut log = Log::default();
    let corpora = training.read(&mut log)?;
    let device = training.device.device.open()?;
    let data = training.data(&corpora, &device)?;
    let mut meter = None;
    let results = cross_validate(&data, &training.config(), &device, |event| {
        show(meter.get_or_insert_with(|| Meter::new("work done")), event);
    })?;
    drop(meter);
    let Some(results) = results else { return Ok(ExitCode::FAILURE) };
    for (at, Validated { corpus, topics, links, summaries }) in results.into_iter().enumerate() {
        if json {
            let links = Vec::from_iter(links.iter().map(row_json));
            console::print_json(
                &json!({ "corpus": corpus, "links": links, "summaries": summaries, "warnings": log.warnings() }),
            )?;
            continue;
        }
        if at > 0 {
            console::print("")?;
        }
        console::print_lines(link_grid(links))?;
        if !summaries.is_empty() {
            console::print("")?;
            console::print_lines(summary_grid(&summaries))?;
        }
        console::print(format_args!("{corpus}: {topics} topics in {ROUNDS} folds. {INTERVALS}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn row_json(row: &LinkRow) -> Value {
    let [task1a, task1b, best_two] =
        [0, 1, 2].map(|at| json!({ "f1": row.f1[at], "difference": row.difference[at] }));
    json!({ "system": row.system, "task1a": task1a, "task1b": task1b, "best_two": best_two })
}

fn link_grid(links: Vec<LinkRow>) -> Grid {
    let line = |LinkRow { system, f1, difference }| {
        let figures = f1.into_iter().zip(difference).flat_map(<[_; 2]>::from);
        [system].into_iter().chain(figures.map(|figure| figure.to_string())).collect()
    };
    let heads = ["Official micro F1", "1A", DIFFERENCE, "1B", DIFFERENCE, "Best two", DIFFERENCE];
    Grid::new(&heads, links.into_iter().map(line))
}
