//! What a run reports and remembers.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Selection;

/// The model's scores on the validation examples after some update.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// The update, counted from 1.
    pub step: usize,
    /// The mean training loss since the validation before.
    pub train_loss: f64,
    /// A [`Classifier`](crate::Classifier)'s share of right answers. It is NaN where there is a `score`.
    #[serde(default = "not_measured", skip_serializing_if = "is_not_measured")]
    pub accuracy: f64,
    /// A [`Classifier`](crate::Classifier)'s area under the ROC curve. It is NaN where there is a `score`.
    #[serde(default = "not_measured", skip_serializing_if = "is_not_measured")]
    pub auc: f64,
    /// A [`Predictor`](crate::Predictor)'s [`Selection`]. More is better, so an RMSE has a minus sign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl Validation {
    pub(crate) fn unmeasured(step: usize, train_loss: f64) -> Self {
        Self { step, train_loss, accuracy: not_measured(), auc: not_measured(), score: None }
    }
}

/// Two measures that were not taken are equal.
impl PartialEq for Validation {
    fn eq(&self, other: &Self) -> bool {
        let values = |of: &Self| {
            let measures = [of.accuracy, of.auc].map(|value| Some(value).filter(|value| !value.is_nan()));
            (of.step, of.train_loss, measures, of.score)
        };
        values(self) == values(other)
    }
}

fn not_measured() -> f64 {
    f64::NAN
}

fn is_not_measured(value: &f64) -> bool {
    value.is_nan()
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

    /// The validation of the model that was kept.
    pub fn best(&self) -> Option<&Validation> {
        self.validations.iter().find(|validation| validation.step == self.best_step)
    }

    /// Records a validation, and says whether it beats all before it.
    pub(crate) fn add(&mut self, validation: Validation, select: Selection) -> bool {
        let score = |validation: &Validation| match (validation.score, select) {
            (Some(score), _) => score,
            (None, Selection::Auc) => validation.auc,
            (None, _) => validation.accuracy,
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
