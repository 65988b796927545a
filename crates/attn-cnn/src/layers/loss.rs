//! The loss of classes.

use burn::tensor::activation::log_softmax;
use burn::tensor::{Tensor, TensorData};

use crate::kernels::precision::widened;
use crate::kernels::{Kernels, on_gpu};

/// The cross-entropy of logits, with a weight for each class of each example. It has no parameters.
///
/// On wgpu, burn compiles its sums anew for many a number of examples. For two classes this is compiled once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LogLoss {
    kernels: Kernels,
}

impl LogLoss {
    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels }
    }

    /// The sum of `-weights * log_softmax(logits)`. Logits in half precision give it in `f32`.
    ///
    /// For the usual mean, an example's true class weighs `1 / examples` and its others 0.
    ///
    /// # Shapes
    /// - `logits`: `[examples, classes]`
    /// - `weights`: one for each logit, row by row
    /// - output: `[1]`
    ///
    /// # Panics
    /// If there is another number of weights.
    pub fn forward(&self, logits: Tensor<2>, weights: &[f32]) -> Tensor<1> {
        let [examples, classes] = logits.dims();
        let count = weights.len();
        assert_eq!(
            count,
            examples * classes,
            "LogLoss: there are {count} weights for {examples} × {classes} logits"
        );
        let logits = widened(logits);
        let factors: Vec<f32> = weights.iter().map(|weight| 0.0 - weight).collect();
        on_gpu!(self.kernels, log_loss(&logits, &factors)).unwrap_or_else(|| {
            let factors = TensorData::new(factors, [examples, classes]);
            let factors = Tensor::from_data(factors, (&logits.device(), logits.dtype()));
            (log_softmax(logits, 1) * factors).sum()
        })
    }
}
