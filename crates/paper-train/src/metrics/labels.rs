//! Measures of a model that gives each example any number of labels.

use serde::{Deserialize, Serialize};

use super::error::{MetricError, check_paired};
use super::f1::Mentions;
use super::interval::Estimate;
use super::resample::estimate;

/// The mean of the labels' F1 scores. Each example says of every label whether it has it.
///
/// A label that is never true and never predicted has no F1 and is left out, as by scikit-learn with
/// `zero_division=np.nan`. Its default counts such a label as 0.
///
/// # Errors
/// If the lists are empty or of unequal lengths, the examples differ in their number of labels, or no label
/// is ever true or predicted.
pub fn macro_f1_of_labels(predicted: &[Vec<bool>], truth: &[Vec<bool>]) -> Result<f64, MetricError> {
    mentions(predicted, truth)?.macro_f1(&vec![1.0; truth.len()])
}

fn mentions(predicted: &[Vec<bool>], truth: &[Vec<bool>]) -> Result<Mentions, MetricError> {
    check_paired(predicted, truth)?;
    let expected = truth[0].len();
    let mut mentions = Mentions::default();
    for (example, (predicted, truth)) in predicted.iter().zip(truth).enumerate() {
        if let Some(found) = [truth.len(), predicted.len()].into_iter().find(|&found| found != expected) {
            return Err(MetricError::LabelCount { position: example + 1, found, expected });
        }
        for (label, (&predicted, &truth)) in predicted.iter().zip(truth).enumerate() {
            if predicted {
                mentions.add(label, example, truth);
            }
            if truth {
                mentions.add(label, example, predicted);
            }
        }
    }
    Ok(mentions)
}

/// How well predicted sets of labels fit the true ones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelEvaluation {
    /// The number of examples.
    pub count: usize,
    /// The share of examples that have every label right.
    pub accuracy: Estimate,
    /// The [`macro_f1_of_labels`].
    pub macro_f1: Estimate,
}

impl LabelEvaluation {
    /// The intervals are Wilson's for the accuracy, and a seeded bootstrap's over the examples for F1.
    ///
    /// # Errors
    /// As [`macro_f1_of_labels`].
    pub fn of(predicted: &[Vec<bool>], truth: &[Vec<bool>]) -> Result<Self, MetricError> {
        let mentions = mentions(predicted, truth)?;
        let count = truth.len();
        let right = predicted.iter().zip(truth).filter(|(predicted, truth)| predicted == truth).count();
        Ok(Self {
            count,
            accuracy: Estimate::wilson(right as f64 / count as f64, count as u64),
            macro_f1: estimate(count, |copies| mentions.macro_f1(copies))?,
        })
    }
}
