//! The MHCNN paper's tables.

mod design;
mod plot;
mod report;
mod runs;
mod synthetic;
#[cfg(test)]
mod tests;
mod text;

pub use design::{Design, Row, Table};
pub use report::{Decline, Measured, Outcome, Report, RowReport, RunScore};
pub use runs::Experiment;
pub use synthetic::{is_synthetic, synthetic_corpus};
