//! The arithmetic behind the layers, three times over: `portable`, `cpu` and `gpu`.

#[cfg(any(feature = "flex", feature = "wgpu"))]
mod bridge;
mod choice;
#[cfg(feature = "flex")]
pub(crate) mod cpu;
#[cfg(feature = "wgpu")]
pub(crate) mod gpu;
pub(crate) mod layout;
pub(crate) mod operands;
pub(crate) mod portable;
pub(crate) mod precision;
mod reason;
pub(crate) mod update;
pub(crate) mod windows;

pub use choice::Kernels;
pub(crate) use choice::{fused, on_gpu};
pub use reason::Reason;
pub use update::Moments;
