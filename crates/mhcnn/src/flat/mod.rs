//! The neural baselines, which read a paper as one sequence.

mod config;
mod lexicon;
mod model;

pub use config::{FlatConfig, FlatKind};
pub use lexicon::{FlatLexicon, joined_tokens};
pub use model::Flat;
