//! A model as a file, or as a part of one.

use std::path::Path;

use attn_cnn::ParamSource;
use burn::tensor::Device;
use paper_corpus::{PREPROCESSING_VERSION, write_atomically};
use paper_train::{ModelFile, ModelFileError, Precision};

use crate::{Error, MatchPyramid};

const TASK: &str = "sentence matching";
const PART: &str = "matchpyramid";

impl MatchPyramid {
    /// Writes one safetensors file that holds all that the model needs. If that fails, an older file at
    /// `path` stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let encode = || {
            let mut file = ModelFile::for_task(TASK, PREPROCESSING_VERSION);
            self.store(PART, &mut file)?;
            file.to_bytes(Precision::F32)
        };
        let bytes = encode().map_err(|cause| Error::File { path: path.as_ref().into(), cause })?;
        Ok(write_atomically(path, |out| out.write_all(&bytes))?)
    }

    /// Reads a file from [`save`](Self::save), which may have been trained on any backend.
    pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self, Error> {
        let path = path.as_ref();
        let decode = || {
            let mut file = ModelFile::read(path)?.require_task(TASK, PREPROCESSING_VERSION)?;
            Self::restore(PART, &mut file, device)
        };
        decode().map_err(|cause| Error::File { path: path.into(), cause })
    }

    /// Puts the model into a larger model's file, under `name`.
    pub fn store(&self, name: &str, file: &mut ModelFile) -> Result<(), ModelFileError> {
        file.put_tensors(name, self.weights());
        file.put(name, &*self.lexicon)
    }

    /// Takes out what [`store`](Self::store) put in.
    pub fn restore(name: &str, file: &mut ModelFile, device: &Device) -> Result<Self, ModelFileError> {
        let lexicon = file.take(name)?;
        Self::assemble(lexicon, ParamSource::stored(file.take_tensors(name), device))
            .map_err(ModelFileError::damaged)
    }
}
