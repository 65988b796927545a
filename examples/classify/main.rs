//! Learns a class or a number from the text columns of a CSV file, and reports on test rows.
//!
//! `cargo run --release --example classify -- --train train.csv --test test.csv --label label`
//!
//! With no arguments it runs on generated data. `docs/your-own-data.md` is the guide.

mod baselines;
mod data;
mod generated;
mod report;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use mhcnn::{DeviceChoice, Hierarchy, HierarchyConfig, TrainConfig, Trainer};

use data::Data;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Learns a class or a number from text. Every column but the label's and `id` is a field of text.
#[derive(Parser)]
struct Options {
    /// The rows to learn from.
    #[arg(long, value_name = "FILE", requires_all = ["test", "label"])]
    train: Option<PathBuf>,
    /// The rows that choose when to stop. By default, a tenth of the training rows.
    #[arg(long, value_name = "FILE", requires = "train")]
    validation: Option<PathBuf>,
    /// The rows to report on.
    #[arg(long, value_name = "FILE", requires = "train")]
    test: Option<PathBuf>,
    /// The column to predict.
    #[arg(long, value_name = "COLUMN", requires = "train")]
    label: Option<String>,
    /// The label is a number, not a class.
    #[arg(long)]
    numeric: bool,
    /// Decides the first weights, the order of the rows and the dropout.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// auto, cpu, ndarray or wgpu.
    #[arg(long, default_value_t)]
    device: DeviceChoice,
    /// Keeps the model, for `Hierarchy::load`. It must be a new file.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Prints the results as one line of JSON.
    #[arg(long)]
    json: bool,
}

fn run(options: &Options) -> Result<()> {
    if let Some(path) = options.out.as_ref().filter(|path| path.exists()) {
        return Err(format!("{}: it exists already; give `--out` a new file", path.display()).into());
    }
    let data = match (&options.train, &options.test, &options.label) {
        (Some(train), Some(test), Some(label)) => {
            Data::read(train, options.validation.as_deref(), test, label, options.numeric)?
        }
        _ => generated::data(options.numeric),
    };
    let train = data.examples(&data.train);
    let validation = data.examples(&data.validation);
    let test = data.examples(&data.test);

    let config = HierarchyConfig::new(data.fields());
    let model = Hierarchy::new(&config, &train, options.seed, &options.device.open()?)?;
    let trainer = Trainer::new(&TrainConfig::for_examples(train.len())).with_seed(options.seed);
    let (model, history) = model.fit(&train, &validation, trainer.with_progress(report::progress))?;
    if let Some(path) = &options.out {
        model.save(path)?;
    }
    let quality = model.evaluate(&test)?;

    let baselines = baselines::of(&data)?;
    report::print(&data, &history, &quality, &baselines, options.json);
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
