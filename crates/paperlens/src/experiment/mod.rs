//! The MHCNN paper's three tables, on any corpus, from runs that are stored as they finish.
//! [`citations`] has the second system's experiments.
//!
//! ```
//! use paperlens::DeviceChoice;
//! use paperlens::experiment::{Design, Experiment, Shard, Table, synthetic_corpus};
//!
//! # let folder = tempfile::tempdir()?;
//! let corpus = synthetic_corpus(200, 0)?;
//! let mut design = Design::new(Table::Models);
//! design.rows.retain(|row| row.name == "logistic");
//! design.rounds = vec![0];
//!
//! let experiment = Experiment::new(&corpus, design, folder.path())?;
//! experiment.train(Shard::WHOLE, &DeviceChoice::Auto.open()?, |_| {})?;
//! println!("{}", experiment.report()?.to_markdown());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod citations;
mod design;
mod page;
mod plot;
mod queue;
mod report;
mod runner;
mod shard;
mod store;
mod synthetic;
#[cfg(test)]
mod tests;
mod text;

pub use design::{Design, Row, Table};
pub use queue::{Event, Tally};
pub use report::{Decline, Measured, Outcome, Report, RowReport, RunScore};
pub use runner::Experiment;
pub use shard::Shard;
pub use synthetic::{is_synthetic, synthetic_corpus};
