//! The hierarchical network over fields that the user names, for classes, labels or a number.

mod document;
mod error;
mod fit;
mod lexicon;
mod model;
mod outputs;
mod phrases;
mod predict;
mod reading;
mod scale;

pub use document::Document;
pub use error::HierarchyError;
pub use lexicon::EncodedDocument;
pub use model::Hierarchy;
pub use outputs::{Prediction, Target};
pub use predict::Quality;
