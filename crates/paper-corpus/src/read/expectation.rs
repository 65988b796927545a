//! What the caller knows about the paths that it passes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use paper_text::is_standard_stream;
use rustc_hash::FxHashSet;
use same_file::Handle;

/// How many papers a folder is expected to hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// A folder with a LaTeX paper in it is that paper.
    One,
    Any,
    /// A corpus, so a folder is one paper only if it plainly is.
    Many,
}

pub(crate) struct Expectation {
    pub wanted: Wanted,
    /// Ids that have labels. A folder with several of them is many papers.
    pub ids: FxHashSet<String>,
    /// What the caller reads in another way, or writes, and so need not be told of.
    spoken_for: Vec<Handle>,
    /// The files that standard output and standard error go to.
    streams: Vec<Handle>,
    met: Met,
}

/// The files that were spoken for, and have been met in a folder.
#[derive(Clone, Default)]
pub(crate) struct Met(Arc<Mutex<Vec<PathBuf>>>);

impl Met {
    fn paths(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn includes(&self, path: &Path) -> bool {
        self.paths().iter().any(|met| is_same_file(met, path))
    }
}

/// Whether two paths lead to one file or folder, through links of either kind. `-` is what standard input reads.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let [one, other] =
        [one, other].map(|path| if is_standard_stream(path) { Handle::stdin().ok() } else { handle(path) });
    one.is_some() && one == other
}

/// Opening a pipe to learn what it is could wait for ever.
fn handle(path: &Path) -> Option<Handle> {
    path.metadata().ok().filter(|found| found.is_file() || found.is_dir())?;
    Handle::from_path(path).ok()
}

impl Expectation {
    pub fn new(wanted: Wanted, spoken_for: &[PathBuf]) -> Self {
        let mut streams: Vec<Handle> = [Handle::stdout(), Handle::stderr()].into_iter().flatten().collect();
        streams.retain(|stream| stream.as_file().metadata().is_ok_and(|found| found.is_file()));
        let spoken_for = spoken_for
            .iter()
            .filter(|path| !is_standard_stream(path))
            .filter_map(|path| handle(path))
            .collect();
        Self { wanted, spoken_for, streams, ..Self::in_memory() }
    }

    /// For one paper that is not on the disk.
    pub fn in_memory() -> Self {
        Self {
            wanted: Wanted::One,
            ids: FxHashSet::default(),
            spoken_for: Vec::new(),
            streams: Vec::new(),
            met: Met::default(),
        }
    }

    pub fn is_spoken_for(&self, path: &Path) -> bool {
        let is_spoken_for = is_among(&self.spoken_for, path);
        if is_spoken_for {
            self.met.paths().push(path.into());
        }
        is_spoken_for
    }

    pub fn met(&self) -> Met {
        self.met.clone()
    }

    /// Whether this process's own output goes to `path`.
    pub fn is_being_written(&self, path: &Path) -> bool {
        is_among(&self.streams, path)
    }
}

fn is_among(handles: &[Handle], path: &Path) -> bool {
    !handles.is_empty() && handle(path).is_some_and(|found| handles.contains(&found))
}
