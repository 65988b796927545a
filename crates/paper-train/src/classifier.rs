//! What the training loop needs of a model.

use burn::module::Module;
use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Examples scored at a time. The more there are, the more often a word recurs, and it is convolved once.
const BATCH: usize = 128;

/// A model that sorts examples into two classes.
pub trait Classifier: Module {
    /// One example, as the model reads it.
    type Example;

    /// The scores of the negative and the positive class, without dropout.
    ///
    /// # Shapes
    /// - output: `[batch.len(), 2]`
    fn logits(&self, batch: &[&Self::Example]) -> Tensor<2>;

    /// The loss to minimise. All its randomness must come from `noise`.
    ///
    /// # Shapes
    /// - output: `[1]`
    fn loss(&self, batch: &[&Self::Example], labels: &[bool], noise: &mut Noise) -> Tensor<1>;

    /// The example's size, for reporting speed.
    fn tokens(example: &Self::Example) -> usize;

    /// The log-odds of the positive class for each example.
    fn log_odds(&self, examples: &[Self::Example]) -> Vec<f64> {
        let model = self.valid();
        let batches = examples.chunks(BATCH).map(|batch| model.logits(&batch.iter().collect::<Vec<_>>()));
        batches.flat_map(log_odds_of).collect()
    }
}

/// The log-odds of the positive class in each row of `[examples, 2]` logits.
pub fn log_odds_of(logits: Tensor<2>) -> Vec<f64> {
    let logits: Vec<f64> = logits.into_data().iter().collect();
    logits.chunks_exact(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The probability that has these log-odds.
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The cross-entropy of `[examples, 2]` logits, summed over each example's label and weight.
pub fn cross_entropy(logits: Tensor<2>, targets: impl IntoIterator<Item = (bool, f32)>) -> Tensor<1> {
    let pair = |(label, weight): (bool, f32)| if label { [0.0, -weight] } else { [-weight, 0.0] };
    let weights: Vec<f32> = targets.into_iter().flat_map(pair).collect();
    let weights = Tensor::from_data(TensorData::new(weights, logits.shape()), &logits.device());
    (log_softmax(logits, 1) * weights).sum()
}

/// One update's randomness. burn's generator is global and differs by backend; this one depends on the
/// seed and the step alone.
#[derive(Debug)]
pub struct Noise(ChaCha8Rng);

impl Noise {
    /// The randomness of update `step` in a run with this seed.
    pub fn new(seed: u64, step: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(step);
        Self(rng)
    }

    /// True with probability `rate`.
    pub fn drops(&mut self, rate: f64) -> bool {
        rate > 0.0 && f64::from(self.0.random::<f32>()) < rate
    }

    /// Zeroes each value with probability `rate`, and scales the rest to keep the mean.
    pub fn dropout(&mut self, values: Tensor<2>, rate: f64) -> Tensor<2> {
        if rate == 0.0 {
            return values;
        }
        let (shape, kept) = (values.shape(), (1.0 / (1.0 - rate)) as f32);
        let mask: Vec<f32> =
            (0..shape.num_elements()).map(|_| if self.drops(rate) { 0.0 } else { kept }).collect();
        let mask = Tensor::from_data(TensorData::new(mask, shape), &values.device());
        values * mask
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        rand::seq::SliceRandom::shuffle(items, &mut self.0);
    }
}
