//! Keeping a batch within a device's buffers and its memory.

use burn::module::Module;
use burn::tensor::Device;

/// The more there are, the more often a word recurs, and it is convolved once.
pub(crate) const EXAMPLES_SCORED_AT_ONCE: usize = 128;

/// What a pass with its gradients holds, in tensors as large as its largest. The ACNN keeps two for each window,
/// and its backward pass adds two more and two tables.
const TENSORS_IN_A_PASS: usize = 8;
/// What a pass may take on a GPU that does not tell its memory.
#[cfg(feature = "wgpu")]
const PASS_BYTES: u64 = 2 << 30;

/// The size of the largest tensor that a device can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BufferLimit {
    bytes: usize,
}

impl BufferLimit {
    /// No batch is ever split.
    pub const NONE: Self = Self::bytes(usize::MAX);

    /// A limit of one's own, for example to save memory.
    pub const fn bytes(bytes: usize) -> Self {
        Self { bytes }
    }

    /// The limit under which a whole pass, forward and backward, stays within about this much memory. The parameters,
    /// their gradients and the optimizer's state come on top.
    pub const fn for_pass(bytes: usize) -> Self {
        Self::bytes(bytes / TENSORS_IN_A_PASS)
    }

    /// A GPU's largest buffer, or less, so that a pass takes at most half of its memory. That is taken as 4 GiB where
    /// the driver does not tell it. The CPU has no limit.
    pub fn of(device: &Device) -> Self {
        match device.clone().without_autodiff().as_dispatch() {
            #[cfg(feature = "wgpu")]
            burn::backend::DispatchDevice::Cube(device) => {
                let client = device.client();
                let memory = &client.properties().memory;
                // Kernels address a buffer in 32 bits, whatever the adapter allows.
                let buffer = Self::bytes(memory.max_page_size.min(i32::MAX as u64) as usize);
                let pass = memory.max_memory().map_or(PASS_BYTES, |memory| memory / 2);
                buffer.at_most(Self::for_pass(pass.try_into().unwrap_or(usize::MAX)))
            }
            _ => Self::NONE,
        }
    }

    /// That of the device which holds `model`.
    pub fn of_model(model: &impl Module) -> Self {
        model.devices().first().map_or(Self::NONE, Self::of)
    }

    pub(crate) fn at_most(self, other: Self) -> Self {
        Self::bytes(self.bytes.min(other.bytes))
    }

    /// Halves `examples` until `largest_tensor` says that each part fits, in values. The parts keep their
    /// order, and one example is never split.
    pub fn split_by<'a, E>(self, examples: &'a [E], largest_tensor: &impl Fn(&[E]) -> usize) -> Vec<&'a [E]> {
        let fits = || largest_tensor(examples).saturating_mul(size_of::<f32>()) <= self.bytes;
        if self == Self::NONE || examples.len() <= 1 || fits() {
            return vec![examples];
        }
        let (first, second) = examples.split_at(examples.len() / 2);
        [self.split_by(first, largest_tensor), self.split_by(second, largest_tensor)].concat()
    }
}
