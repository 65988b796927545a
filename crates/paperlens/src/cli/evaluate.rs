//! `paperlens evaluate`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::Split;
use serde_json::{Value, json};

use super::console::{self, Outcome};
use super::destination::check_inputs;
use super::log::Log;
use super::options::{ModelOptions, round_parser};
use super::reading::DecisionOptions;
use crate::table::Grid;
use crate::{Estimate, Evaluation};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The labelled papers
    #[arg(long, value_name = "CORPUS")]
    data: PathBuf,
    #[command(flatten)]
    decisions: DecisionOptions,
    /// Whose test folds to score, 0 to 4 [default: the round that the model was trained for]
    #[arg(long, value_name = "R", value_parser = round_parser())]
    round: Option<usize>,
    /// Score every paper, for a corpus that the model has not seen
    #[arg(long, conflicts_with = "round")]
    all: bool,
    /// Print the scores as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelOptions,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    check_inputs(&Vec::from_iter([&arguments.data].into_iter().chain(&arguments.model.model)))?;
    let rater = arguments.model.load()?;
    let mut log = Log::default();
    let corpus =
        arguments.decisions.labelled_corpus(&arguments.data, arguments.model.model.as_slice(), &mut log)?;
    let trained_for = rater.config().round;
    let round = arguments.round.unwrap_or(rater.config().round);
    let all = arguments.all || corpus.papers().iter().all(|paper| paper.split == Some(Split::Test));
    let papers = if all { corpus.labelled()? } else { corpus.round(round)?.test };

    let data = &rater.record().data;
    let other_folds = all || (round != trained_for && !corpus.has_fixed_split());
    if other_folds && (data.corpus == corpus.name() || data.hash == corpus.hash()) {
        log.warn(format_args!(
            "the model was trained for round {trained_for} of {}, so it has seen some of these papers and the scores are too high",
            data.corpus
        ));
    }
    let evaluation = rater.evaluate(&papers)?;
    if arguments.json {
        console::print_json_with(&to_json(&evaluation), &log.warnings())?;
    } else {
        console::print_lines(describe(if all { "labelled" } else { "test" }, &evaluation))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn scores(evaluation: &Evaluation) -> [(&'static str, Estimate); 6] {
    [
        ("accuracy", evaluation.accuracy),
        ("majority", evaluation.majority),
        ("balanced_accuracy", evaluation.balanced_accuracy),
        ("auc", evaluation.auc),
        ("brier", evaluation.brier),
        ("base_rate_brier", evaluation.base_rate_brier),
    ]
}

/// Each score as a plain number, and under `intervals` its 95% interval.
pub(super) fn to_json(evaluation: &Evaluation) -> Value {
    let mut line = json!({ "papers": evaluation.count });
    for (name, Estimate { value, low, high }) in scores(evaluation) {
        line[name] = json!(value);
        line["intervals"][name] = json!([low, high]);
    }
    line
}

pub(super) fn describe(part: &str, evaluation: &Evaluation) -> Grid {
    let scores = [
        ("accuracy", evaluation.accuracy, evaluation.majority.value, "majority class"),
        ("balanced accuracy", evaluation.balanced_accuracy, 0.5, "chance"),
        ("AUC", evaluation.auc, 0.5, "chance"),
        ("Brier score", evaluation.brier, evaluation.base_rate_brier.value, "base rate; lower is better"),
    ];
    let lines = scores.map(|(name, Estimate { value, low, high }, trivial, how)| {
        vec![
            format!("  {name}"),
            format!("{value:.3}"),
            format!("{low:.3} to {high:.3}"),
            format!("{trivial:.3} ({how})"),
        ]
    });
    let papers = format!("{} {part} papers", evaluation.count);
    Grid::new(&[&papers, "score", "95% interval", "baseline"], lines).with_figures(1..3)
}
