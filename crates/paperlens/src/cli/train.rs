//! `paperlens train`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::console::{self, Meter, Outcome, WrongCall};
use super::evaluate::{describe, to_json};
use super::options::{DeviceOption, round_parser};
use crate::{Corpus, Cut, Error, Progress, Rater, RaterConfig, RaterKind, Section};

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
    #[arg(long, value_name = "SECTION")]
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
        Ok(config)
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let (config, device) = (arguments.config()?, arguments.device.device.open()?);
    check_destination(&arguments.out, &arguments.data)?;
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
        console::print(format_args!("Saved a {} model to {}.", config.kind(), arguments.out.display()))?;
        console::print(describe("validation", &record.validation))?;
        if let Some(test) = &record.test {
            console::print(describe("test", test))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Finds out before an hour's training, and not after it, that the model cannot be saved.
fn check_destination(out: &Path, data: &Path) -> Result<(), Box<dyn std::error::Error>> {
    if out.is_dir() {
        return Err(WrongCall(format!("--out {}: it is a folder; name a file", out.display())).into());
    }
    if out.canonicalize().is_ok_and(|out| data.canonicalize().is_ok_and(|data| out == data)) {
        return Err(WrongCall(format!("--out {}: the model would replace the corpus", out.display())).into());
    }
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map_err(Error::io(out))?;
    Ok(())
}
