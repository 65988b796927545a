//! `paperlens segment`

use std::path::PathBuf;

use paper_corpus::{Paper, Reader, Section, Segmented};

use super::console::{self, Outcome};
use super::reading::Tally;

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
    let or_none = |text: &str| if text.is_empty() { "(none)" } else { text }.to_owned();
    let mut lines = vec![
        paper.id.clone(),
        format!("  {:<13} {}", Section::Title, or_none(&paper.title)),
        format!("  {:<13} {}", Section::Authors, or_none(&paper.authors.join(", "))),
    ];
    lines.extend(Section::BODY.map(|section| match paper.section(section) {
        [] => format!("  {section:<13} (none)"),
        [_] => format!("  {section:<13} 1 sentence"),
        sentences => format!("  {section:<13} {} sentences", sentences.len()),
    }));
    if !headings.is_empty() {
        lines.push(format!("\n  {:<26} {:>9}  Heading", "Went to", "Sentences"));
    }
    lines.extend(headings.iter().map(|heading| {
        let indent = "  ".repeat(usize::from(heading.level.clamp(1, 6)));
        format!("  {:<26} {:>9}{indent}{}", heading.placement, heading.sentences, heading.text)
    }));
    lines.join("\n") + "\n"
}
