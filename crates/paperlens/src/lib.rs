//! Rates scientific papers: ready pipelines, experiments and a command line.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
