//! The loss of classes.

use attn_cnn::LogLoss;
use burn::tensor::Tensor;

/// The cross-entropy of `[examples, 2]` logits, summed over each example's label and weight.
pub fn cross_entropy(logits: Tensor<2>, targets: impl IntoIterator<Item = (bool, f32)>) -> Tensor<1> {
    let pair = |(label, weight): (bool, f32)| if label { [0.0, weight] } else { [weight, 0.0] };
    weighted_log_loss(logits, targets.into_iter().flat_map(pair).collect())
}

/// The sum of `-weights * log_softmax(logits)`. There is a weight for each logit, row by row.
pub(crate) fn weighted_log_loss(logits: Tensor<2>, weights: Vec<f32>) -> Tensor<1> {
    LogLoss::default().forward(logits, &weights)
}
