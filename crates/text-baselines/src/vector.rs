//! The dense arithmetic that the solvers share.

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, last_a) = a.as_chunks::<8>();
    let (b, last_b) = b.as_chunks::<8>();
    // Separate sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    last_a.iter().zip(last_b).map(|(a, b)| a * b).chain(sums).sum()
}

pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// The longest of 1, 1/2, 1/4, … that lowers the objective by a fair part of what its `slope` at zero promises.
/// There is none at the minimum.
pub(crate) fn step_length(objective: impl Fn(f64) -> f64, slope: f64) -> Option<f64> {
    let start = objective(0.0);
    (0..50)
        .map(|halvings| 0.5_f64.powi(halvings))
        .find(|&length| objective(length) < start + 0.01 * length * slope.min(0.0))
}
