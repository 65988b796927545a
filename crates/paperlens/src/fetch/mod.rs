//! Gets a public data set from its pinned source files.
//!
//! This is the only code in the project that opens a connection, and only with the `fetch` feature. Without
//! it, a [`Mirror::Folder`] still works.
//!
//! ```no_run
//! use paperlens::fetch::Fetcher;
//!
//! let fetched = Fetcher::default().fetch("iclr-abstracts", "data", |_| {})?;
//! println!("{} papers in {}", fetched.papers, fetched.path.display());
//! # Ok::<(), paperlens::fetch::FetchError>(())
//! ```

mod catalogue;
#[cfg(feature = "fetch")]
mod http;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use catalogue::{DATA_SETS, DataSet, Pin, parse_pins};

const ORIGIN: &str = "https://raw.githubusercontent.com";
/// Files in flight.
const AT_ONCE: usize = 6;

/// The names of the data sets that can be fetched.
pub fn names() -> impl Iterator<Item = &'static str> {
    DATA_SETS.iter().map(|set| set.name)
}

/// Where source files come from. Each lies under it at `OWNER/REPO/COMMIT/PATH`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mirror {
    /// A folder, such as the `sources` folder of an earlier fetch.
    Folder(PathBuf),
    /// An `http` or `https` address.
    Address(String),
}

/// An address if it starts with `http://` or `https://`, else a folder.
impl From<&str> for Mirror {
    fn from(text: &str) -> Self {
        match text.split_once("://") {
            Some((scheme, _)) if ["http", "https"].contains(&&*scheme.to_lowercase()) => {
                Self::Address(text.into())
            }
            _ => Self::Folder(text.into()),
        }
    }
}

/// How to fetch.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetcher {
    /// GitHub by default.
    pub mirror: Mirror,
    /// How often a download is tried.
    pub attempts: u32,
    /// The pause after a first failure. It doubles with each further one.
    pub first_pause: Duration,
    /// How long a server may stay silent.
    pub timeout: Duration,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self {
            mirror: ORIGIN.into(),
            attempts: 5,
            first_pause: Duration::from_millis(500),
            timeout: Duration::from_secs(30),
        }
    }
}

/// How many source files are in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Files checked and kept so far.
    pub done: usize,
    /// Files in the data set.
    pub total: usize,
}

/// What a fetch made.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetched {
    /// The corpus file, or the folder of a data set that keeps its own layout.
    pub path: PathBuf,
    /// The papers in a corpus file; 0 for a folder.
    pub papers: usize,
    /// Those of them that were accepted.
    pub accepted: usize,
    /// Source files taken from the mirror.
    pub new_files: usize,
    /// Source files that an earlier fetch had left.
    pub kept_files: usize,
}

/// Why a fetch failed. The source files that it did get are kept, so the next one goes on from there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    /// No data set has this name.
    #[error("unknown data set `{0}`; expected one of {known}", known = names().collect::<Vec<_>>().join(", "))]
    UnknownName(String),
    /// No connection could be made.
    #[error(
        "cannot reach {address}: {cause}. If this machine is offline, pass --mirror with a folder or another address that holds the source files"
    )]
    Offline {
        /// The server.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// A source file could not be had, or is not the pinned one.
    #[error("{origin}: {cause}")]
    File {
        /// Its address or path.
        origin: String,
        /// What went wrong.
        cause: String,
    },
    /// The data set could not be built or written.
    #[error(transparent)]
    Corpus(#[from] paper_corpus::Error),
}

type Get<'a> = Box<dyn Fn(&Pin) -> Result<Vec<u8>, FetchError> + Sync + 'a>;

impl Fetcher {
    /// Writes `out/NAME.jsonl`, or for `scisumm` and `msrp` the folder `out/NAME`. Source files are kept under
    /// `out/sources`.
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

    fn fetch_set(
        &self,
        set: &DataSet,
        out: &Path,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Fetched, FetchError> {
        let (pins, sources, get) = (parse_pins(set.pins), out.join("sources"), self.getter());
        let (next, new_files, failure) = (AtomicUsize::new(0), AtomicUsize::new(0), OnceLock::new());
        let progress = Mutex::new((0, progress));
        let work = || -> Result<(), FetchError> {
            while let Some(pin) =
                pins.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| failure.get().is_none())
            {
                if read_file(pin, &sources).is_err() {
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
            Mirror::Folder(folder) => Box::new(move |pin| read_file(pin, folder)),
            #[cfg(feature = "fetch")]
            Mirror::Address(address) => {
                let server = http::Server::new(address, self);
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

/// The pinned file, if `root` holds it.
fn read_file(pin: &Pin, root: &Path) -> Result<Vec<u8>, FetchError> {
    let path = pin.under(root);
    let failed = |cause: String| FetchError::File { origin: path.display().to_string(), cause };
    let content = File::open(&path)
        .and_then(|file| read_bounded(file, pin))
        .map_err(|cause| failed(cause.to_string()))?;
    pin.check(&content).map_err(failed)?;
    Ok(content)
}

/// Reads at most one byte more than the pinned size, which is enough to tell that there are too many.
fn read_bounded(source: impl Read, pin: &Pin) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    source.take(pin.bytes + 1).read_to_end(&mut content)?;
    Ok(content)
}

#[cfg(test)]
mod tests;
