//! Why the fused kernels do not run.

use burn::tensor::DType;

/// Why a device takes the portable path, as [`Kernels::in_use`](crate::Kernels::in_use) finds it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// This build has no kernels for the device's backend.
    #[error(
        "attn-cnn has no kernels for the device {device}: it has them for Flex with its own feature `flex`, \
         and for GPUs with its own feature `wgpu`"
    )]
    #[non_exhaustive]
    Backend {
        /// The device, as burn describes it.
        device: String,
    },
    /// The device's default precision is not `f32`.
    #[error("the kernels compute in f32, but the device's tensors are {}", dtype.name())]
    #[non_exhaustive]
    Precision {
        /// That precision.
        dtype: DType,
    },
    /// The GPU's adapter is below WebGPU's least limits.
    #[error("the kernels need {needed} {what}, but the GPU's adapter allows {allowed}")]
    #[non_exhaustive]
    Adapter {
        /// What is counted.
        what: &'static str,
        /// How many the kernels use.
        needed: usize,
        /// How many the adapter has.
        allowed: usize,
    },
}
