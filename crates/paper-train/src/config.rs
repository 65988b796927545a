//! The settings of a training run.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The validation score by which the best model is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Selection {
    /// Accuracy, as in the MHCNN paper. A target that has none gets its usual measure: macro F1 for labels,
    /// RMSE for numbers, and MAP for a ranking.
    Accuracy,
    /// The area under the ROC curve, which is steadier on small or unbalanced data.
    Auc,
    /// The mean F1 of the classes or labels, in which a rare one counts as much as a common one.
    MacroF1,
    /// The root of the mean squared error of numbers.
    Rmse,
    /// The rank correlation of numbers.
    Spearman,
    /// A ranking's mean average precision.
    Map,
    /// A ranking's mean reciprocal rank.
    Mrr,
    /// A ranking's normalised discounted cumulative gain.
    Ndcg,
}

impl Selection {
    pub(crate) fn unfit(self, target: &str, fitting: &str) -> Error {
        let name = serde_json::to_string(&self).unwrap_or_default();
        Error::Setting { name: "select", cause: format!("must be {fitting} for {target}, but is {name}") }
    }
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
    /// Above 0, `validate_every` holds up to this many training examples, and grows in proportion for more. A
    /// pass then has as many validations, and `patience` lasts as many passes, however large the set.
    #[serde(skip_serializing_if = "is_zero")]
    pub stretch_above: usize,
    /// The score that picks the model to keep.
    pub select: Selection,
    /// Stop after this many validations without a better score; 0 never stops early.
    pub patience: usize,
    /// Above 0, what is validated and kept is a running mean of the weights, which is steadier than the weights
    /// themselves. At each validation the mean keeps this share of itself, and takes the rest from the model.
    #[serde(skip_serializing_if = "is_zero")]
    pub averaging: f64,
    /// Whether Adam updates only the rows of an embedding that a batch has used, as PyTorch's `SparseAdam` does.
    /// On the CPU that is much faster for short texts.
    #[serde(skip_serializing_if = "is_zero")]
    pub sparse_embeddings: bool,
    /// Above 0, a batch is split further until a pass over each part stays within about this many MiB. The gradients
    /// are the same but for rounding.
    #[serde(skip_serializing_if = "is_zero")]
    pub pass_memory_mb: usize,
}

/// Stored runs are known by their settings, so one that was added later is left out while it is off.
fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self {
            epochs: 4,
            batch_size: 32,
            learning_rate: 1e-3,
            clip_norm: 5.0,
            validate_every: 50,
            stretch_above: 0,
            select: Selection::Accuracy,
            patience: 0,
            averaging: 0.0,
            sparse_embeddings: false,
            pass_memory_mb: 0,
        }
    }
}

impl TrainConfig {
    /// Settings that follow the number of training examples: up to 20 passes, two validations in each, and a
    /// stop after two passes, or 450 updates if that is more, without gain. A small set gets smaller batches
    /// and more passes. The weights are averaged.
    pub fn for_examples(count: usize) -> Self {
        let batch_size = (count / 32).clamp(4, 32);
        let updates_in_pass = count.div_ceil(batch_size).max(1);
        let validate_every = updates_in_pass.div_ceil(2).max(50);
        Self {
            epochs: (1_500 / updates_in_pass).clamp(20, 100),
            batch_size,
            learning_rate: 2e-3,
            validate_every,
            patience: 450usize.div_ceil(validate_every).max(4),
            averaging: 0.7,
            ..Self::default()
        }
    }

    /// Sets [`epochs`](Self::epochs).
    #[must_use]
    pub fn with_epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Sets [`batch_size`](Self::batch_size).
    #[must_use]
    pub fn with_batch_size(self, batch_size: usize) -> Self {
        Self { batch_size, ..self }
    }

    /// Sets [`learning_rate`](Self::learning_rate).
    #[must_use]
    pub fn with_learning_rate(self, learning_rate: f64) -> Self {
        Self { learning_rate, ..self }
    }

    /// Sets [`clip_norm`](Self::clip_norm).
    #[must_use]
    pub fn with_clip_norm(self, clip_norm: f64) -> Self {
        Self { clip_norm, ..self }
    }

    /// Sets [`validate_every`](Self::validate_every).
    #[must_use]
    pub fn with_validate_every(self, validate_every: usize) -> Self {
        Self { validate_every, ..self }
    }

    /// Sets [`stretch_above`](Self::stretch_above).
    #[must_use]
    pub fn with_stretch_above(self, stretch_above: usize) -> Self {
        Self { stretch_above, ..self }
    }

    pub(crate) fn updates_between_validations(&self, examples: usize) -> usize {
        let stretched = self.validate_every.saturating_mul(examples).checked_div(self.stretch_above);
        stretched.unwrap_or(0).max(self.validate_every)
    }

    /// Sets [`select`](Self::select).
    #[must_use]
    pub fn with_select(self, select: Selection) -> Self {
        Self { select, ..self }
    }

    /// Sets [`patience`](Self::patience).
    #[must_use]
    pub fn with_patience(self, patience: usize) -> Self {
        Self { patience, ..self }
    }

    /// Sets [`averaging`](Self::averaging).
    #[must_use]
    pub fn with_averaging(self, averaging: f64) -> Self {
        Self { averaging, ..self }
    }

    /// Sets [`sparse_embeddings`](Self::sparse_embeddings).
    #[must_use]
    pub fn with_sparse_embeddings(self, sparse_embeddings: bool) -> Self {
        Self { sparse_embeddings, ..self }
    }

    /// Sets [`pass_memory_mb`](Self::pass_memory_mb).
    #[must_use]
    pub fn with_pass_memory_mb(self, pass_memory_mb: usize) -> Self {
        Self { pass_memory_mb, ..self }
    }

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
        if !(0.0..1.0).contains(&self.averaging) {
            let cause = format!("must be at least 0 and less than 1, but is {}", self.averaging);
            return Err(Error::Setting { name: "averaging", cause });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn validation_is_stretched_only_for_larger_sets() {
        let fixed = TrainConfig::default().with_validate_every(25);
        let stretched = fixed.clone().with_stretch_above(3_200);
        assert_eq!(
            [100, 3_200, 32_000].map(|size| stretched.updates_between_validations(size)),
            [25, 25, 250]
        );
        assert_eq!(fixed.updates_between_validations(32_000), 25);
    }
}
