//! What the training loop needs of a model.

use burn::module::{Module, ParamId};
use burn::tensor::Tensor;

use crate::limit::EXAMPLES_SCORED_AT_ONCE;
use crate::{BufferLimit, Noise, cross_entropy};

/// A model that sorts examples into two classes. Only [`batch`](Self::batch) and [`logits`](Self::logits)
/// must be written. For any other target there is [`Predictor`](crate::Predictor).
pub trait Classifier: Module {
    /// One example, as the model reads it.
    type Example: Sync;
    /// Several examples, laid out on the host for one pass.
    type Batch: Send;

    /// Lays examples out, and applies any noise that works on the input, such as dropping words.
    ///
    /// It may run ahead on another thread, on an earlier copy of the model. So it makes no tensor and reads
    /// no weight.
    fn batch(&self, examples: &[&Self::Example], noise: &mut Noise) -> Self::Batch;

    /// The scores of the negative and the positive class. All randomness must come from `noise`, which is
    /// [`Noise::none`] outside training.
    ///
    /// # Shapes
    /// - output: `[examples, 2]`
    fn logits(&self, batch: &Self::Batch, noise: &mut Noise) -> Tensor<2>;

    /// The loss to minimise, as a mean over the batch's examples. By default it is the cross-entropy, or
    /// NaN if there are not two logits, which the [`Trainer`](crate::Trainer) then names as the cause.
    ///
    /// # Shapes
    /// - output: `[1]`
    fn loss(&self, batch: &Self::Batch, labels: &[bool], noise: &mut Noise) -> Tensor<1> {
        let logits = self.logits(batch, noise);
        if logits.dims()[1] != 2 {
            return logits.sum() * f32::NAN;
        }
        let share = 1.0 / labels.len() as f32;
        cross_entropy(logits, labels.iter().map(|&label| (label, share)))
    }

    /// The example's size, for reporting speed.
    fn tokens(_example: &Self::Example) -> usize {
        1
    }

    /// At most how many values the largest tensor holds in a pass over these examples. A batch that would
    /// exceed the device's [`BufferLimit`] is split. By default none is.
    fn largest_tensor(&self, _examples: &[&Self::Example]) -> usize {
        0
    }

    /// A parameter's name in a [`Checkpoint`](crate::Checkpoint). By default it is the path of Rust's field
    /// names, so that renaming a field orphans older checkpoints.
    fn parameter_name(&self, _id: ParamId) -> Option<&str> {
        None
    }

    /// The log-odds of the positive class for each example.
    ///
    /// # Panics
    /// If the model has not two logits. [`Trainer::fit`](crate::Trainer::fit) refuses such a model.
    fn log_odds(&self, examples: &[Self::Example]) -> Vec<f64> {
        self.log_odds_within(examples, BufferLimit::of_model(self))
    }

    /// [`log_odds`](Self::log_odds) under another limit than the device's own.
    fn log_odds_within(&self, examples: &[Self::Example], limit: BufferLimit) -> Vec<f64> {
        let model = self.valid();
        let examples = Vec::from_iter(examples);
        let noise = &mut Noise::none();
        let parts = examples.chunks(EXAMPLES_SCORED_AT_ONCE).flat_map(|batch| limit.split(self, batch));
        // Nothing is read until all is queued, so that a GPU works while the next part is laid out.
        let logits: Vec<_> = parts.map(|part| model.logits(&model.batch(part, noise), noise)).collect();
        logits.into_iter().flat_map(log_odds_of).collect()
    }
}

impl BufferLimit {
    /// [`split_by`](Self::split_by) the model's [`largest_tensor`](Classifier::largest_tensor).
    pub fn split<'a, 'e, M: Classifier>(
        self,
        model: &M,
        examples: &'a [&'e M::Example],
    ) -> Vec<&'a [&'e M::Example]> {
        self.split_by(examples, &|part| model.largest_tensor(part))
    }
}

/// The log-odds of the positive class in each row of `[examples, 2]` logits.
///
/// # Panics
/// If there are not two logits in a row.
pub fn log_odds_of(logits: Tensor<2>) -> Vec<f64> {
    let [_, classes] = logits.dims();
    assert_eq!(classes, 2, "log-odds need two logits, but there are {classes}; use a `Predictor` for those");
    let logits: Vec<f64> = logits.into_data().iter().collect();
    logits.chunks_exact(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The probability that has these log-odds.
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
