//! The linker: the sentences that a citance cites.

pub(crate) mod baseline;
mod citing;
mod config;
mod example;
pub(crate) mod facets;
mod features;
pub(crate) mod file;
mod index;
mod limits;
mod matcher;
mod pipeline;
mod rarity;
pub(crate) mod scores;
mod setters;
pub(crate) mod summary;
mod support;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod train;
mod vectors;

pub use config::{LinkRule, LinkerConfig};
pub use pipeline::{Link, LinkedSentence, Linker};
pub use summary::{Summary, SummarySentence};
