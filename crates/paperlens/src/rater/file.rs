//! A rater as a model file.

use std::path::Path;

use burn::tensor::Device;
use paper_corpus::{PREPROCESSING_VERSION, write_atomically};
use paper_train::{ModelFile, ModelFileError};

use super::model::Model;
use super::stacked::members::MEMBERS;
use crate::{Error, Rater, RaterConfig, Result};

const TASK: &str = "rating";
const BUILT_IN: &[u8] = include_bytes!("../../models/rater.safetensors");

impl Rater {
    /// The model that ships with the crate. Its card is `docs/model-card.md` in the repository.
    pub fn built_in(device: &Device) -> Result<Self> {
        Self::from_bytes("the built-in model", BUILT_IN, device)
    }

    /// Reads a model file, which may have been trained on any backend.
    pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self> {
        let path = path.as_ref();
        ModelFile::read(path).and_then(|file| Self::decode(file, device)).map_err(Error::model_file(path))
    }

    /// Reads a model file's content. Errors call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], device: &Device) -> Result<Self> {
        let rater = ModelFile::from_bytes(bytes).and_then(|file| Self::decode(file, device));
        rater.map_err(Error::model_file(name.as_ref()))
    }

    /// Writes one safetensors file that holds all that the model needs. If that fails, an older file at
    /// `path` stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = self.encode().map_err(Error::model_file(path))?;
        Ok(write_atomically(path, |out| out.write_all(&bytes))?)
    }

    fn encode(&self) -> std::result::Result<Vec<u8>, ModelFileError> {
        let mut file = ModelFile::for_task(TASK, PREPROCESSING_VERSION);
        file.put("config", &self.config)?;
        file.put("record", &self.record)?;
        self.model.store(&mut file)?;
        file.to_bytes(self.config.precision)
    }

    fn decode(file: ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let mut file = file.require_task(TASK, PREPROCESSING_VERSION)?;
        let members = MEMBERS.take(&mut file)?;
        let config: RaterConfig = file.take("config")?;
        config.check().map_err(ModelFileError::damaged)?;
        Ok(Self {
            model: Model::restore(config.kind(), members, &mut file, device)?,
            record: file.take("record")?,
            config,
        })
    }
}
