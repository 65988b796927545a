//! Models on disk.

mod container;
mod error;
mod kind;
mod tensors;

pub use container::ModelFile;
pub use error::{FileError, ModelFileError};
pub use kind::FileKind;
pub use tensors::Precision;
