//! A rater as a model file.

use std::path::Path;

use burn::tensor::Device;
use paper_train::{FileKind, ModelFile, ModelFileError};

use super::model::Model;
use super::stacked::members::MEMBERS;
use crate::{Error, Rater, RaterConfig, Result};

const FILE: FileKind = FileKind::new("rating");
const BUILT_IN: &[u8] = include_bytes!("../../models/rater.safetensors");

impl Rater {
    /// The model that ships with the crate. Its card is `docs/model-card.md` in the repository.
    pub fn built_in(device: &Device) -> Result<Self> {
        Self::from_bytes("the built-in model", BUILT_IN, device)
    }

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
        self.model.store(file)
    }

    fn restore(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let members = MEMBERS.take(file)?;
        let config: RaterConfig = file.take("config")?;
        config.check().map_err(ModelFileError::damaged)?;
        Ok(Self {
            model: Model::restore(config.kind(), members, file, device)?,
            record: file.take("record")?,
            config,
        })
    }
}
