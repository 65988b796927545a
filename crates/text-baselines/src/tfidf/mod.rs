//! Tf-idf.

mod counting;
mod settings;
mod terms;
mod weighting;

pub use settings::TfIdfSettings;
pub use weighting::{Occurrence, TfIdf, TfIdfHeader};
