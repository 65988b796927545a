//! One class of several.

use burn::tensor::Tensor;
use serde::Serialize;

use super::objective::{Objective, check_each, check_weights, require_variety, widened};
use crate::config::Selection;
use crate::cross_entropy::weighted_log_loss;
use crate::error::Error;
use crate::metrics;

/// Each example is in one class, numbered from 0, and the model gives a logit for each. The loss is PyTorch's
/// `cross_entropy`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename = "classes")]
pub struct Classes {
    count: usize,
    weights: Vec<f64>,
}

impl Classes {
    /// `count` classes of equal weight.
    pub fn new(count: usize) -> Self {
        Self { count, weights: vec![1.0; count] }
    }

    /// Sets how much an example of each class counts in the loss.
    #[must_use]
    pub fn with_weights(self, weights: impl Into<Vec<f64>>) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// Weighs the classes so that each counts the same in these targets, however rare it is.
    #[must_use]
    pub fn balanced_on(self, targets: &[usize]) -> Self {
        let mut sizes = vec![0usize; self.count];
        // `check` names a class that is out of range.
        targets.iter().filter(|&&class| class < self.count).for_each(|&class| sizes[class] += 1);
        let mean_size = targets.len().max(1) as f64 / self.count as f64;
        let weights = Vec::from_iter(sizes.iter().map(|&size| mean_size / size.max(1) as f64));
        self.with_weights(weights)
    }

    /// The class with the largest logit; the first of them in a tie.
    pub fn choose(logits: &[f64]) -> usize {
        (0..logits.len()).fold(0, |best, class| if logits[class] > logits[best] { class } else { best })
    }
}

impl Objective for Classes {
    type Target = usize;

    fn shape(&self, _: &usize) -> [usize; 2] {
        [1, self.count]
    }

    fn weight(&self, &class: &usize) -> f64 {
        self.weights[class]
    }

    fn check(&self, part: &'static str, targets: &[usize]) -> Result<(), Error> {
        check_weights(&self.weights, self.count)?;
        check_each(part, targets, |&class| {
            (class >= self.count).then(|| format!("has class {class}, but there are {} from 0", self.count))
        })?;
        require_variety(part, targets, "must include at least two classes")
    }

    fn loss(&self, outputs: Tensor<2>, targets: &[&usize]) -> Tensor<1> {
        let logits = widened(outputs, [targets.len(), self.count]);
        let total: f64 = targets.iter().map(|class| self.weight(class)).sum();
        let mut weights = vec![0.0; targets.len() * self.count];
        for (row, &&class) in weights.chunks_exact_mut(self.count).zip(targets) {
            row[class] = (self.weights[class] / total) as f32;
        }
        weighted_log_loss(logits, weights)
    }

    fn score(&self, select: Selection, outputs: &[Vec<f64>], targets: &[usize]) -> Result<f64, Error> {
        let chosen = Vec::from_iter(outputs.iter().map(|logits| Self::choose(logits)));
        match select {
            Selection::Accuracy => Ok(metrics::class_accuracy(&chosen, targets)?),
            Selection::MacroF1 => Ok(metrics::macro_f1(&chosen, targets)?),
            _ => Err(select.unfit("classes", "accuracy or macro_f1")),
        }
    }
}
