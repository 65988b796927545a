//! A number.

use burn::tensor::Tensor;
use serde::Serialize;

use super::objective::{Objective, beside, check_each, require_variety, widened};
use crate::config::Selection;
use crate::error::Error;
use crate::metrics;

/// Each example has a number, and the model gives one. The loss is PyTorch's `mse_loss`. Training goes best on
/// numbers with a mean of about 0 and a deviation of about 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename = "numbers")]
#[non_exhaustive]
pub struct Numbers {}

impl Numbers {
    /// The objective.
    pub fn new() -> Self {
        Self {}
    }
}

impl Objective for Numbers {
    type Target = f64;

    fn shape(&self, _: &f64) -> [usize; 2] {
        [1, 1]
    }

    fn check(&self, part: &'static str, targets: &[f64]) -> Result<(), Error> {
        check_each(part, targets, |&number| {
            (!(number as f32).is_finite()).then(|| format!("is {number:e}, which is not a finite `f32`"))
        })?;
        require_variety(part, targets, "all have the same number")
    }

    fn loss(&self, outputs: Tensor<2>, targets: &[&f64]) -> Tensor<1> {
        let predicted = widened(outputs, [targets.len(), 1]);
        let wanted = beside(&predicted, targets.iter().map(|&&number| number as f32).collect());
        (predicted - wanted).square().mean()
    }

    fn score(&self, select: Selection, outputs: &[Vec<f64>], targets: &[f64]) -> Result<f64, Error> {
        let predicted = outputs.concat();
        match select {
            Selection::Accuracy | Selection::Rmse => Ok(-metrics::rmse(&predicted, targets)?),
            Selection::Spearman => Ok(metrics::spearman(&predicted, targets)?),
            _ => Err(select.unfit("numbers", "rmse or spearman")),
        }
    }
}
