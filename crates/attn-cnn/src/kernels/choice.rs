//! The choice of who computes.

use burn::tensor::{DType, Device};
use serde::{Deserialize, Serialize};

use super::reason::Reason;

/// Which implementation a layer runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kernels {
    /// The fused kernels where the device has them (Flex and GPUs, in `f32`), and otherwise `Portable`.
    #[default]
    Auto,
    /// Ordinary tensor operations, which run on any backend.
    Portable,
}

impl Kernels {
    /// Whether [`Auto`](Self::Auto) runs the fused kernels on `device`, and if not, why.
    ///
    /// It speaks of tensors in the device's default precision. Autodiff, gradient checkpointing and burn's
    /// `fusion` make no difference.
    ///
    /// ```
    /// assert_eq!(attn_cnn::Kernels::in_use(&burn::tensor::Device::flex()), Ok(()));
    /// ```
    pub fn in_use(device: &Device) -> Result<(), Reason> {
        let device = device.clone().without_autodiff();
        match device.as_dispatch() {
            #[cfg(feature = "flex")]
            burn::backend::DispatchDevice::Flex(_) => Ok(()),
            #[cfg(feature = "wgpu")]
            burn::backend::DispatchDevice::Cube(device) => super::gpu::check(device),
            #[allow(unreachable_patterns, reason = "a crate downstream can turn on any backend")]
            other => Err(Reason::Backend { device: format!("{other:?}") }),
        }?;
        match DType::from(device.settings().float_dtype) {
            DType::F32 => Ok(()),
            dtype => Err(Reason::Precision { dtype }),
        }
    }
}

/// Calls the function of this name in `cpu` and then in `gpu`, until one takes the tensors for its own.
macro_rules! fused {
    ($kernels:expr, $($call:tt)+) => {{
        let wanted = $kernels == $crate::Kernels::Auto;
        let result = None;
        #[cfg(feature = "flex")]
        let result = result.or_else(|| wanted.then(|| $crate::kernels::cpu::$($call)+)?);
        #[cfg(feature = "wgpu")]
        let result = result.or_else(|| wanted.then(|| $crate::kernels::gpu::$($call)+)?);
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
        let result = result.or_else(|| wanted.then(|| $crate::kernels::gpu::$($call)+)?);
        result.filter(|_| wanted)
    }};
}
pub(crate) use on_gpu;
