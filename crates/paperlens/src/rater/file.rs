//! A rater as a model file.

use std::path::Path;

use burn::tensor::Device;
use paper_train::{FileKind, ModelFile, ModelFileError};

use serde_json::json;

use super::built_in::ForAbstracts;
use super::model::Model;
use super::stacked::members::MEMBERS;
use crate::store::{put_bytes, take_bytes};
use crate::{Error, Rater, RaterConfig, Result};

const FILE: FileKind = FileKind::new("rating");

/// The group and field that hold a rater's second model, as a whole file of its own.
const SECOND: &str = "for_abstracts";

impl Rater {
    /// Reads a model file, which may have been trained on any backend.
    pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self> {
        FILE.load(path, |file| Self::restore(file, device)).map_err(Error::of_file)
    }

    /// Reads a model file's content. Errors call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], device: &Device) -> Result<Self> {
        FILE.from_bytes(name, bytes, |file| Self::restore(file, device)).map_err(Error::of_file)
    }

    /// Writes one safetensors file that holds all that the model needs. If that fails, an older file at
    /// `path` stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        FILE.save(path, self.config.precision, |file| self.store(file)).map_err(Error::of_file)
    }

    fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        file.put("config", &self.config)?;
        file.put("record", &self.record)?;
        for (name, value) in [
            ("name", json!(self.name)),
            ("standing", json!(self.standing)),
            ("known_words", json!(self.known_words)),
        ] {
            if !value.is_null() {
                file.put(name, &value)?;
            }
        }
        if let Some(second) = self.for_abstracts.as_deref().map(ForAbstracts::model) {
            put_bytes(&FILE.to_bytes(second.config.precision, |file| second.store(file))?, SECOND, file)?;
        }
        self.model.store(file)
    }

    fn restore(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let second = |bytes: Vec<u8>| {
            let restored = FILE.from_bytes(SECOND, &bytes, |file| Self::restore_one(file, device));
            restored
                .map(|model| Box::new(ForAbstracts::loaded(model, device)))
                .map_err(ModelFileError::damaged)
        };
        let for_abstracts = take_bytes(SECOND, file)?.map(second).transpose()?;
        Ok(Self { for_abstracts, ..Self::restore_one(file, device)? })
    }

    fn restore_one(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let members = MEMBERS.take(file)?;
        let config: RaterConfig = file.take("config")?;
        config.check().map_err(ModelFileError::damaged)?;
        Ok(Self {
            model: Model::restore(config.kind(), members, file, device)?,
            record: file.take("record")?,
            standing: file.take("standing")?,
            known_words: file.take("known_words")?,
            name: file.take("name")?,
            for_abstracts: None,
            config,
        })
    }
}
