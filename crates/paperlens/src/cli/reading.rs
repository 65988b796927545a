//! Reading papers and corpora, and saying what became of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use paper_corpus::{Corpus, Decision, Decisions, Event, Found, Place, Reader, Segmented};

use super::console::{self, Failure};
use super::log::Log;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct DecisionOptions {
    /// What a value of the decision column means: accept, reject or none, as in "weak accept=accept". Repeatable
    #[arg(long = "decision", value_name = "VALUE=MEANING", allow_hyphen_values = true, value_parser = parse_meaning)]
    meanings: Vec<(String, Decision)>,
}

fn parse_meaning(text: &str) -> Result<(String, Decision), &'static str> {
    let expected = "expected VALUE=accept, VALUE=reject or VALUE=none";
    let (value, meaning) = text.rsplit_once('=').ok_or(expected)?;
    let meaning = Decisions::default().read(meaning).map_err(|_| expected)?;
    Ok((value.to_owned(), meaning.unwrap_or(Decision::Undecided)))
}

impl DecisionOptions {
    pub fn decisions(&self) -> Decisions {
        self.meanings.iter().fold(Decisions::default(), |all, (value, meaning)| all.with(value, *meaning))
    }

    pub fn reader(&self) -> Reader {
        Reader::default().with_decisions(self.decisions())
    }

    /// The labelled papers at `path`, to train or to score on. `outputs` are no input, should they lie there.
    ///
    /// A paper that cannot be read is an error, since a result on the rest would not be the one asked for.
    pub fn labelled_corpus(
        &self,
        path: &Path,
        outputs: &[PathBuf],
        log: &mut Log,
    ) -> Result<Corpus, Failure> {
        let mut tally = Tally::new(log);
        let corpus = self.reader().passing_by(outputs).read_corpus(path, |event| tally.record(event));
        let reasons = tally.reasons_for_no_label();
        log.sum_up();
        if log.failures() > 0 {
            let count = log.failures();
            return Err(format!(
                "{}: {count} of its papers cannot be read; mend or remove them",
                path.display()
            )
            .into());
        }
        let corpus = corpus?;
        let unlabelled = corpus.papers().iter().filter(|paper| paper.accepted.is_none());
        let ids = Vec::from_iter(unlabelled.map(|paper| paper.id.as_str()));
        if corpus.has_only_scores() {
            log.warn(
                "no paper has a decision, so one whose score is above its year's mean counts as accepted",
            );
            let unscored = corpus.papers().iter().filter(|paper| paper.score.is_none());
            let ids = Vec::from_iter(unscored.map(|paper| paper.id.as_str()));
            if !ids.is_empty() {
                log.warn(format_args!(
                    "papers without a score are left out ({}): {}",
                    ids.len(),
                    some_of(&ids)
                ));
            }
        } else if !ids.is_empty() && ids.len() < corpus.papers().len() {
            log.warn(format_args!(
                "papers without a label are left out ({}{reasons}): {}",
                ids.len(),
                some_of(&ids)
            ));
        }
        Ok(corpus.only_labelled()?)
    }
}

/// Which of the labelled papers to use.
#[derive(clap::Args)]
pub(super) struct BalanceOption {
    /// Use as many accepted as rejected papers of each year, and leave out the rest
    #[arg(long)]
    balance: bool,
}

impl BalanceOption {
    pub fn apply(&self, corpus: Corpus) -> Result<Corpus, Failure> {
        if !self.balance {
            return Ok(corpus);
        }
        let before = corpus.papers().len();
        let balanced = corpus.balanced()?;
        console::note(format_args!("--balance keeps {} of the {before} papers.", balanced.papers().len()));
        Ok(balanced)
    }
}

/// The first few names.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 10;
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(AsRef::as_ref)).join(", ");
    if names.len() > SHOWN { shown + ", …" } else { shown }
}

/// The paper that was found, if any. Anything else is logged.
pub(super) fn paper_in(found: Found, log: &mut Log) -> Option<Segmented> {
    match found {
        Found::Paper(segmented) => return Some(*segmented),
        Found::Failed(error) => log.fail(&error),
        Found::PassedOver(passed) => log.pass_over(&passed),
        _ => {}
    }
    None
}

pub(super) fn log_warnings(id: &str, warnings: &[String], log: &mut Log) {
    warnings.iter().for_each(|warning| log.doubt(Place::file(id), warning));
}

/// A project has dozens of figures and styles, so they get one line, and their reasons only where asked for.
pub(super) fn log_unused_files(read: &Segmented, log: &mut Log) {
    let names = Vec::from_iter(
        read.passed_over
            .iter()
            .filter(|passed| passed.is_ordinary())
            .map(|passed| passed.place.path.file_name().unwrap_or_default().to_string_lossy()),
    );
    if !names.is_empty() {
        let cause = format!("`paperlens segment` says why these files add no text: {}", some_of(&names));
        log.note(Place::file(&read.paper.id), &cause);
    }
}

/// Logs the reading of a corpus, and says now and then how far it is. The total is not known until the end.
pub(super) struct Tally<'a> {
    log: &'a mut Log,
    read: usize,
    set_aside: BTreeMap<Decision, usize>,
    last_progress: Instant,
}

impl<'a> Tally<'a> {
    pub fn new(log: &'a mut Log) -> Self {
        Self { log, read: 0, set_aside: BTreeMap::new(), last_progress: Instant::now() }
    }

    pub fn record(&mut self, event: Event) {
        match event {
            Event::Read(read) => {
                self.read += 1;
                log_warnings(&read.paper.id, &read.warnings, self.log);
                log_unused_files(read, self.log);
                if let Some(decision) = read.decision.filter(|_| read.paper.accepted.is_none()) {
                    *self.set_aside.entry(decision).or_default() += 1;
                }
            }
            Event::Failed(error) => self.log.fail(error),
            Event::PassedOver(passed) => self.log.pass_over(passed),
            _ => {}
        }
        if self.last_progress.elapsed() >= PROGRESS_INTERVAL {
            self.last_progress = Instant::now();
            console::note(format_args!("read {} papers", self.read));
        }
    }

    /// As in ", of them 2 withdrawn, 1 workshop"; empty if no paper says why it has no label.
    pub fn reasons_for_no_label(&self) -> String {
        let counts = self.set_aside.iter().map(|(decision, count)| format!("{count} {}", decision.name()));
        let counts = Vec::from_iter(counts).join(", ");
        if counts.is_empty() { counts } else { format!(", of them {counts}") }
    }
}
