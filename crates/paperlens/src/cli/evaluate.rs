//! `paperlens evaluate`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::Split;
use serde_json::{Value, json};

use super::console::{self, Outcome};
use super::destination::check_inputs;
use super::log::Log;
use super::options::{ModelOptions, round_parser};
use super::reading::{BalanceOption, DecisionOptions};
use crate::table::Grid;
use crate::{Estimate, Evaluation, ScoreAgreement, TrainingData};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The labelled papers
    #[arg(long, value_name = "CORPUS")]
    data: PathBuf,
    #[command(flatten)]
    decisions: DecisionOptions,
    #[command(flatten)]
    balance: BalanceOption,
    /// Whose test folds to score, 0 to 4 [default: the round that the model was trained for]
    #[arg(long, value_name = "R", value_parser = round_parser())]
    round: Option<usize>,
    /// Score every paper, for a corpus that the model has not seen
    #[arg(long, conflicts_with = "round")]
    all: bool,
    /// Score only the papers of this year
    #[arg(long)]
    year: Option<u16>,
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
    let hash = corpus.hash();
    let name = corpus.name().to_owned();
    let corpus = arguments.balance.apply(corpus)?;
    let trained_for = rater.config().round;
    let round = arguments.round.unwrap_or(rater.config().round);
    let all = arguments.all || corpus.papers().iter().all(|paper| paper.split == Some(Split::Test));
    let mut papers = if all { corpus.labelled()? } else { corpus.round(round)?.test };
    if let Some(year) = arguments.year {
        papers.retain(|paper| paper.year == Some(year));
        if papers.is_empty() {
            return Err(format!("--year: none of the papers to score is of {year}").into());
        }
    }

    let other_folds = all || (round != trained_for && !corpus.has_fixed_split());
    let is_this_corpus =
        |data: &&TrainingData| [&name, corpus.name()].contains(&data.corpus.as_str()) || data.hash == hash;
    let seen = papers.iter().map(|paper| &rater.for_paper(paper).record().data).find(is_this_corpus);
    if let Some(data) = seen.filter(|_| other_folds) {
        log.warn(format_args!(
            "the model was trained for round {trained_for} of {}, so it has seen some of these papers and the scores are too high",
            data.corpus
        ));
    }
    let (evaluation, agreement) = rater.evaluate_both(&papers)?;
    if arguments.json {
        console::print_json_with(&to_json(&evaluation, agreement), &log.warnings())?;
    } else {
        console::print_lines(describe(if all { "labelled" } else { "test" }, &evaluation, agreement))?;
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

/// Each correlation's key and label.
fn correlations(
    agreement: Option<ScoreAgreement>,
) -> impl Iterator<Item = (&'static str, &'static str, Estimate)> {
    let all = agreement.into_iter().flat_map(|found| {
        [
            ("spearman", "Spearman with reviewers' scores", Some(found.spearman)),
            ("spearman_accepted", "  among accepted papers", found.among_accepted),
            ("spearman_rejected", "  among rejected papers", found.among_rejected),
        ]
    });
    all.filter_map(|(key, label, estimate)| Some((key, label, estimate?)))
}

/// Each score as a plain number, and under `intervals` its 95% interval.
pub(super) fn to_json(evaluation: &Evaluation, agreement: Option<ScoreAgreement>) -> Value {
    let mut line = json!({ "papers": evaluation.count });
    if let Some(agreement) = agreement {
        line["scored_papers"] = json!(agreement.papers);
    }
    let correlations = correlations(agreement).map(|(key, _, estimate)| (key, estimate));
    for (name, Estimate { value, low, high }) in scores(evaluation).into_iter().chain(correlations) {
        line[name] = json!(value);
        line["intervals"][name] = json!([low, high]);
    }
    line
}

pub(super) fn describe(part: &str, evaluation: &Evaluation, agreement: Option<ScoreAgreement>) -> Grid {
    let scores = [
        ("accuracy", evaluation.accuracy, evaluation.majority.value, "majority class"),
        ("balanced accuracy", evaluation.balanced_accuracy, 0.5, "chance"),
        ("AUC", evaluation.auc, 0.5, "chance"),
        ("Brier score", evaluation.brier, evaluation.base_rate_brier.value, "base rate; lower is better"),
    ];
    let correlations = correlations(agreement).map(|(_, label, estimate)| (label, estimate, 0.0, "chance"));
    let lines =
        scores.into_iter().chain(correlations).map(|(name, Estimate { value, low, high }, trivial, how)| {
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
