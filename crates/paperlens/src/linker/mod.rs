//! The linker: the sentences that a citance cites.

pub(crate) mod baseline;
mod citing;
mod config;
pub(crate) mod data;
#[cfg(feature = "encoder")]
mod encoding;
mod example;
pub(crate) mod facets;
mod features;
pub(crate) mod file;
mod index;
mod limits;
mod matcher;
pub(crate) mod meanings;
mod pipeline;
pub(crate) mod profiles;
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
pub use data::LinkerData;
#[cfg(feature = "encoder")]
pub use encoding::EncoderProgress;
pub use pipeline::{Link, LinkedSentence, Linker};
pub use summary::{Summary, SummarySentence};
