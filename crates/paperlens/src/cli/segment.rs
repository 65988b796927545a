//! `paperlens segment`

use std::path::PathBuf;

use paper_corpus::{Paper, Reader, Section, Segmented};

use super::console::{self, Outcome};
use super::reading::Tally;
use crate::table::Grid;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers (files, archives or LaTeX folders) or corpus files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print each paper as a corpus line, with its warnings
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    paper: &'a Paper,
    warnings: &'a [String],
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mut tally = Tally::default();
    for found in Reader::default().read_all(&arguments.paths) {
        tally.record(found.as_ref());
        match found {
            Ok(Segmented { paper, warnings, .. }) if arguments.json => {
                console::print_json(&Line { paper: &paper, warnings: &warnings })?;
            }
            Ok(segmented) => console::print(describe(&segmented))?,
            Err(_) => {}
        }
    }
    Ok(tally.status())
}

fn describe(Segmented { paper, headings, .. }: &Segmented) -> String {
    let content = |section| match (section, paper.section(section)) {
        (_, []) => "(none)".to_owned(),
        (Section::Title | Section::Authors, items) => items.join(", "),
        (_, [_]) => "1 sentence".to_owned(),
        (_, sentences) => format!("{} sentences", sentences.len()),
    };
    let sections = Section::ALL.map(|section| vec![format!("  {section}"), content(section)]);
    let mut text = format!("{}\n{}\n", paper.id, Grid::new(&[], sections).with_figures(1..1));
    if !headings.is_empty() {
        let lines = headings.iter().map(|heading| {
            let indent = "  ".repeat(usize::from(heading.level.clamp(1, 6)) - 1);
            vec![format!("  {}", heading.placement), heading.sentences.to_string(), indent + &heading.text]
        });
        text +=
            &format!("\n{}\n", Grid::new(&["  Went to", "Sentences", "Heading"], lines).with_figures(1..2));
    }
    text
}
