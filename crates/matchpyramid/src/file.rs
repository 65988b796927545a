//! A model as a file, or as a part of one.

use std::path::Path;

use burn::tensor::Device;
use paper_train::{FileKind, ModelFile, ModelFileError, Precision};

use crate::error::Error;
use crate::model::MatchPyramid;

const KIND: FileKind = FileKind::new("sentence matching");
const PART: &str = "matchpyramid";

impl MatchPyramid {
    /// Writes one safetensors file that holds all that the model needs. If that fails, an older file at
    /// `path` stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        KIND.save(path, Precision::F32, |file| self.store(PART, file))
            .map_err(|error| Error::of_file(path, error))
    }

    /// Reads a file from [`save`](Self::save), which may have been trained on any backend.
    pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self, Error> {
        let path = path.as_ref();
        KIND.load(path, |file| Self::restore(PART, file, device)).map_err(|error| Error::of_file(path, error))
    }

    /// Puts the model into a larger model's file, under `name`.
    pub fn store(&self, name: &str, file: &mut ModelFile) -> Result<(), ModelFileError> {
        file.put_network(name, &*self.lexicon, self.weights())
    }

    /// Takes out what [`store`](Self::store) put in.
    pub fn restore(name: &str, file: &mut ModelFile, device: &Device) -> Result<Self, ModelFileError> {
        file.take_network(name, device, Self::assemble)
    }
}
