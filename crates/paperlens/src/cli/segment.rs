//! `paperlens segment`

use std::path::PathBuf;

use paper_corpus::{Paper, PassedOver, Section, Segmented, terminal_text};

use super::console::{self, Outcome};
use super::destination::check_inputs;
use super::log::Log;
use super::reading::{DecisionOptions, log_warnings, paper_in};
use crate::table::Grid;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Papers (files, archives or LaTeX folders) or corpus files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print each paper as a corpus line, with its warnings
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    decisions: DecisionOptions,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    paper: &'a Paper,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    passed_over: &'a [PassedOver],
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    check_inputs(&Vec::from_iter(&arguments.paths))?;
    let reader = arguments.decisions.reader();
    let reader = if arguments.json { reader.with_lenient_labels() } else { reader.without_labels() };
    let mut log = Log::default();
    let mut shown = 0;
    for found in reader.account(&arguments.paths) {
        let Some(segmented) = paper_in(found, &mut log) else { continue };
        let Segmented { paper, warnings, passed_over, .. } = &segmented;
        log_warnings(&paper.id, warnings, &mut log);
        shown += 1;
        if arguments.json {
            console::print_json(&Line { paper, warnings, passed_over })?;
        } else {
            console::print_lines(describe(&segmented))?;
        }
    }
    if shown == 0 && log.failures() == 0 {
        return Err("no paper was found".into());
    }
    Ok(log.status())
}

fn describe(Segmented { paper, headings, passed_over, .. }: &Segmented) -> String {
    let content = |section| match (section, paper.section(section)) {
        (_, []) => "(none)".to_owned(),
        (Section::Title | Section::Authors, items) => items.join(", "),
        (_, [_]) => "1 sentence".to_owned(),
        (_, sentences) => format!("{} sentences", sentences.len()),
    };
    let sections = Section::ALL.map(|section| vec![format!("  {section}"), content(section)]);
    let mut text = format!("{}\n{}\n", terminal_text(&paper.id), Grid::new(&[], sections).with_figures(1..1));
    if !headings.is_empty() {
        let lines = headings.iter().map(|heading| {
            let indent = "  ".repeat(usize::from(heading.level.clamp(1, 6)) - 1);
            vec![format!("  {}", heading.placement), heading.sentences.to_string(), indent + &heading.text]
        });
        text +=
            &format!("\n{}\n", Grid::new(&["  Went to", "Sentences", "Heading"], lines).with_figures(1..2));
    }
    if !passed_over.is_empty() {
        text += "\n  Not read\n";
        for PassedOver { place, reason, .. } in passed_over {
            text += &(terminal_text(&format!("  {place}: {reason}")) + "\n");
        }
    }
    text
}
