//! Several labels at once.

use burn::tensor::Tensor;
use burn::tensor::activation::log_sigmoid;
use serde::Serialize;

use super::objective::{Objective, beside, check_each, check_weights, require_variety, widened};
use crate::config::Selection;
use crate::error::Error;
use crate::metrics;

/// Each example has any of the labels, and the model gives a logit for each. The loss is PyTorch's
/// `binary_cross_entropy_with_logits`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename = "labels")]
pub struct Labels {
    count: usize,
    weights: Vec<f64>,
}

impl Labels {
    /// `count` labels, whose presence and absence count the same.
    pub fn new(count: usize) -> Self {
        Self { count, weights: vec![1.0; count] }
    }

    /// Sets how much each label's presence counts, where its absence counts 1.
    #[must_use]
    pub fn with_weights(self, weights: impl Into<Vec<f64>>) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// Weighs each label so that its presence and its absence count the same in these targets.
    #[must_use]
    pub fn balanced_on(self, targets: &[Vec<bool>]) -> Self {
        let weight = |label: usize| {
            let present = targets.iter().filter(|target| target.get(label) == Some(&true)).count();
            (targets.len() - present).max(1) as f64 / present.max(1) as f64
        };
        let weights = Vec::from_iter((0..self.count).map(weight));
        self.with_weights(weights)
    }
}

impl Objective for Labels {
    type Target = Vec<bool>;

    fn shape(&self, _: &Vec<bool>) -> [usize; 2] {
        [1, self.count]
    }

    fn check(&self, part: &'static str, targets: &[Vec<bool>]) -> Result<(), Error> {
        check_weights(&self.weights, self.count)?;
        check_each(part, targets, |labels| {
            let count = labels.len();
            (count != self.count).then(|| format!("answers for {count} labels, but there are {}", self.count))
        })?;
        require_variety(part, targets, "all have the same labels")
    }

    fn loss(&self, outputs: Tensor<2>, targets: &[&Vec<bool>]) -> Tensor<1> {
        let logits = widened(outputs, [targets.len(), self.count]);
        let cells = (targets.len() * self.count) as f64;
        let answers = targets.iter().flat_map(|labels| labels.iter().zip(&self.weights));
        let sign_and_weight = |(&present, &weight): (&bool, &f64)| {
            if present { (1.0, (-weight / cells) as f32) } else { (-1.0, (-1.0 / cells) as f32) }
        };
        let (signs, weights) = answers.map(sign_and_weight).unzip();
        let signs = beside(&logits, signs);
        let weights = beside(&logits, weights);
        (log_sigmoid(logits * signs) * weights).sum()
    }

    fn score(&self, select: Selection, outputs: &[Vec<f64>], targets: &[Vec<bool>]) -> Result<f64, Error> {
        let present = |logits: &Vec<f64>| Vec::from_iter(logits.iter().map(|&logit| logit > 0.0));
        let chosen = Vec::from_iter(outputs.iter().map(present));
        match select {
            Selection::Accuracy | Selection::MacroF1 => Ok(metrics::macro_f1_of_labels(&chosen, targets)?),
            _ => Err(select.unfit("labels", "macro_f1")),
        }
    }
}
