//! Measures of a model that gives each example one of any number of classes.

use serde::{Deserialize, Serialize};

use super::error::{MetricError, check_paired};
use super::f1::Mentions;
use super::interval::Estimate;
use super::resample::estimate;

/// The share of examples whose predicted class is the true one.
///
/// # Errors
/// If the lists are empty or of unequal lengths.
pub fn class_accuracy(predicted: &[usize], truth: &[usize]) -> Result<f64, MetricError> {
    check_paired(predicted, truth)?;
    let right = predicted.iter().zip(truth).filter(|(predicted, truth)| predicted == truth).count();
    Ok(right as f64 / truth.len() as f64)
}

/// The mean of the classes' F1 scores. As in scikit-learn, a class counts if either list has it.
///
/// # Errors
/// If the lists are empty or of unequal lengths.
pub fn macro_f1(predicted: &[usize], truth: &[usize]) -> Result<f64, MetricError> {
    mentions(predicted, truth)?.macro_f1(&vec![1.0; truth.len()])
}

fn mentions(predicted: &[usize], truth: &[usize]) -> Result<Mentions, MetricError> {
    check_paired(predicted, truth)?;
    let mut mentions = Mentions::default();
    for (example, (&predicted, &truth)) in predicted.iter().zip(truth).enumerate() {
        mentions.add(predicted, example, predicted == truth);
        mentions.add(truth, example, predicted == truth);
    }
    Ok(mentions)
}

/// How well predicted classes fit the true ones, beside what a constant answer would score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassEvaluation {
    /// The number of examples.
    pub count: usize,
    /// The [`class_accuracy`].
    pub accuracy: Estimate,
    /// The accuracy of always answering these examples' commonest class.
    pub majority: Estimate,
    /// The [`macro_f1`].
    pub macro_f1: Estimate,
}

impl ClassEvaluation {
    /// The intervals are Wilson's for the proportions, and a seeded bootstrap's over the examples for F1.
    ///
    /// # Errors
    /// If the lists are empty or of unequal lengths.
    pub fn of(predicted: &[usize], truth: &[usize]) -> Result<Self, MetricError> {
        let mentions = mentions(predicted, truth)?;
        let count = truth.len();
        let mut sorted = truth.to_vec();
        sorted.sort_unstable();
        let commonest = sorted.chunk_by(usize::eq).map(<[usize]>::len).fold(0, usize::max);
        Ok(Self {
            count,
            accuracy: Estimate::wilson(class_accuracy(predicted, truth)?, count as u64),
            majority: Estimate::wilson(commonest as f64 / count as f64, count as u64),
            macro_f1: estimate(count, |copies| mentions.macro_f1(copies))?,
        })
    }
}
