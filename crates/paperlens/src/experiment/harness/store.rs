//! Keeping finished runs.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use paper_corpus::{Place, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::key::{Key, digest};
use crate::{Error, Evaluation, Result};

/// A finished run, as some experiment keeps it.
pub(crate) trait Run {
    /// The seconds that it trained, and its validation scores.
    fn summary(&self) -> (f64, Option<&Evaluation>);
}

/// Where an experiment's finished runs are kept.
pub(crate) trait Store {
    type Run: Run;

    /// Finds out before an hour's training, and not after it, that runs cannot be saved.
    fn check_writable(&self) -> Result<()>;

    fn save(&self, key: &Key, run: &Self::Run) -> Result<()>;

    /// `None` if the run was never stored, and an error if what is stored cannot be trusted.
    fn load(&self, key: &Key) -> Result<Option<Self::Run>>;

    /// The run, if it is stored and sound.
    fn find(&self, key: &Key) -> Option<Self::Run> {
        self.load(key).ok()?
    }
}

/// The checksum finds damage that leaves the JSON valid.
#[derive(Serialize, Deserialize)]
struct RunFile {
    checksum: String,
    run: Value,
}

#[derive(Serialize, Deserialize)]
struct Keyed<K, R> {
    key: K,
    #[serde(flatten)]
    run: R,
}

/// Runs on disk, one JSON file each.
#[derive(Debug)]
pub(crate) struct Folder<R> {
    folder: PathBuf,
    runs: PhantomData<fn() -> R>,
}

impl<R> Folder<R> {
    pub fn new(out: &Path) -> Self {
        Self { folder: out.join("runs"), runs: PhantomData }
    }
}

impl<R: Run + Serialize + DeserializeOwned> Store for Folder<R> {
    type Run = R;

    fn check_writable(&self) -> Result<()> {
        let probe = fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempfile_in(&self.folder));
        probe.map(drop).map_err(Error::io(&self.folder))
    }

    fn save(&self, key: &Key, run: &R) -> Result<()> {
        let run = json!(Keyed { key, run });
        let file = RunFile { checksum: digest(run.clone()), run };
        Ok(write_atomically(self.folder.join(key.file_name()), |out| {
            serde_json::to_writer(&mut *out, &file)?;
            writeln!(out)
        })?)
    }

    fn load(&self, key: &Key) -> Result<Option<R>> {
        let path = self.folder.join(key.file_name());
        let bytes = match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(None),
            read => read.map_err(Error::io(&path))?,
        };
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::invalid(Place::file(&path), format_args!("the stored run is damaged ({cause})"))
        };
        let file: RunFile = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
        let stored = Keyed::<Key, R>::deserialize(&file.run).map_err(|cause| damaged(&cause))?;
        if digest(file.run) != file.checksum {
            return Err(damaged(&"its checksum does not match"));
        }
        if stored.key != *key {
            return Err(damaged(&"it holds another run"));
        }
        Ok(Some(stored.run))
    }
}
