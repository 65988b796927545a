//! `paperlens cite train` and `paperlens cite run`

use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::scisumm::{self, Sheet};

use super::inputs::{LinkerOptions, warned};
use crate::cli::console::{self, Meter, Outcome, WrongCall};
use crate::cli::options::{DeviceOption, check_destination};
use crate::{Linker, LinkerConfig};

#[derive(clap::Args)]
pub(in crate::cli) struct TrainArguments {
    /// The folder that `data fetch scisumm` wrote, or a clone of the corpus
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceOption,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RunArguments {
    /// The folder that `data fetch scisumm` wrote, or a clone of the corpus
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The folder for the files TOPIC.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    linker: LinkerOptions,
}

pub(super) fn train(TrainArguments { data, out, device }: TrainArguments) -> Outcome {
    let device = device.device.open()?;
    check_destination("--out", &out, [])?;
    let topics = warned(scisumm::read_training(data))?;
    let meter = Meter::new("step");
    let linker = Linker::train(&topics, &LinkerConfig::default(), &device, |progress| {
        meter.update(progress.step, progress.steps, format_args!("(loss {:.3})", progress.loss));
    })?;
    drop(meter);
    linker.save(&out)?;
    let citances: usize = topics.iter().map(|topic| topic.citances.len()).sum();
    let learned = format!("{} topics with {citances} citances", topics.len());
    console::print(format_args!("Saved a linker trained on {learned} to {}.", out.display()))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn run(RunArguments { data, out, linker }: RunArguments) -> Outcome {
    if out.is_file() {
        return Err(WrongCall(format!("--out {}: it is a file; name a folder", out.display())).into());
    }
    let topics = warned(scisumm::read_test(data))?;
    let linker = linker.load()?;
    for topic in &topics {
        Sheet::new(topic, linker.answers(topic)?).write(out.join(format!("{}.csv", topic.reference.id)))?;
    }
    let citances: usize = topics.iter().map(|topic| topic.citances.len()).sum();
    console::print(format_args!(
        "Wrote {} topics with {citances} citances to {}.",
        topics.len(),
        out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
