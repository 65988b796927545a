//! Measures of a model's answers, their 95% intervals, and tests between two systems.
//!
//! | Target | With intervals | As plain numbers |
//! |---|---|---|
//! | Yes or no | [`Evaluation`] | [`accuracy`], [`balanced_accuracy`], [`auc`], [`brier`], [`log_loss`] |
//! | One of several classes | [`ClassEvaluation`] | [`class_accuracy`], [`macro_f1`] |
//! | Several labels at once | [`LabelEvaluation`] | [`macro_f1_of_labels`] |
//! | A number or a grade | [`NumberEvaluation`] | [`rmse`], [`spearman`], [`weighted_kappa`] |
//! | An order of candidates | [`RankingEvaluation`] | [`average_precision`], [`reciprocal_rank`], [`ndcg`] |
//!
//! A measure that is undefined is a [`MetricError`], never NaN. Ties are never broken by the order of the input.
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
mod classes;
mod error;
mod evaluation;
mod f1;
mod interval;
mod labels;
mod measures;
mod numbers;
mod ranking;
mod resample;
mod roc;
mod t_test;
#[cfg(test)]
mod tests;
mod ties;

pub use bootstrap::{Comparison, Difference, Runs};
pub use classes::{ClassEvaluation, class_accuracy, macro_f1};
pub use error::MetricError;
pub use evaluation::Evaluation;
pub use interval::Estimate;
pub use labels::{LabelEvaluation, macro_f1_of_labels};
pub use measures::{accuracy, auc, balanced_accuracy, brier, log_loss, majority_rate};
pub use numbers::{NumberEvaluation, rmse, spearman, weighted_kappa};
pub use ranking::{RankingEvaluation, average_precision, ndcg, reciprocal_rank};
pub use t_test::TTest;
