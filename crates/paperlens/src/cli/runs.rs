//! The options and the output that all the experiments' examples share.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use paper_corpus::{Claim, ROUNDS};
use serde::Serialize;
use serde_json::json;

use super::console::{self, Failure, Meter, Outcome};
use super::destination::check_folder;
use super::options::DeviceOption;
use crate::experiment::{Event, Shard, Tally};

#[derive(clap::Args)]
pub(super) struct RunOptions {
    /// How many rounds of cross-validation (1 to 5), or which: `0,2` is rounds 0 and 2, and `3,` is round 3
    #[arg(long, value_name = "N|R,R", default_value = "5", value_parser = parse_rounds)]
    pub rounds: Rounds,
    /// How many seeds in each round
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seeds: u64,
    /// The folder for runs and reports
    #[arg(long, value_name = "DIR", default_value = "target/tables")]
    pub out: PathBuf,
    /// Train only share I of N, with I from 1 to N. A later call without this option merges and reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Passes of each neural model over the training papers [default: its preset's]
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub device: DeviceOption,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Rounds(pub Vec<usize>);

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

impl RunOptions {
    /// Takes the report called `name` for this run. Other reports and other shards share the folder.
    pub fn claim(&self, name: &str) -> Result<Claim, Failure> {
        check_folder("--out", &self.out)?;
        let share = self.shard.map_or(String::new(), |shard| format!(", shard {shard}"));
        Ok(Claim::of(self.out.join(format!("{name}{share}")))?)
    }

    /// Trains with a meter. Then a shard prints its tally, and a whole call the report that `write` made.
    pub fn drive<Report: Display + Serialize>(
        &self,
        synthetic: bool,
        warnings: &[String],
        train: impl FnOnce(Shard, &mut dyn FnMut(Event)) -> crate::Result<Tally>,
        write: impl FnOnce() -> crate::Result<(Vec<PathBuf>, Report)>,
    ) -> Outcome {
        let meter = Meter::new("work done");
        let tally = train(self.shard.unwrap_or(Shard::WHOLE), &mut |event| show(&meter, event))?;
        drop(meter);

        let printed = match self.shard {
            Some(shard) => print_share(shard, tally, synthetic, self.json.then_some(warnings)),
            None => {
                console::note(format_args!("Runs: {}.", summary(tally)));
                let (paths, report) = write()?;
                paths.iter().for_each(|path| console::note(format_args!("Wrote {}", path.display())));
                if self.json {
                    console::print_json_with(&report, warnings)
                } else {
                    console::print_lines(&report)
                }
            }
        };
        // A closed pipe counts as success, and must not hide a failed run.
        if tally.failed > 0 {
            return Ok(ExitCode::FAILURE);
        }
        printed?;
        Ok(ExitCode::SUCCESS)
    }
}

fn summary(Tally { trained, reused, failed, .. }: Tally) -> String {
    format!("{trained} trained, {reused} already stored, {failed} failed")
}

/// With `json_warnings`, it prints JSON.
fn print_share(
    shard: Shard,
    tally: Tally,
    synthetic: bool,
    json_warnings: Option<&[String]>,
) -> io::Result<()> {
    if let Some(warnings) = json_warnings {
        return console::print_json(
            &json!({ "shard": shard.to_string(), "synthetic": synthetic, "runs": tally, "warnings": warnings }),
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

pub(super) fn show(meter: &Meter, event: Event) {
    match event {
        Event::Damaged(error) => meter.note(format_args!("warning: {error}; training it again")),
        Event::Working { run, done } => meter.update((100.0 * done) as usize, 100, format_args!("({run})")),
        Event::Finished { run, seconds, validation, left } => {
            let score =
                validation.map_or("done".into(), |scores| format!("validation AUC {:.3}", scores.auc.value));
            meter.note(format_args!("{run}: {score} in {seconds:.1} s; {left} to go"));
        }
        Event::Failed { run, error } => meter.note(format_args!("error: {run}: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_are_a_count_or_a_list() {
        for (text, rounds) in [("1", &[0][..]), ("3", &[0, 1, 2]), ("0,2", &[0, 2]), ("3,", &[3])] {
            assert_eq!(parse_rounds(text).unwrap().0, rounds);
        }
        for text in ["0", "6", "0,5", ",", "", "1,,2", "all"] {
            assert!(parse_rounds(text).unwrap_err().contains("a count from 1 to 5"), "{text}");
        }
    }
}
