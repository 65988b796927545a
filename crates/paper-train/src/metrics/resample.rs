//! The bootstrap of one test set's measures, each a function of how often every example is counted.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::error::MetricError;
use super::interval::Estimate;

pub(super) const RESAMPLES: u64 = 2000;

/// A measure of `count` examples, with its percentile interval. Equal counts get the same draws.
/// A draw on which the measure is undefined, such as one with a single true value, is passed over.
pub(super) fn estimate(
    count: usize,
    measure: impl Fn(&[f64]) -> Result<f64, MetricError> + Sync,
) -> Result<Estimate, MetricError> {
    let value = measure(&vec![1.0; count])?;
    let resample = |seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut copies = vec![0.0; count];
        for _ in 0..count {
            copies[rng.random_range(0..count)] += 1.0;
        }
        measure(&copies).ok()
    };
    let mut resampled: Vec<f64> = (0..RESAMPLES).into_par_iter().filter_map(resample).collect();
    if resampled.is_empty() {
        resampled.push(value);
    }
    Ok(Estimate::percentile(value, resampled))
}

/// The mean of `values`, each counted as often as `copies` says. The copies add up to the number of values.
pub(super) fn mean(values: impl IntoIterator<Item = f64>, copies: &[f64]) -> f64 {
    values.into_iter().zip(copies).map(|(value, copies)| value * copies).sum::<f64>() / copies.len() as f64
}
