//! Measures of a binary classifier, their 95% intervals, and tests between two systems.
//!
//! ```
//! use paper_train::metrics::Evaluation;
//!
//! let evaluation = Evaluation::of(&[0.9, 0.4, 0.6, 0.2], &[true, true, false, false])?;
//! assert_eq!(evaluation.accuracy.value, 0.5);
//! assert_eq!(evaluation.auc.value, 0.75);
//! # Ok::<(), paper_train::metrics::MetricError>(())
//! ```

mod bootstrap;
mod error;
mod evaluation;
mod interval;
mod measures;
mod ranking;
mod t_test;
#[cfg(test)]
mod tests;

pub use bootstrap::{Comparison, Difference, Runs};
pub use error::MetricError;
pub use evaluation::Evaluation;
pub use interval::Estimate;
pub use measures::{accuracy, auc, balanced_accuracy, brier, log_loss, majority_rate};
pub use t_test::TTest;
