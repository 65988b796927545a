//! Each measure as one number.

use super::error::{MetricError, check_both_classes, check_finite, check_paired, check_probabilities};
use super::roc::Roc;

/// The share of right answers. A probability above 0.5 answers "positive".
///
/// # Errors
/// If the lists are empty or of unequal lengths, or a value is not a probability.
pub fn accuracy(probabilities: &[f64], labels: &[bool]) -> Result<f64, MetricError> {
    check_probabilities(probabilities, labels)?;
    Ok(Tally::of(probabilities, labels).accuracy())
}

/// The accuracy of always answering the commoner label.
///
/// # Errors
/// If there are no labels.
pub fn majority_rate(labels: &[bool]) -> Result<f64, MetricError> {
    if labels.is_empty() {
        return Err(MetricError::Empty);
    }
    let positives = labels.iter().filter(|&&label| label).count();
    Ok(positives.max(labels.len() - positives) as f64 / labels.len() as f64)
}

/// The mean of the two classes' recalls, which is 0.5 for any constant answer.
///
/// # Errors
/// As [`accuracy`], and if a class is missing.
pub fn balanced_accuracy(probabilities: &[f64], labels: &[bool]) -> Result<f64, MetricError> {
    check_probabilities(probabilities, labels)?;
    check_both_classes(labels)?;
    Ok(Tally::of(probabilities, labels).balanced_accuracy())
}

/// The area under the ROC curve: the chance that a positive example scores above a negative one, a tie
/// counting half. Only the order matters, so any finite scores will do.
///
/// # Errors
/// If the lists are empty or of unequal lengths, a score is not finite, or a class is missing.
pub fn auc(scores: &[f64], labels: &[bool]) -> Result<f64, MetricError> {
    check_paired(scores, labels)?;
    check_finite(scores)?;
    check_both_classes(labels)?;
    Ok(Roc::new(scores, labels).auc(|_| 1))
}

/// The mean squared distance between probability and label.
///
/// # Errors
/// As [`accuracy`].
pub fn brier(probabilities: &[f64], labels: &[bool]) -> Result<f64, MetricError> {
    check_probabilities(probabilities, labels)?;
    Ok(Tally::of(probabilities, labels).brier())
}

/// The mean negative natural logarithm of the probability given to the true label. That probability is
/// taken as at least [`f64::EPSILON`], so the loss is finite.
///
/// # Errors
/// As [`accuracy`].
pub fn log_loss(probabilities: &[f64], labels: &[bool]) -> Result<f64, MetricError> {
    check_probabilities(probabilities, labels)?;
    let loss = |(&p, &label): (&f64, &bool)| -(if label { p } else { 1.0 - p }).max(f64::EPSILON).ln();
    Ok(probabilities.iter().zip(labels).map(loss).sum::<f64>() / labels.len() as f64)
}

pub(super) fn squared_error(probability: f64, label: bool) -> f64 {
    (probability - f64::from(u8::from(label))).powi(2)
}

/// The sums from which every measure but AUC follows. Arrays are indexed by label.
#[derive(Default)]
pub(super) struct Tally {
    pub examples: [u64; 2],
    pub right: [u64; 2],
    squared_error: f64,
}

impl Tally {
    pub fn of(probabilities: &[f64], labels: &[bool]) -> Self {
        Self::weighted(probabilities, labels, |_| 1)
    }

    /// Counts example `i` as `weight(i)` copies of itself.
    pub fn weighted(probabilities: &[f64], labels: &[bool], weight: impl Fn(usize) -> u32) -> Self {
        let mut tally = Self::default();
        for (index, (&probability, &label)) in probabilities.iter().zip(labels).enumerate() {
            let copies = weight(index);
            tally.examples[usize::from(label)] += u64::from(copies);
            tally.right[usize::from(label)] += u64::from(copies) * u64::from((probability > 0.5) == label);
            tally.squared_error += f64::from(copies) * squared_error(probability, label);
        }
        tally
    }

    fn total(&self) -> f64 {
        (self.examples[0] + self.examples[1]) as f64
    }

    pub fn accuracy(&self) -> f64 {
        (self.right[0] + self.right[1]) as f64 / self.total()
    }

    pub fn majority(&self) -> f64 {
        self.examples[0].max(self.examples[1]) as f64 / self.total()
    }

    pub fn recall(&self, class: usize) -> f64 {
        self.right[class] as f64 / self.examples[class] as f64
    }

    pub fn balanced_accuracy(&self) -> f64 {
        (self.recall(0) + self.recall(1)) / 2.0
    }

    pub fn brier(&self) -> f64 {
        self.squared_error / self.total()
    }
}

/// The Brier score of always answering the share of positives, given either class's share.
pub(super) fn base_rate_brier(share: f64) -> f64 {
    share * (1.0 - share)
}
