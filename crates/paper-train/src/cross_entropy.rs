//! The loss of two classes.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};

/// The cross-entropy of `[examples, 2]` logits, summed over each example's label and weight.
pub fn cross_entropy(logits: Tensor<2>, targets: impl IntoIterator<Item = (bool, f32)>) -> Tensor<1> {
    let pair = |(label, weight): (bool, f32)| if label { [0.0, -weight] } else { [-weight, 0.0] };
    let weights: Vec<f32> = targets.into_iter().flat_map(pair).collect();
    let weights = Tensor::from_data(TensorData::new(weights, logits.shape()), &logits.device());
    #[cfg(feature = "wgpu")]
    if let Some(loss) = crate::adam::cube::cross_entropy(&logits, &weights) {
        return loss;
    }
    (log_softmax(logits, 1) * weights).sum()
}
