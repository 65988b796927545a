//! `paperlens train`

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::console::{self, Meter, Outcome, WrongCall};
use super::evaluate::{describe, to_json};
use super::options::{DeviceOption, check_destination, round_parser};
use crate::{Corpus, Cut, Progress, Rater, RaterConfig, RaterKind, Section};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The labelled papers
    #[arg(long, value_name = "CORPUS")]
    data: PathBuf,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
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
    fn config(&self) -> Result<RaterConfig, Box<dyn std::error::Error>> {
        let preset = || Ok(RaterConfig::new(self.kind.unwrap_or_default()));
        let config = self.config.as_ref().map_or_else(preset, |path| RaterConfig::read(path, self.kind))?;
        let mut config = self.without.iter().copied().fold(config, RaterConfig::without);
        config.round = self.round.unwrap_or(config.round);
        config.seed = self.seed.unwrap_or(config.seed);
        config.train.epochs = self.epochs.unwrap_or(config.train.epochs);
        config.check().map_err(|cause| WrongCall(cause.to_string()))?;
        if self.epochs.is_some() && matches!(config.kind(), RaterKind::Sparse(_) | RaterKind::Random) {
            console::warn(format_args!("--epochs has no effect on the kind `{}`", config.kind()));
        }
        Ok(config)
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let (config, device) = (arguments.config()?, arguments.device.device.open()?);
    let inputs = [&arguments.data].into_iter().chain(&arguments.config).chain(&config.vectors);
    check_destination("--out", &arguments.out, inputs)?;
    let corpus = Corpus::read(&arguments.data)?;

    let meter = Meter::new("step");
    let mut rater =
        Rater::train(&corpus, &config, &device, |Progress { step, steps, loss, validation, .. }| {
            meter.update(step, steps, format_args!("(loss {loss:.3})"));
            if let Some(v) = validation {
                meter.note(format_args!(
                    "step {step}/{steps}: training loss {:.3}, validation accuracy {:.3}, AUC {:.3}",
                    v.train_loss, v.accuracy, v.auc
                ));
            }
        })?;
    drop(meter);
    if arguments.test {
        rater.record_test(&corpus)?;
    }
    rater.save(&arguments.out)?;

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
            "validation": to_json(&record.validation),
            "test": record.test.as_ref().map(to_json),
        }))?;
    } else {
        console::print(format_args!("Saved the {} model to {}.", config.kind(), arguments.out.display()))?;
        console::print(describe("validation", &record.validation))?;
        if let Some(test) = &record.test {
            console::print(describe("test", test))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
