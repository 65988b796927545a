//! `paperlens cite train` and `paperlens cite run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use paper_corpus::Claim;
use paper_corpus::scisumm::{self, Sheet};

use super::linker_options::LinkerOptions;
use super::training_options::TrainingOptions;
use crate::Linker;
use crate::cli::console::{self, Meter, Outcome};
use crate::cli::destination::{Kind, check_folder, claim, output_path, refusal};
use crate::cli::log::Log;

#[derive(clap::Args)]
pub(in crate::cli) struct TrainArguments {
    /// The model file to write; - is standard output
    #[arg(long, value_name = "FILE", value_parser = output_path())]
    out: PathBuf,
    #[command(flatten)]
    training: TrainingOptions,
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

pub(super) fn train(TrainArguments { out, training }: TrainArguments) -> Outcome {
    let claim = claim("--out", &out, Kind::Linker, &[])?;
    let device = training.device.device.open()?;
    let corpora = training.read(&mut Log::default())?;
    let data = training.data(&corpora, &device)?;
    let mut meter = None;
    let linker = Linker::train_on(&data, &training.config(), &device, |progress| {
        let meter = meter.get_or_insert_with(|| Meter::new("step"));
        meter.update(progress.step, progress.steps, format_args!("(loss {:.3})", progress.loss));
    })?;
    drop(meter);
    claim.confirm()?;
    linker.save(&out)?;
    let topics = Vec::from_iter(corpora.iter().flatten());
    let citances: usize = topics.iter().map(|topic| topic.citances.len()).sum();
    let learned = format!("{} topics with {citances} citances", topics.len());
    console::print(format_args!("Saved a linker trained on {learned} to {}.", out.display()))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn run(RunArguments { data, out, linker }: RunArguments) -> Outcome {
    check_folder("--out", &out)?;
    if is_read_by_the_task(&out) {
        return Err(refusal(
            "--out",
            &out,
            "the files there are read as annotations or as gold; name another folder",
        )
        .into());
    }
    let _claim = Claim::of(&out)?;
    let topics = Log::default().repaired(scisumm::read_test(&data))?;
    let files = Vec::from_iter(topics.iter().map(|topic| out.join(format!("{}.csv", topic.reference.id))));
    if let Some(other) = files.iter().find(|file| file.is_file() && !is_submission(file)) {
        let cause = "that would replace a file that is not from `paperlens cite run`; name another folder, or delete it first";
        return Err(refusal("--out", other, cause).into());
    }
    let linker = linker.load_for(&data)?;
    for (topic, file) in topics.iter().zip(files) {
        Sheet::new(topic, linker.answers(topic)?).write(file)?;
    }
    let citances: usize = topics.iter().map(|topic| topic.citances.len()).sum();
    console::print(format_args!(
        "Wrote {} topics with {citances} citances to {}.",
        topics.len(),
        out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// Whether `folder` holds a topic's citances or the gold files, among which a submission would be taken for one.
fn is_read_by_the_task(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let is_annotation = folder.ends_with("annotation") && folder.with_file_name("Reference_XML").is_dir();
    is_annotation
        || ["Test-Set-2018-Gold", "Test-Set-2018-Gold/Task1", "test-gold"]
            .iter()
            .any(|gold| folder.ends_with(gold))
}

/// Whether the file is empty or as [`Sheet::write`] leaves it: every row is answered, and has 0 for the two offsets
/// that annotators give.
fn is_submission(file: &Path) -> bool {
    let Ok(mut table) = csv::Reader::from_path(file) else { return false };
    let has_header = table
        .headers()
        .is_ok_and(|names| names.is_empty() || (names.len() == 11 && &names[0] == "Citance Number"));
    let is_ours = |row: csv::StringRecord| &row[3] == "0" && &row[5] == "0" && row[8].starts_with('[');
    has_header && table.records().all(|row| row.is_ok_and(is_ours))
}
