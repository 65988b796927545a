//! The two output streams and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use paper_corpus::{terminal_json, terminal_text};
use serde::Serialize;

/// Whether standard output carries a file, so that nothing else may go there.
static RESERVED: AtomicBool = AtomicBool::new(false);

pub(super) type Failure = Box<dyn std::error::Error>;

/// How a command ended. `Ok(ExitCode::FAILURE)` means that it has already named what failed.
pub(super) type Outcome = Result<ExitCode, Failure>;

/// A call that cannot be right whatever the files hold. It exits with status 2, as clap's do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct WrongCall(pub String);

pub(super) fn finish(outcome: Outcome) -> ExitCode {
    outcome.unwrap_or_else(|failure| {
        // `paperlens … | head` closes the pipe on purpose.
        if is_closed_pipe(&failure) {
            return ExitCode::SUCCESS;
        }
        error(&failure);
        ExitCode::from(if failure.is::<WrongCall>() { 2 } else { 1 })
    })
}

fn is_closed_pipe(failure: &Failure) -> bool {
    let of_file = match failure.downcast_ref() {
        Some(crate::Error::Corpus(inner)) => Some(inner),
        _ => failure.downcast_ref(),
    };
    let cause = match of_file {
        Some(paper_corpus::Error::Io { place, cause }) if paper_text::is_standard_stream(&place.path) => {
            Some(cause)
        }
        _ => failure.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// From now on, results go to standard error.
pub(super) fn reserve_standard_output() {
    RESERVED.store(true, Ordering::Relaxed);
}

/// Unlike with `println!`, a closed pipe is no panic.
fn write_result(line: &str) -> io::Result<()> {
    if RESERVED.load(Ordering::Relaxed) {
        writeln!(io::stderr(), "{line}")
    } else {
        writeln!(io::stdout(), "{line}")
    }
}

/// Prints one line of a result for a person, whatever the text in it holds.
pub(super) fn print(line: impl Display) -> io::Result<()> {
    write_result(&printable(line))
}

/// Prints a table or a report, which must itself keep a user's text to one line.
pub(super) fn print_lines(text: impl Display) -> io::Result<()> {
    text.to_string().split('\n').try_for_each(print)
}

/// Prints a result as one line of JSON.
pub(super) fn print_json(value: &impl Serialize) -> io::Result<()> {
    write_result(&terminal_json(&serde_json::to_string(value)?))
}

/// [`print_json`] of an object, with the key `warnings` added.
pub(super) fn print_json_with<T: Serialize>(result: &T, warnings: &[String]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Warned<'a, T> {
        #[serde(flatten)]
        result: &'a T,
        warnings: &'a [String],
    }
    print_json(&Warned { result, warnings })
}

/// Prints one line to standard error.
pub(super) fn note(line: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Prints lines of our own to standard error.
pub(super) fn note_lines(text: impl Display) {
    text.to_string().split('\n').for_each(note);
}

pub(super) fn warn(line: impl Display) {
    note(format_args!("warning: {line}"));
}

pub(super) fn error(line: impl Display) {
    note(format_args!("error: {line}"));
}

/// A paper's text must not steer the terminal.
fn printable(text: impl Display) -> String {
    terminal_text(&text.to_string())
}

/// Progress with the time left: a bar on a terminal, and a line every few seconds elsewhere.
pub(super) struct Meter {
    label: String,
    bar: Option<ProgressBar>,
    started: Instant,
    done_before: usize,
    last_line: Mutex<Instant>,
}

impl Meter {
    const LINE_INTERVAL: Duration = Duration::from_secs(5);

    pub fn new(label: impl Display) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{bar:30} {wide_msg}");
            ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        let started = Instant::now();
        Self { label: printable(label), bar, started, done_before: 0, last_line: Mutex::new(started) }
    }

    /// For work that an earlier process began, whose part says nothing of the speed.
    pub fn after(mut self, done: usize) -> Self {
        self.done_before = done;
        self
    }

    pub fn update(&self, done: usize, total: usize, detail: impl Display) {
        let share_left =
            total.saturating_sub(done) as f64 / done.saturating_sub(self.done_before).max(1) as f64;
        let left = HumanDuration(self.started.elapsed().mul_f64(share_left));
        let line = format!("{} {done}/{total}, {left} left {detail}", self.label);
        if let Some(bar) = &self.bar {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(printable(line));
        } else if let Ok(mut last) = self.last_line.lock()
            && last.elapsed() >= Self::LINE_INTERVAL
        {
            *last = Instant::now();
            note(line.trim_end());
        }
    }

    /// Prints a line that stays, above the bar.
    pub fn note(&self, line: impl Display) {
        match &self.bar {
            Some(bar) => bar.suspend(|| note(line)),
            None => note(line),
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
