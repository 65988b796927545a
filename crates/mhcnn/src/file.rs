//! Each model as a file, or as a part of one.

use std::path::Path;

use burn::tensor::Device;
use paper_train::{FileError, FileKind, ModelFile, ModelFileError, Precision};
use serde::{Deserialize, Serialize};

use crate::{Flat, Hierarchy, Mhcnn};

/// All of a model but its parameters.
#[derive(Serialize, Deserialize)]
struct Header<C, L> {
    config: C,
    lexicon: L,
}

macro_rules! stored_as {
    ($model:ty, $task:literal, $part:literal) => {
        impl $model {
            /// Writes one safetensors file that holds all that the model needs. If that fails, an older file
            /// at `path` stays whole.
            pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
                FileKind::new($task).save(path, Precision::F32, |file| self.store($part, file))
            }

            /// Reads a file from [`save`](Self::save), which may have been trained on any backend.
            pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self, FileError> {
                FileKind::new($task).load(path, |file| Self::restore($part, file, device))
            }

            /// Puts the model into a larger model's file, under `name`.
            pub fn store(&self, name: &str, file: &mut ModelFile) -> Result<(), ModelFileError> {
                let header = Header { config: self.config(), lexicon: self.lexicon() };
                file.put_network(name, &header, self.weights())
            }

            /// Takes out what [`store`](Self::store) put in.
            pub fn restore(
                name: &str,
                file: &mut ModelFile,
                device: &Device,
            ) -> Result<Self, ModelFileError> {
                file.take_network(name, device, |Header { config, lexicon }, source| {
                    Self::build(&config, lexicon, source)
                })
            }
        }
    };
}

stored_as!(Mhcnn, "MHCNN alone", "mhcnn");
stored_as!(Flat, "a flat network alone", "flat");
stored_as!(Hierarchy, "documents", "hierarchy");
