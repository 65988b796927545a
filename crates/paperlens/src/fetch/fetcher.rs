//! Gathers a data set's source files, several at a time, and builds it.

use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use paper_corpus::{Claim, write_atomically};
use rayon::prelude::*;

use super::archive::Wanted;
use super::catalogue::{DATA_SETS, DataSet, Fetched};
use super::error::FetchError;
use super::origin::Origin;
use super::pin::{Pin, parse_pins};
use super::settings::{AT_ONCE, Fetcher};

/// How many source files are in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Files checked and kept so far.
    pub done: usize,
    /// Files in the data set.
    pub total: usize,
}

impl Fetcher {
    /// Writes a corpus of papers to `out/NAME.jsonl`, and any other data set to the folder `out/NAME`. Source
    /// files are kept under `out/sources`.
    ///
    /// Every source file is checked against its pinned SHA-256. One that is already there is not fetched again.
    /// A file of your own that stands in the data set's place is an error, and stays.
    ///
    /// # Errors
    /// See [`FetchError`].
    pub fn fetch(
        &self,
        name: &str,
        out: impl AsRef<Path>,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Fetched, FetchError> {
        let set = DATA_SETS
            .iter()
            .find(|set| set.name == name)
            .ok_or_else(|| FetchError::UnknownName(name.into()))?;
        self.fetch_set(set, out.as_ref(), progress)
    }

    pub(super) fn fetch_set(
        &self,
        set: &DataSet,
        out: &Path,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Fetched, FetchError> {
        let _claim = Claim::of(out.join(set.name))?;
        let pins = parse_pins(set.pins);
        let sources = out.join("sources");
        let missing: Vec<&Pin> = pins.par_iter().filter(|pin| pin.read(&sources).is_err()).collect();
        let kept_files = pins.len() - missing.len();
        let mut store = Store {
            sources: &sources,
            at: Progress { done: kept_files, total: pins.len() },
            report: progress,
        };
        if kept_files > 0 {
            (store.report)(store.at);
        }
        if !missing.is_empty() {
            let origin = Origin::open(self)?;
            from_archives(&origin, &missing, &mut store)?;
            let left = missing.iter().copied().filter(|pin| pin.read(&sources).is_err());
            one_by_one(&origin, left.collect(), store)?;
        }
        Ok(Fetched { new_files: missing.len(), kept_files, ..(set.build)(&sources, &out.join(set.name))? })
    }
}

/// Keeps checked files, and counts them.
struct Store<'a, F> {
    sources: &'a Path,
    at: Progress,
    report: F,
}

impl<F: FnMut(Progress)> Store<'_, F> {
    fn count(&mut self) {
        self.at.done += 1;
        (self.report)(self.at);
    }
}

fn write(pin: &Pin, content: &[u8], sources: &Path) -> Result<(), FetchError> {
    Ok(write_atomically(pin.under(sources), |file| file.write_all(content))?)
}

fn from_archives(
    origin: &Origin,
    pins: &[&Pin],
    store: &mut Store<impl FnMut(Progress)>,
) -> Result<(), FetchError> {
    Wanted::among(pins).into_iter().try_for_each(|wanted| {
        let mut outcome = Ok(());
        origin.archive(wanted, &mut |pin, content| {
            outcome = write(pin, content, store.sources).map(|()| store.count());
            outcome.is_ok()
        });
        outcome
    })
}

fn one_by_one(
    origin: &Origin,
    pins: Vec<&Pin>,
    store: Store<impl FnMut(Progress) + Send>,
) -> Result<(), FetchError> {
    let sources = store.sources;
    let store = Mutex::new(store);
    let queue = Mutex::new(pins.into_iter());
    let failure = OnceLock::new();
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || -> Result<(), FetchError> {
        while let Some(pin) = next().filter(|_| failure.get().is_none()) {
            write(pin, &origin.file(pin)?, sources)?;
            store.lock().unwrap_or_else(PoisonError::into_inner).count();
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| work().map_err(|error| drop(failure.set(error))));
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}
