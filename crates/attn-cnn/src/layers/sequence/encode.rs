//! The one operation behind every layer but the LSTM.

use burn::tensor::Tensor;

use crate::Sequences;
use crate::kernels::operands::{Attention, Filters, Items, Reduce, Weights};
use crate::kernels::windows::Windows;
use crate::kernels::{Kernels, fused, portable};

pub(crate) struct Encoded {
    /// One row a sequence, or one a window under [`Reduce::Keep`].
    pub vectors: Tensor<2>,
    pub windows: std::sync::Arc<Windows>,
    weights: Weights,
}

impl Encoded {
    pub fn attention(&self) -> Sequences<f32> {
        let values = match &self.weights {
            Weights::Equal => {
                self.windows.lengths().flat_map(|n| std::iter::repeat_n(1.0 / n as f32, n)).collect()
            }
            Weights::Device(weights) => weights.to_data().iter::<f32>().collect(),
            #[cfg(feature = "flex")]
            Weights::Host(weights) => weights.clone(),
        };
        Sequences::from_parts(values, self.windows.offsets.clone())
    }
}

/// Convolution with ReLU if there are `filters`, and then `reduce`.
pub(crate) fn encode(
    input: &Items,
    filters: Option<Filters>,
    reduce: Reduce<Attention>,
    kernels: Kernels,
) -> Encoded {
    let [width, _, features] = filters.as_ref().map_or([1, 0, input.features()], |f| f.weight.dims());
    let windows = std::sync::Arc::new(Windows::new(input, width));
    if windows.count() == 0 {
        let shape = match &reduce {
            Reduce::Keep => [0, features],
            Reduce::Mean | Reduce::Max => [input.ids.len(), features],
            Reduce::Attend(attention) => [input.ids.len(), attention.weight.dims()[1]],
        };
        return Encoded { vectors: portable::zeros_as(&input.rows, shape), windows, weights: Weights::Equal };
    }
    let fused = fused!(kernels, encode(&input.rows, &windows, filters.as_ref(), &reduce));
    let (vectors, weights) =
        fused.unwrap_or_else(|| portable::encode(&input.rows, &windows, filters, reduce));
    Encoded { vectors, windows, weights }
}
