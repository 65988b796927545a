//! `paperlens train`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use paper_text::is_standard_stream;
use serde_json::json;

use super::console::{self, Failure, Meter, Outcome, WrongCall};
use super::destination::{Kind, check_inputs, claim, output_path, refusal};
use super::evaluate::{describe, to_json};
use super::log::Log;
use super::options::{DeviceOption, round_parser};
use super::reading::{BalanceOption, DecisionOptions};
use crate::{Checkpoints, Corpus, Cut, Device, Error, Progress, Rater, RaterConfig, RaterKind, Section};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The labelled papers
    #[arg(long, value_name = "CORPUS")]
    data: PathBuf,
    #[command(flatten)]
    decisions: DecisionOptions,
    #[command(flatten)]
    balance: BalanceOption,
    /// The model file to write; - is standard output
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    out: PathBuf,
    /// stacked (the default), mhcnn, mhcnn-tuned, cnn, lstm, c-lstm, logistic, svm, cart, knn, mnb, gnb,
    /// adaboost, bagging or random
    #[arg(long)]
    kind: Option<RaterKind>,
    /// Settings to lay over the kind's preset
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// Hide a section from the model: title, authors, abstract, introduction, related_work, methods or conclusion
    #[arg(long, value_name = "SECTION", value_delimiter = ',')]
    without: Vec<Section>,
    /// Which folds train, validate and test, 0 to 4 [default: 0]
    #[arg(long, value_name = "R", value_parser = round_parser())]
    round: Option<usize>,
    /// Decides the first weights, the order of the papers and the dropout [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Passes of a neural model over the training papers
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Go on from FILE.checkpoint, which an interrupted run left. Give the same data and settings again
    #[arg(long)]
    resume: bool,
    /// The time between checkpoints; 0 makes one after each update
    #[arg(long, value_name = "SECONDS", default_value_t = Checkpoints::DEFAULT_INTERVAL.as_secs())]
    checkpoint_every: u64,
    /// Also score the test papers, and keep the result in the model to print with its ratings
    #[arg(long)]
    test: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceOption,
}

impl Arguments {
    fn config(&self, log: &mut Log) -> Result<RaterConfig, Failure> {
        let preset = || Ok(RaterConfig::new(self.kind.unwrap_or_default()));
        let config = self.config.as_ref().map_or_else(preset, |path| RaterConfig::read(path, self.kind))?;
        let mut config = self.without.iter().copied().fold(config, RaterConfig::without);
        config.round = self.round.unwrap_or(config.round);
        config.seed = self.seed.unwrap_or(config.seed);
        config.train.epochs = self.epochs.unwrap_or(config.train.epochs);
        config.check().map_err(|cause| WrongCall(cause.to_string()))?;
        if self.epochs.is_some() && matches!(config.kind(), RaterKind::Sparse(_) | RaterKind::Random) {
            log.warn(format_args!("--epochs has no effect on the kind `{}`", config.kind()));
        }
        Ok(config)
    }

    /// `None` if the model goes to a device or a pipe, beside which no file belongs.
    fn checkpoints(&self, log: &mut Log) -> Option<Checkpoints> {
        let checkpoints = Checkpoints::beside(&self.out).every(Duration::from_secs(self.checkpoint_every));
        let checkpoints = (!is_standard_stream(&self.out) && (self.out.is_file() || !self.out.exists()))
            .then_some(checkpoints);
        if self.resume && !checkpoints.as_ref().is_some_and(|checkpoints| checkpoints.path().exists()) {
            log.warn(format_args!("{} has no checkpoint, so training starts anew", self.out.display()));
        }
        if self.resume { checkpoints.map(Checkpoints::resuming) } else { checkpoints }
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mut inputs = Vec::from_iter([&arguments.data].into_iter().chain(&arguments.config));
    check_inputs(&inputs)?;
    let mut log = Log::default();
    let config = arguments.config(&mut log)?;
    inputs.extend(&config.vectors);
    if arguments.out.extension().is_some_and(|ending| ending == "checkpoint") {
        return Err(refusal("--out", &arguments.out, "name the model, not its checkpoint").into());
    }
    let claim = claim("--out", &arguments.out, Kind::Rater, &inputs)?;
    let device = arguments.device.device.open()?;
    let beside = Vec::from_iter(inputs[1..].iter().copied().chain([&arguments.out]).cloned());
    let corpus = arguments.decisions.labelled_corpus(&arguments.data, &beside, &mut log)?;

    let corpus = arguments.balance.apply(corpus)?;

    let checkpoints = arguments.checkpoints(&mut log);
    let mut rater = train(&corpus, &config, &device, checkpoints.as_ref())?;
    if arguments.test {
        rater.record_test(&corpus)?;
    }
    claim.confirm()?;
    rater.save(&arguments.out)?;
    checkpoints.iter().try_for_each(Checkpoints::remove)?;

    let record = rater.record();
    if record.cut != Cut::default() {
        let Cut { words, sentences, authors, .. } = record.cut;
        console::note(format_args!(
            "MHCNN's limits left {words} words, {sentences} whole sentences and {authors} authors of the training papers unread"
        ));
    }
    if arguments.json {
        console::print_json(&json!({
            "kind": config.kind(),
            "train_papers": record.data.papers,
            "train_tokens_per_s": record.train_tokens_per_s(),
            "best_step": record.best_step(),
            "cut": record.cut,
            "validation": to_json(&record.validation, None),
            "test": record.test.as_ref().map(|test| to_json(test, record.test_scores)),
            "warnings": log.warnings(),
        }))?;
    } else {
        console::print(format_args!("Saved the {} model to {}.", config.kind(), arguments.out.display()))?;
        console::print_lines(describe("validation", &record.validation, None))?;
        if let Some(test) = &record.test {
            console::print_lines(describe("test", test, record.test_scores))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn train(
    corpus: &Corpus,
    config: &RaterConfig,
    device: &Device,
    checkpoints: Option<&Checkpoints>,
) -> Result<Rater, Failure> {
    let mut meter = None;
    let report = |Progress { step, steps, loss, validation, .. }| {
        let meter = meter.get_or_insert_with(|| {
            if step > 1 {
                console::note(format_args!("resuming after step {}", step - 1));
            }
            Meter::new("step").after(step - 1)
        });
        meter.update(step, steps, format_args!("(loss {loss:.3})"));
        if let Some(v) = validation {
            meter.note(format_args!(
                "step {step}/{steps}: training loss {:.3}, validation accuracy {:.3}, AUC {:.3}",
                v.train_loss, v.accuracy, v.auc
            ));
        }
    };
    let Some(checkpoints) = checkpoints else { return Ok(Rater::train(corpus, config, device, report)?) };
    match Rater::train_with_checkpoints(corpus, config, device, checkpoints, report) {
        Err(Error::Unresumed { path }) => {
            let advice = "add --resume to go on with it, or delete this file to start anew";
            Err(format!("{}: holds an earlier run; {advice}", path.display()).into())
        }
        Err(diverged @ Error::Training(paper_train::Error::NotFinite { .. })) => {
            // It leads only to the same failure, and would stand in the way of other settings.
            checkpoints.remove().unwrap_or_else(console::warn);
            Err(diverged.into())
        }
        outcome => Ok(outcome?),
    }
}
