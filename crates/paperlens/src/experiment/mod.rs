//! The MHCNN paper's three tables, on any corpus, from runs that are stored as they finish.
//! [`citations`] has the experiments on citation linking.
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
mod harness;
mod nonsense;
mod rating;

pub use harness::{Event, Shard, Tally};
pub use rating::{
    Decline, Design, Experiment, Measured, Outcome, Report, Row, RowReport, RunScore, Table, is_synthetic,
    synthetic_corpus,
};
