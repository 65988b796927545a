//! What a finished run is found by.

use paper_corpus::PREPROCESSING_VERSION;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::digest::sha256;
use crate::{Error, Result};

/// Raised when a stored run no longer means what it did. It is part of the key.
const FORMAT_VERSION: u32 = 1;

/// Everything that decides a run's predictions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Key {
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

/// The SHA-256 of compact JSON with sorted keys, so that the order of a struct's fields does not matter.
pub(crate) fn digest(mut value: Value) -> String {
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
