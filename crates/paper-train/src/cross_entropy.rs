//! The loss of classes.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};

/// The cross-entropy of `[examples, 2]` logits, summed over each example's label and weight.
pub fn cross_entropy(logits: Tensor<2>, targets: impl IntoIterator<Item = (bool, f32)>) -> Tensor<1> {
    let pair = |(label, weight): (bool, f32)| if label { [0.0, weight] } else { [weight, 0.0] };
    weighted_log_loss(logits, targets.into_iter().flat_map(pair).collect())
}

/// The sum of `-weights * log_softmax(logits)`. There is a weight for each logit, row by row.
pub(crate) fn weighted_log_loss(logits: Tensor<2>, weights: Vec<f32>) -> Tensor<1> {
    let negated: Vec<f32> = weights.into_iter().map(|weight| 0.0 - weight).collect();
    let weights =
        Tensor::from_data(TensorData::new(negated, logits.shape()), (&logits.device(), logits.dtype()));
    #[cfg(feature = "wgpu")]
    if let Some(loss) = crate::adam::cube::cross_entropy(&logits, &weights) {
        return loss;
    }
    (log_softmax(logits, 1) * weights).sum()
}
