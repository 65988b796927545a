//! The settings of a training run.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The validation score by which the best model is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Selection {
    /// Accuracy, as in the MHCNN paper.
    Accuracy,
    /// The area under the ROC curve, which is steadier on small or unbalanced data.
    Auc,
}

/// How to train. The defaults are the MHCNN paper's, where it states them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrainConfig {
    /// Passes over the training examples.
    pub epochs: usize,
    /// Examples in each update.
    pub batch_size: usize,
    /// Adam's step size.
    pub learning_rate: f64,
    /// The largest norm of all gradients together.
    pub clip_norm: f64,
    /// Updates between validations. The last update is validated too.
    pub validate_every: usize,
    /// The score that picks the model to keep.
    pub select: Selection,
    /// Stop after this many validations without a better score; 0 never stops early.
    pub patience: usize,
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self {
            epochs: 4,
            batch_size: 32,
            learning_rate: 1e-3,
            clip_norm: 5.0,
            validate_every: 50,
            select: Selection::Accuracy,
            patience: 0,
        }
    }
}

impl TrainConfig {
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let counts = [
            ("epochs", self.epochs),
            ("batch_size", self.batch_size),
            ("validate_every", self.validate_every),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(Error::Setting { name, cause: "must be at least 1, but is 0".into() });
        }
        let sizes = [("learning_rate", self.learning_rate), ("clip_norm", self.clip_norm)];
        match sizes.into_iter().find(|&(_, size)| !(size > 0.0 && size.is_finite())) {
            Some((name, size)) => {
                Err(Error::Setting { name, cause: format!("must be a positive number, but is {size}") })
            }
            None => Ok(()),
        }
    }
}
