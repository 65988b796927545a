//! What a run reports and remembers.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Selection;

/// The model's scores on the validation examples after some update.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// The update, counted from 1.
    pub step: usize,
    /// The mean training loss since the validation before.
    pub train_loss: f64,
    /// The share of right answers.
    pub accuracy: f64,
    /// The area under the ROC curve.
    pub auc: f64,
}

/// Where a run stands after an update.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The update, counted from 1.
    pub step: usize,
    /// The updates planned.
    pub steps: usize,
    /// This update's loss.
    pub loss: f64,
    /// The validation that followed it, if one did.
    pub validation: Option<Validation>,
}

/// What happened in a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    /// The update whose model was kept.
    pub best_step: usize,
    /// Every validation, in order.
    pub validations: Vec<Validation>,
    /// The tokens in all updates together.
    pub tokens: usize,
    /// The time spent in updates, batching included. It is not stored, so that a seed repeats a file.
    #[serde(skip)]
    pub update_time: Duration,
}

impl History {
    /// The updates made in a finished run, which always ends with a validation.
    pub fn steps(&self) -> usize {
        self.validations.last().map_or(0, |last| last.step)
    }

    /// Records a validation, and says whether it beats all before it.
    pub(crate) fn add(&mut self, validation: Validation, select: Selection) -> bool {
        let score = |validation: &Validation| match select {
            Selection::Accuracy => validation.accuracy,
            Selection::Auc => validation.auc,
        };
        let is_best = self.validations.iter().all(|earlier| score(&validation) > score(earlier));
        if is_best {
            self.best_step = validation.step;
        }
        self.validations.push(validation);
        is_best
    }

    pub(crate) fn validations_since_best(&self) -> usize {
        self.validations.iter().rev().take_while(|validation| validation.step > self.best_step).count()
    }
}
