//! The randomness of training.

use burn::tensor::{Tensor, TensorData};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Words of the stream between the draws of one dropout layer and the next.
const LAYER_SPACING: u128 = 1 << 48;

/// One update's randomness. burn's generator is global and differs by backend; this one depends on the
/// seed and the step alone.
///
/// A batch that is split into parts gets the same noise as a whole one, provided that
/// [`drops`](Self::drops) is called only in a model's `batch`, example after
/// example, and that every part makes the same calls to [`dropout`](Self::dropout), on rows in the examples' order.
#[derive(Debug)]
pub struct Noise {
    /// One for each dropout layer, of which the first also serves the host. Empty if there is no noise.
    streams: Vec<ChaCha8Rng>,
    next_layer: usize,
}

impl Noise {
    /// The randomness of update `step` in a run with this seed.
    pub fn new(seed: u64, step: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(step);
        Self { streams: vec![rng], next_layer: 0 }
    }

    /// No noise, for inference: nothing is ever dropped.
    pub fn none() -> Self {
        Self { streams: Vec::new(), next_layer: 0 }
    }

    /// Whether this is an update's noise, and not [`none`](Self::none). A model's `batch` can tell by it that a
    /// backward pass will follow.
    pub fn is_training(&self) -> bool {
        !self.streams.is_empty()
    }

    /// True with probability `rate`.
    #[inline]
    pub fn drops(&mut self, rate: f64) -> bool {
        rate > 0.0 && self.streams.first_mut().is_some_and(|rng| falls_below(rng, rate))
    }

    /// Zeroes each value with probability `rate`, and scales the rest to keep the mean.
    pub fn dropout<const D: usize>(&mut self, values: Tensor<D>, rate: f64) -> Tensor<D> {
        if rate == 0.0 || self.streams.is_empty() {
            return values;
        }
        if self.next_layer == self.streams.len() {
            let mut rng = self.streams[0].clone();
            rng.set_word_pos(LAYER_SPACING * self.next_layer as u128);
            self.streams.push(rng);
        }
        let rng = &mut self.streams[self.next_layer];
        self.next_layer += 1;
        let (shape, kept) = (values.shape(), (1.0 / (1.0 - rate)) as f32);
        let mask: Vec<f32> =
            (0..shape.num_elements()).map(|_| if falls_below(rng, rate) { 0.0 } else { kept }).collect();
        let mask = Tensor::from_data(TensorData::new(mask, shape), (&values.device(), values.dtype()));
        values * mask
    }

    /// Each dropout layer goes on from where the part before left it.
    pub(crate) fn begin_part(&mut self) {
        self.next_layer = 0;
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        if let Some(rng) = self.streams.first_mut() {
            rand::seq::SliceRandom::shuffle(items, rng);
        }
    }
}

fn falls_below(rng: &mut ChaCha8Rng, rate: f64) -> bool {
    f64::from(rng.random::<f32>()) < rate
}
