//! Every measure of a classifier at once.

use serde::{Deserialize, Serialize};

use super::bootstrap::{Resampled, Runs};
use super::error::{MetricError, check_both_classes, check_probabilities};
use super::interval::{Estimate, variance_of_mean};
use super::measures::{Tally, base_rate_brier, squared_error};
use super::roc::Roc;

/// How well probabilities fit labels, beside what a constant answer would score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of examples.
    pub count: usize,
    /// The share of right answers; a probability above 0.5 answers "positive".
    pub accuracy: Estimate,
    /// The accuracy of always answering the commoner label.
    pub majority: Estimate,
    /// The mean of the two classes' recalls.
    pub balanced_accuracy: Estimate,
    /// The area under the ROC curve.
    pub auc: Estimate,
    /// The mean squared distance between probability and label; lower is better.
    pub brier: Estimate,
    /// The Brier score of always answering these examples' share of positives.
    pub base_rate_brier: Estimate,
}

impl Evaluation {
    /// Measures one set of predictions.
    ///
    /// The intervals are Wilson's for the proportions and what follows from them, DeLong's for AUC, and the
    /// normal one for the Brier score.
    ///
    /// # Errors
    /// If the lists are empty or of unequal lengths, a value is not a probability, or a class is missing.
    pub fn of(probabilities: &[f64], labels: &[bool]) -> Result<Self, MetricError> {
        check_probabilities(probabilities, labels)?;
        check_both_classes(labels)?;
        let count = labels.len();
        let tally = Tally::of(probabilities, labels);
        let roc = Roc::new(probabilities, labels);
        let errors: Vec<f64> = probabilities.iter().zip(labels).map(|(&p, &y)| squared_error(p, y)).collect();
        let recall = |class| Estimate::wilson(tally.recall(class), tally.examples[class]);
        let majority = Estimate::wilson(tally.majority(), count as u64);
        Ok(Self {
            count,
            accuracy: Estimate::wilson(tally.accuracy(), count as u64),
            majority,
            balanced_accuracy: Estimate::midway(recall(0), recall(1)),
            auc: Estimate::delong(roc.auc(|_| 1), &roc.placements()),
            brier: Estimate::normal(tally.brier(), variance_of_mean(&errors)),
            base_rate_brier: Estimate {
                value: base_rate_brier(majority.value),
                low: base_rate_brier(majority.high),
                high: base_rate_brier(majority.low.max(0.5)),
            },
        })
    }

    /// Averages each measure over the runs of a test set, then over the test sets. `count` is their total size.
    ///
    /// The intervals come from a seeded bootstrap over the examples within each test set. They show how much
    /// the mean depends on the examples tested, not on the seeds or the training data.
    ///
    /// # Errors
    /// If there is no test set.
    pub fn mean_of(test_sets: &[Runs<'_>]) -> Result<Self, MetricError> {
        let resampled = Resampled::of(test_sets)?;
        Ok(Self {
            count: test_sets.iter().map(Runs::count).sum(),
            accuracy: resampled.estimate(|means| means.accuracy),
            majority: resampled.estimate(|means| means.majority),
            balanced_accuracy: resampled.estimate(|means| means.balanced_accuracy),
            auc: resampled.estimate(|means| means.auc),
            brier: resampled.estimate(|means| means.brier),
            base_rate_brier: resampled.estimate(|means| means.base_rate_brier),
        })
    }
}
