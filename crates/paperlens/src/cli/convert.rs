//! `paperlens data convert`

use std::path::PathBuf;

use paper_corpus::{Conversion, Labels, Place};

use super::console::{self, Outcome};
use super::destination::{check_file, check_inputs, output_path};
use super::log::Log;
use super::reading::{DecisionOptions, Tally, some_of};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers, folders or archives of papers, tables, or OpenReview, PeerRead or AAPR data; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Decisions, scores or both, by paper id or title, as CSV, TSV or JSON
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    decisions: DecisionOptions,
    /// The JSON Lines corpus to write, in gzip if its name ends in .gz; - is standard output
    #[arg(long, value_name = "CORPUS", value_parser = output_path())]
    out: PathBuf,
    /// Print the summary as JSON, with every unmatched id
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { paths, labels, decisions, out, json }: Arguments) -> Outcome {
    check_inputs(&Vec::from_iter(paths.iter().chain(&labels)))?;
    check_file("--out", &out)?;
    let mut log = Log::default();
    let mut reader = decisions.reader();
    let labels = labels.map(|path| Labels::read_with(path, &decisions.decisions())).transpose()?;
    if let Some(labels) = &labels {
        labels.warnings().iter().for_each(|warning| log.doubt(Place::file("--labels"), warning));
        // The papers' own decisions matter only where the file has none.
        reader = reader.with_lenient_labels();
    }
    let mut tally = Tally::new(&mut log);
    let done = reader.convert(&paths, labels.as_ref(), &out, |event| tally.record(event))?;
    let reasons = tally.reasons_for_no_label();
    log.sum_up();

    let Conversion { papers, accepted, rejected, scored, failed, passed_over, .. } = done;
    let unlabelled = done.papers_without_label.len();
    let lists = [
        ("papers without a label", &done.papers_without_label, labels.is_some() || unlabelled < papers),
        ("labels without a paper", &done.labels_without_paper, true),
        ("papers of the replaced corpus that this one lacks", &done.papers_no_longer_there, true),
    ];
    for (what, names, _) in lists.into_iter().filter(|&(_, names, is_odd)| is_odd && !names.is_empty()) {
        log.warn(format_args!("{what} ({}): {}", names.len(), some_of(names)));
    }
    if json {
        console::print_json_with(&done, &log.warnings())?;
    } else {
        let scores = if scored > 0 { format!("{scored} with a score; ") } else { String::new() };
        let noun = if papers == 1 { "paper" } else { "papers" };
        console::print(format_args!(
            "Wrote {papers} {noun} to {}: {accepted} accepted, {rejected} rejected, {unlabelled} unlabelled{reasons}; \
             {scores}{} left out",
            out.display(),
            failed + passed_over
        ))?;
    }
    Ok(log.status())
}
