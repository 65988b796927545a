//! Gathers a data set's source files, several at a time, and builds it.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::catalogue::{DATA_SETS, DataSet, Fetched};
use super::error::FetchError;
use super::pin::{Pin, parse_pins};
use super::settings::{AT_ONCE, Fetcher, Mirror};

/// How many source files are in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Files checked and kept so far.
    pub done: usize,
    /// Files in the data set.
    pub total: usize,
}

type Get<'a> = Box<dyn Fn(&Pin) -> Result<Vec<u8>, FetchError> + Sync + 'a>;

impl Fetcher {
    /// Writes a corpus of papers to `out/NAME.jsonl`, and any other data set to the folder `out/NAME`. Source
    /// files are kept under `out/sources`.
    ///
    /// Every source file is checked against its pinned SHA-256. One that is already there is not fetched again.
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
        let pins = parse_pins(set.pins);
        let sources = out.join("sources");
        let get = self.getter();
        let next = AtomicUsize::new(0);
        let new_files = AtomicUsize::new(0);
        let failure = OnceLock::new();
        let progress = Mutex::new((0, progress));
        let work = || -> Result<(), FetchError> {
            while let Some(pin) =
                pins.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| failure.get().is_none())
            {
                if pin.read(&sources).is_err() {
                    let content = get(pin)?;
                    paper_corpus::write_atomically(pin.under(&sources), |file| file.write_all(&content))?;
                    new_files.fetch_add(1, Ordering::Relaxed);
                }
                let (done, report) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
                *done += 1;
                report(Progress { done: *done, total: pins.len() });
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            for _ in 0..AT_ONCE {
                scope.spawn(|| work().map_err(|error| drop(failure.set(error))));
            }
        });
        if let Some(error) = failure.into_inner() {
            return Err(error);
        }
        let new_files = new_files.into_inner();
        Ok(Fetched {
            new_files,
            kept_files: pins.len() - new_files,
            ..(set.build)(&sources, &out.join(set.name))?
        })
    }

    fn getter(&self) -> Get<'_> {
        match &self.mirror {
            Mirror::Folder(folder) if !folder.is_dir() => Box::new(move |_| {
                let cause = "the mirror is neither a folder nor an http or https address".into();
                Err(FetchError::File { origin: folder.display().to_string(), cause })
            }),
            Mirror::Folder(folder) => Box::new(move |pin| {
                pin.read(folder).map_err(|cause| FetchError::File {
                    origin: pin.under(folder).display().to_string(),
                    cause,
                })
            }),
            #[cfg(feature = "fetch")]
            Mirror::Address(address) => {
                let server = super::http::Server::new(address, self, super::tls::is_supported());
                Box::new(move |pin| server.get(pin))
            }
            #[cfg(not(feature = "fetch"))]
            Mirror::Address(address) => Box::new(move |_| {
                Err(FetchError::Offline {
                    address: address.clone(),
                    cause: "this build lacks the `fetch` feature".into(),
                })
            }),
        }
    }
}
