//! The hierarchical network over ids: words to sentences, sentences to fields, fields to outputs.

mod batch;
mod config;
mod direct;
mod field;
mod ids;
mod layers;
mod names;

pub use batch::Batch;
pub(crate) use batch::{Part, Source};
pub use config::{HierarchyConfig, Join};
pub use field::{Field, FieldKind};
pub use ids::Cut;
pub(crate) use ids::Ids;
pub use layers::Vectors;
pub(crate) use layers::{Network, Sizes, Weights};
