//! `paperlens data check`

use std::path::PathBuf;

use paper_corpus::{ModelLimits, Reader};

use super::console::{self, Outcome};
use super::reading::Tally;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The corpus, in any format that `data convert` reads
    corpus: PathBuf,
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
    let mut tally = Tally::default();
    let check =
        Reader::default().read_corpus(&arguments.corpus, |event| tally.record_event(event))?.check(limits);
    if arguments.json { console::print_json(&check) } else { console::print(&check) }?;
    Ok(tally.status())
}
