//! The command line of the examples `table2`, `table3` and `table4`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::console::{self, Outcome, WrongCall};
use super::destination::check_inputs;
use super::log::Log;
use super::reading::{BalanceOption, DecisionOptions};
use super::runs::RunOptions;
use crate::experiment::{Design, Experiment, Table, is_synthetic, synthetic_corpus};

const SYNTHETIC_PAPERS: usize = 800;

/// Trains a table of the MHCNN paper and prints it. Finished runs are kept, so a stopped table continues.
#[derive(Parser)]
struct Arguments {
    /// The labelled papers [default: a generated corpus]
    #[arg(long, value_name = "CORPUS")]
    data: Option<PathBuf>,
    #[command(flatten)]
    decisions: DecisionOptions,
    #[command(flatten)]
    balance: BalanceOption,
    /// Score only the test papers of this year; the models still learn from all
    #[arg(long)]
    year: Option<u16>,
    /// Train and show only these rows
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    rows: Vec<String>,
    #[command(flatten)]
    runs: RunOptions,
}

/// Runs a table with the arguments that the process was called with.
pub fn main(table: Table) -> ExitCode {
    let matches = command(table).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    console::finish(run(table, &arguments))
}

fn command(table: Table) -> clap::Command {
    let names: Vec<_> = Design::new(table).rows.into_iter().map(|row| row.name).collect();
    Arguments::command().after_help(format!("The rows of Table {}: {}", table.number(), names.join(", ")))
}

impl Arguments {
    fn design(&self, table: Table) -> Result<Design, WrongCall> {
        let mut design = Design::new(table);
        let names: Vec<_> = design.rows.iter().map(|row| row.name.as_str()).collect();
        if let Some(unknown) = self.rows.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(WrongCall(format!(
                "--rows: no row `{unknown}`; expected any of {}",
                names.join(", ")
            )));
        }
        design.rows.retain(|row| self.rows.is_empty() || self.rows.contains(&row.name));
        for row in &mut design.rows {
            row.config.train.epochs = self.runs.epochs.unwrap_or(row.config.train.epochs);
        }
        design.rounds = self.runs.rounds.0.clone();
        design.seeds = self.runs.seeds;
        design.check().map_err(|cause| WrongCall(cause.to_string()))?;
        Ok(design)
    }
}

fn run(table: Table, arguments: &Arguments) -> Outcome {
    let runs = &arguments.runs;
    let design = arguments.design(table)?;
    let device = runs.device.device.open()?;
    check_inputs(&Vec::from_iter(&arguments.data))?;
    let mut log = Log::default();
    let corpus = match &arguments.data {
        Some(path) => arguments.decisions.labelled_corpus(path, &earlier_outputs(&runs.out), &mut log)?,
        None => {
            console::note("No --data was given, so the papers are synthetic.");
            synthetic_corpus(SYNTHETIC_PAPERS, 0)?
        }
    };
    let corpus = arguments.balance.apply(corpus)?;
    let year = arguments.year.map_or_else(String::new, |year| format!("-{year}"));
    let _claim = runs.claim(&format!("table{}-{}{year}", table.number(), corpus.name()))?;
    if corpus.has_fixed_split() {
        console::note(format_args!("{} has a fixed split, so there is one round.", corpus.name()));
    }
    let experiment = Experiment::new(&corpus, design, &runs.out)?;
    let experiment = arguments.year.into_iter().try_fold(experiment, Experiment::with_test_year)?;

    let outcome = runs.drive(
        is_synthetic(&corpus),
        &log.warnings(),
        |shard, show| experiment.train(shard, &device, show),
        || experiment.report().and_then(|report| Ok((report.write(&runs.out)?, report))),
    );
    if arguments.data.is_none() {
        console::note_lines(format_args!(
            "\nFor real papers:\n  cargo run --release -- data fetch iclr-abstracts --out data\n  \
             cargo run --release --example table{} -- --data data/iclr-abstracts.jsonl",
            table.number()
        ));
    }
    outcome
}

/// The stored runs and the reports in `out`, which may lie among the papers.
fn earlier_outputs(out: &Path) -> Vec<PathBuf> {
    let names = std::fs::read_dir(out).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let reports = names.filter_map(|name| {
        let stem = name.to_str()?.strip_suffix(".svg").filter(|stem| stem.starts_with("table"))?;
        Some(["svg", "md", "json"].map(|ending| out.join(format!("{stem}.{ending}"))))
    });
    reports.flatten().chain([out.join("runs")]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(words: &[&str]) -> Result<Arguments, clap::Error> {
        Arguments::try_parse_from(["table"].iter().chain(words))
    }

    #[test]
    fn options_shape_the_design() {
        let arguments = parse(&["--rows", "no-title,full", "--epochs", "2", "--seeds", "3"]).unwrap();
        let design = arguments.design(Table::Sections).unwrap();
        let rows: Vec<_> =
            design.rows.iter().map(|row| (row.name.as_str(), row.config.train.epochs)).collect();
        assert_eq!((rows, design.seeds), (vec![("full", 2), ("no-title", 2)], 3));
        assert_eq!(design.rounds, [0, 1, 2, 3, 4]);
    }

    #[test]
    fn a_wrong_call_names_its_cause() {
        for (words, cause) in [
            (["--rows", "svm"], "no row `svm`; expected any of mhcnn, no-attention, no-modules"),
            (["--seeds", "0"], "seeds"),
            (["--epochs", "0"], "epochs"),
        ] {
            let WrongCall(message) = parse(&words).unwrap().design(Table::Ablations).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_failed_run_fails_the_call_and_the_report_is_still_written() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("tiny.jsonl");
        let out = folder.path().join("out");
        synthetic_corpus(100, 0).unwrap().write(&data).unwrap();
        let [data_text, out_text] = [&data, &out].map(|path| path.to_str().unwrap());
        let words = ["--data", data_text, "--out", out_text, "--rows", "random", "--rounds", "1"];
        let call = |more: &[&str]| run(Table::Models, &parse(&[&words, more].concat()).unwrap()).unwrap();
        assert_eq!(call(&["--shard", "1/1"]), ExitCode::SUCCESS);
        assert!(!out.join("table2-tiny.md").exists());

        std::fs::write(out.join("table2-tiny.md"), "# My notes").unwrap();
        let refusal = run(Table::Models, &parse(&words).unwrap()).unwrap_err().to_string();
        assert!(refusal.contains("no earlier report"), "{refusal}");
        assert_eq!(std::fs::read_to_string(out.join("table2-tiny.md")).unwrap(), "# My notes");
        std::fs::remove_file(out.join("table2-tiny.md")).unwrap();
        assert_eq!([call(&[]), call(&[])], [ExitCode::SUCCESS; 2]);

        // A folder in its place keeps the run from being stored.
        let stored = std::fs::read_dir(out.join("runs")).unwrap().next().unwrap().unwrap().path();
        std::fs::remove_file(&stored).and_then(|()| std::fs::create_dir(&stored)).unwrap();
        assert_eq!(call(&[]), ExitCode::FAILURE);
        assert!(std::fs::read_to_string(out.join("table2-tiny.md")).unwrap().contains("1 run missing"));
    }
}
