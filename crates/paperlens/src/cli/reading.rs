//! What the commands that read papers say on standard error as they go.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use paper_corpus::{Error, Event, Segmented};

use super::console;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

/// Names each failure and warning, and remembers whether any paper failed.
#[derive(Default)]
pub(super) struct Tally {
    read: usize,
    failed: usize,
    last_progress: Option<Instant>,
}

impl Tally {
    pub fn record(&mut self, found: Result<&Segmented, &Error>) {
        match found {
            Ok(Segmented { paper, warnings, .. }) => {
                self.read += 1;
                warnings.iter().for_each(|warning| console::warn(format_args!("{}: {warning}", paper.id)));
            }
            Err(error) => {
                self.failed += 1;
                console::error(error);
            }
        }
    }

    /// Also says now and then how far the reading is. The total is not known until the end.
    pub fn record_event(&mut self, event: Event) {
        match event {
            Event::Read(segmented) => self.record(Ok(segmented)),
            Event::Failed(error) => self.record(Err(error)),
            _ => {}
        }
        if self.last_progress.get_or_insert_with(Instant::now).elapsed() >= PROGRESS_INTERVAL {
            self.last_progress = None;
            console::note(format_args!("read {} papers", self.read));
        }
    }

    pub fn status(&self) -> ExitCode {
        if self.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
