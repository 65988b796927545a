//! `paperlens data check`

use std::path::PathBuf;

use paper_corpus::ModelLimits;

use super::console::{self, Outcome};
use super::destination::check_inputs;
use super::log::Log;
use super::reading::{DecisionOptions, Tally};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The corpus, in any format that `data convert` reads
    corpus: PathBuf,
    #[command(flatten)]
    decisions: DecisionOptions,
    /// Words that the model reads of a sentence
    #[arg(long, value_name = "N", default_value_t = ModelLimits::default().words)]
    max_words: usize,
    /// Sentences that the model reads of a section
    #[arg(long, value_name = "N", default_value_t = ModelLimits::default().sentences)]
    max_sentences: usize,
    /// Authors that the model reads of a paper
    #[arg(long, value_name = "N", default_value_t = ModelLimits::default().authors)]
    max_authors: usize,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mut limits = ModelLimits::default();
    limits.words = arguments.max_words;
    limits.sentences = arguments.max_sentences;
    limits.authors = arguments.max_authors;
    check_inputs(&[&arguments.corpus])?;
    let mut log = Log::default();
    let mut tally = Tally::new(&mut log);
    let check = arguments
        .decisions
        .reader()
        .read_corpus(&arguments.corpus, |event| tally.record(event))?
        .check(limits);
    let reasons = tally.reasons_for_no_label();
    if !reasons.is_empty() {
        log.warn(format_args!("papers without a label: {}{reasons}", check.unlabelled));
    }
    let warnings = log.warnings();
    if arguments.json { console::print_json_with(&check, &warnings) } else { console::print_lines(&check) }?;
    Ok(log.status())
}
