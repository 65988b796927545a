//! Finished runs on disk, one JSON file each.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use paper_corpus::{PREPROCESSING_VERSION, Place, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::digest::sha256;
use crate::{Error, Evaluation, Result};

/// Raised when a stored run no longer means what it did. It is part of the key.
const FORMAT_VERSION: u32 = 1;

/// Everything that decides a run's predictions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Key {
    format: u32,
    corpus_hash: String,
    preprocessing: u32,
    settings: Value,
}

impl Key {
    /// `config` has at least a `kind`, a `round` and a `seed`.
    pub fn new(corpus_hash: &str, config: &impl Serialize) -> Result<Self> {
        Ok(Self {
            format: FORMAT_VERSION,
            corpus_hash: corpus_hash.to_owned(),
            preprocessing: PREPROCESSING_VERSION,
            // This fails only for a path that is not Unicode.
            settings: serde_json::to_value(config).map_err(|e| Error::setting("vectors", e.to_string()))?,
        })
    }

    /// Only the digest tells runs apart. The rest is for whoever lists the folder.
    pub fn file_name(&self) -> String {
        let settings = &self.settings;
        let kind = settings["kind"].as_str().unwrap_or_default();
        let digest = digest(json!(self));
        format!("{kind}-round{}-seed{}-{}.json", settings["round"], settings["seed"], &digest[..16])
    }
}

/// A finished run, as some experiment keeps it.
pub(super) trait StoredRun: Serialize + DeserializeOwned {
    fn key(&self) -> &Key;

    /// The seconds that it trained, and its validation scores.
    fn summary(&self) -> (f64, Option<&Evaluation>);
}

/// The checksum finds damage that leaves the JSON valid.
#[derive(Serialize, Deserialize)]
struct RunFile {
    checksum: String,
    run: Value,
}

#[derive(Debug)]
pub(super) struct Store<Run> {
    folder: PathBuf,
    runs: PhantomData<fn() -> Run>,
}

impl<Run: StoredRun> Store<Run> {
    pub fn new(out: &Path) -> Self {
        Self { folder: out.join("runs"), runs: PhantomData }
    }

    /// Finds out before an hour's training, and not after it, that runs cannot be saved.
    pub fn check_writable(&self) -> Result<()> {
        let probe = fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempfile_in(&self.folder));
        probe.map(drop).map_err(Error::io(&self.folder))
    }

    pub fn save(&self, run: &Run) -> Result<()> {
        let file = RunFile { checksum: digest(json!(run)), run: json!(run) };
        Ok(write_atomically(self.folder.join(run.key().file_name()), |out| {
            serde_json::to_writer(&mut *out, &file)?;
            writeln!(out)
        })?)
    }

    /// `None` if the run was never stored, and an error if its file cannot be trusted.
    pub fn load(&self, key: &Key) -> Result<Option<Run>> {
        let path = self.folder.join(key.file_name());
        let bytes = match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(None),
            read => read.map_err(Error::io(&path))?,
        };
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::invalid(Place::file(&path), format_args!("the stored run is damaged ({cause})"))
        };
        let file: RunFile = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
        let run = Run::deserialize(&file.run).map_err(|cause| damaged(&cause))?;
        if digest(file.run) != file.checksum {
            return Err(damaged(&"its checksum does not match"));
        }
        if run.key() != key {
            return Err(damaged(&"it holds another run"));
        }
        Ok(Some(run))
    }
}

/// The SHA-256 of compact JSON with sorted keys, so that the order of a struct's fields does not matter.
pub(super) fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    sha256(value.to_string().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Another name would orphan every stored run. The digest is from Python's hashlib.
    #[test]
    fn file_names_stay_as_they_are() {
        let settings = json!({ "seed": 0, "round": 2, "kind": "svm" });
        let key = Key { format: FORMAT_VERSION, corpus_hash: "abc".into(), preprocessing: 7, settings };
        assert_eq!(key.file_name(), "svm-round2-seed0-a84635599c9e220e.json");
    }
}
