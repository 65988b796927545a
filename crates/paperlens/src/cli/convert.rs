//! `paperlens data convert`

use std::path::PathBuf;

use paper_corpus::{Conversion, Labels, Reader};

use super::console::{self, Outcome};
use super::reading::Tally;

const NAMES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers, folders of papers, tables, or PeerRead or AAPR data
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Decisions by paper id or title, as CSV, TSV or JSON
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// The JSON Lines corpus to write
    #[arg(long, value_name = "CORPUS")]
    out: PathBuf,
    /// Print the summary as JSON, with every unmatched id
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { paths, labels, out, json }: Arguments) -> Outcome {
    let labels = labels.map(Labels::read).transpose()?;
    let mut tally = Tally::default();
    let done = Reader::default().convert(&paths, labels.as_ref(), &out, |event| tally.record_event(event))?;
    warn_of("papers without a label", &done.papers_without_label);
    warn_of("labels without a paper", &done.labels_without_paper);
    if json {
        console::print_json(&done)?;
    } else {
        let Conversion { papers, accepted, rejected, failed, .. } = done;
        let out = out.display();
        let unlabelled = done.papers_without_label.len();
        let noun = if papers == 1 { "paper" } else { "papers" };
        console::print(format_args!(
            "Wrote {papers} {noun} to {out}: {accepted} accepted, {rejected} rejected, {unlabelled} unlabelled; \
             {failed} left out"
        ))?;
    }
    Ok(tally.status())
}

fn warn_of(what: &str, names: &[String]) {
    if !names.is_empty() {
        let more = if names.len() > NAMES_SHOWN { ", … (--json lists all)" } else { "" };
        let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
        console::warn(format_args!("{what} ({}): {shown}{more}", names.len()));
    }
}
