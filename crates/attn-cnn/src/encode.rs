//! The one operation behind every layer but the LSTM, and the choice of who computes it.

use burn::tensor::Tensor;

use crate::windows::Windows;
use crate::{Ragged, Sequences, portable};

/// Which implementation a layer runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernels {
    /// The fused kernels where the device has them (Flex and wgpu, in `f32`), and otherwise `Portable`.
    #[default]
    Auto,
    /// Ordinary tensor operations, which run on any backend.
    Portable,
}

/// Calls the function of this name in `cpu` and then in `gpu`, until one takes the tensors for its own.
macro_rules! fused {
    ($kernels:expr, $($call:tt)+) => {{
        let (wanted, result) = ($kernels == $crate::Kernels::Auto, None);
        #[cfg(feature = "flex")]
        let result = result.or_else(|| wanted.then(|| $crate::cpu::$($call)+)?);
        #[cfg(feature = "wgpu")]
        let result = result.or_else(|| wanted.then(|| $crate::gpu::$($call)+)?);
        result.filter(|_| wanted)
    }};
}
pub(crate) use fused;

/// Like [`fused`], for an operation that burn's own code does as well on the CPU.
macro_rules! on_gpu {
    ($kernels:expr, $($call:tt)+) => {{
        let wanted = $kernels == $crate::Kernels::Auto;
        let result = None;
        #[cfg(feature = "wgpu")]
        let result = result.or_else(|| wanted.then(|| $crate::gpu::$($call)+)?);
        result.filter(|_| wanted)
    }};
}
pub(crate) use on_gpu;

/// A convolution's parameters: `[width, inputs, filters]` and `[filters]`.
#[derive(Debug)]
pub(crate) struct Filters {
    pub weight: Tensor<3>,
    pub bias: Tensor<1>,
}

/// Attentive pooling's `W` (`[inputs, outputs]`), `b` and `u`.
#[derive(Debug)]
pub(crate) struct Attention {
    pub weight: Tensor<2>,
    pub bias: Tensor<1>,
    pub context: Tensor<1>,
}

/// What becomes of a sequence's windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reduce<A> {
    Keep,
    Mean,
    Max,
    Attend(A),
}

/// The weight of each window, left where it was computed until someone asks.
#[allow(clippy::large_enum_variant, reason = "there is one for each pass")]
pub(crate) enum Weights {
    Equal,
    Device(Tensor<2>),
    #[cfg(feature = "flex")]
    Host(Vec<f32>),
}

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
    input: &Ragged,
    filters: Option<Filters>,
    reduce: Reduce<Attention>,
    kernels: Kernels,
) -> Encoded {
    let [width, _, features] = filters.as_ref().map_or([1, 0, input.features()], |f| f.weight.dims());
    let windows = std::sync::Arc::new(Windows::new(input, width));
    if windows.count() == 0 {
        let shape = match &reduce {
            Reduce::Keep => [0, features],
            Reduce::Mean | Reduce::Max => [input.len(), features],
            Reduce::Attend(attention) => [input.len(), attention.weight.dims()[1]],
        };
        return Encoded { vectors: portable::zeros_as(&input.rows, shape), windows, weights: Weights::Equal };
    }
    let fused = fused!(kernels, encode(&input.rows, &windows, filters.as_ref(), &reduce));
    let (vectors, weights) =
        fused.unwrap_or_else(|| portable::encode(&input.rows, &windows, filters, reduce));
    Encoded { vectors, windows, weights }
}
