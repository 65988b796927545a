//! Arithmetic on a list of scores.

/// The positions of the scores from the highest down. Of equal ones, the earlier comes first.
pub(crate) fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

pub(super) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

pub(super) fn softmax(mut scores: Vec<f64>) -> Vec<f64> {
    let top = largest(scores.iter().copied());
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let sum: f64 = scores.iter().sum();
    scores.iter().map(|score| score / sum).collect()
}

pub(super) fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// Scores over the largest plus `slack`, which keeps a weak best match small.
pub(super) fn scaled(scores: Vec<f64>, slack: f64) -> Vec<f64> {
    let scale = (largest(scores.iter().copied()) + slack).max(1e-9);
    scores.into_iter().map(|score| score / scale).collect()
}
