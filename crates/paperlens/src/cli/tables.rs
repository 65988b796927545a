//! What the examples `table2`, `table3` and `table4` share.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use paper_corpus::ROUNDS;
use serde_json::json;

use super::console::{self, Meter, Outcome, WrongCall};
use super::options::DeviceOption;
use crate::Corpus;
use crate::experiment::{Design, Event, Experiment, Shard, Table, Tally, is_synthetic, synthetic_corpus};

const SYNTHETIC_PAPERS: usize = 800;

/// Trains a table of the MHCNN paper and prints it. Finished runs are kept, so a stopped table continues.
#[derive(Parser)]
struct Arguments {
    /// The labelled papers [default: a generated corpus]
    #[arg(long, value_name = "CORPUS")]
    data: Option<PathBuf>,
    /// How many rounds of cross-validation (1 to 5), or which: `0,2` is rounds 0 and 2, and `3,` is round 3
    #[arg(long, value_name = "N|R,R", default_value = "5", value_parser = parse_rounds)]
    rounds: Rounds,
    /// How many seeds in each round
    #[arg(long, value_name = "N", default_value_t = 1)]
    seeds: u64,
    /// The folder for runs and reports
    #[arg(long, value_name = "DIR", default_value = "target/tables")]
    out: PathBuf,
    /// Train only share I of N, with I from 1 to N. A later call without this option merges and reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Passes of each neural model over the training papers [default: its preset's]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Train and show only these rows
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    rows: Vec<String>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceOption,
}

#[derive(Debug, Clone, PartialEq)]
struct Rounds(Vec<usize>);

fn parse_rounds(text: &str) -> Result<Rounds, String> {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    let rounds = if text.contains(',') {
        text.split_terminator(',').map(|round| number(round).filter(|&round| round < ROUNDS)).collect()
    } else {
        number(text).filter(|count| (1..=ROUNDS).contains(count)).map(|count| (0..count).collect())
    };
    rounds.map(Rounds).ok_or_else(|| {
        let last = ROUNDS - 1;
        format!("expected a count from 1 to {ROUNDS}, or rounds from 0 to {last} with a comma, such as `0,2` or `0,`")
    })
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
            row.config.train.epochs = self.epochs.unwrap_or(row.config.train.epochs);
        }
        (design.rounds, design.seeds) = (self.rounds.0.clone(), self.seeds);
        design.check().map_err(|cause| WrongCall(cause.to_string()))?;
        Ok(design)
    }
}

fn run(table: Table, arguments: &Arguments) -> Outcome {
    let (design, device) = (arguments.design(table)?, arguments.device.device.open()?);
    let corpus = match &arguments.data {
        Some(path) => Corpus::read(path)?,
        None => {
            console::note("No --data was given, so the papers are synthetic.");
            synthetic_corpus(SYNTHETIC_PAPERS, 0)?
        }
    };
    if corpus.has_fixed_split() {
        console::note(format_args!("{} has a fixed split, so there is one round.", corpus.name()));
    }
    let experiment = Experiment::new(&corpus, design, &arguments.out)?;

    let meter = Meter::new("work done");
    let tally =
        experiment.train(arguments.shard.unwrap_or(Shard::WHOLE), &device, |event| show(&meter, event))?;
    drop(meter);

    let printed = match arguments.shard {
        Some(shard) => print_share(shard, tally, is_synthetic(&corpus), arguments.json),
        None => {
            console::note(format_args!("Runs: {}.", summary(tally)));
            let report = experiment.report()?;
            for path in report.write(&arguments.out)? {
                console::note(format_args!("Wrote {}", path.display()));
            }
            if arguments.json { console::print_json(&report) } else { console::print(&report) }
        }
    };
    if arguments.data.is_none() {
        console::note(format_args!(
            "\nFor real papers:\n  cargo run --release -p paperlens -- data fetch iclr-abstracts --out data\n  \
             cargo run --release --example table{} -- --data data/iclr-abstracts.jsonl",
            table.number()
        ));
    }
    // A closed pipe counts as success, and must not hide a failed run.
    if tally.failed > 0 {
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn summary(Tally { trained, reused, failed, .. }: Tally) -> String {
    format!("{trained} trained, {reused} already stored, {failed} failed")
}

fn print_share(shard: Shard, tally: Tally, synthetic: bool, json: bool) -> io::Result<()> {
    if json {
        return console::print_json(
            &json!({ "shard": shard.to_string(), "synthetic": synthetic, "runs": tally }),
        );
    }
    let on = if synthetic { " on synthetic data" } else { "" };
    console::print(format_args!("Runs of shard {shard}{on}: {}.", summary(tally)))?;
    match tally.missing {
        0 => console::print("The table lacks no run. Call again without --shard for the report."),
        missing => console::print(format_args!(
            "The table still lacks {missing}. When every shard is done, call again without --shard for the report."
        )),
    }
}

fn show(meter: &Meter, event: Event) {
    match event {
        Event::Damaged(error) => meter.note(format_args!("warning: {error}; training it again")),
        Event::Working { run, done } => meter.update((100.0 * done) as usize, 100, format_args!("({run})")),
        Event::Finished { run, seconds, validation, left } => meter.note(format_args!(
            "{run}: validation AUC {:.3} in {seconds:.1} s; {left} to go",
            validation.auc.value
        )),
        Event::Failed { run, error } => meter.note(format_args!("error: {run}: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(words: &[&str]) -> Result<Arguments, clap::Error> {
        Arguments::try_parse_from(["table"].iter().chain(words))
    }

    #[test]
    fn rounds_are_a_count_or_a_list() {
        assert_eq!(parse(&[]).unwrap().rounds.0, [0, 1, 2, 3, 4]);
        for (text, rounds) in [("1", &[0][..]), ("3", &[0, 1, 2]), ("0,2", &[0, 2]), ("3,", &[3])] {
            assert_eq!(parse_rounds(text).unwrap().0, rounds);
        }
        for text in ["0", "6", "0,5", ",", "", "1,,2", "all"] {
            assert!(parse_rounds(text).unwrap_err().contains("a count from 1 to 5"), "{text}");
        }
    }

    #[test]
    fn options_shape_the_design() {
        let arguments = parse(&["--rows", "no-title,full", "--epochs", "2", "--seeds", "3"]).unwrap();
        let design = arguments.design(Table::Sections).unwrap();
        let rows: Vec<_> =
            design.rows.iter().map(|row| (row.name.as_str(), row.config.train.epochs)).collect();
        assert_eq!((rows, design.seeds), (vec![("full", 2), ("no-title", 2)], 3));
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
        let (data, out) = (folder.path().join("tiny.jsonl"), folder.path().join("out"));
        synthetic_corpus(100, 0).unwrap().write(&data).unwrap();
        let [data_text, out_text] = [&data, &out].map(|path| path.to_str().unwrap());
        let call = |more: &[&str]| {
            let words = ["--data", data_text, "--out", out_text, "--rows", "random", "--rounds", "1"];
            run(Table::Models, &parse(&[&words, more].concat()).unwrap()).unwrap()
        };
        assert_eq!(call(&["--shard", "1/1"]), ExitCode::SUCCESS);
        assert!(!out.join("table2-tiny.md").exists());

        // A folder in its place keeps the run from being stored.
        let stored = std::fs::read_dir(out.join("runs")).unwrap().next().unwrap().unwrap().path();
        std::fs::remove_file(&stored).and_then(|()| std::fs::create_dir(&stored)).unwrap();
        assert_eq!(call(&[]), ExitCode::FAILURE);
        assert!(std::fs::read_to_string(out.join("table2-tiny.md")).unwrap().contains("1 run missing"));
    }
}
