//! The sequences' bounds on the device.

use crate::kernels::gpu::device::{Buffer, Gpu, narrowed};
use crate::kernels::windows::Windows;

/// Which windows make up each sequence.
#[derive(Clone)]
pub(super) struct Segments {
    pub count: usize,
    pub windows: usize,
    /// Where each sequence's windows start, and last of all their number.
    pub offsets: Buffer,
    /// Each window's sequence.
    pub owners: Buffer,
}

/// Sends the segments together with three lists that the first stage needs.
pub(super) fn upload(gpu: &Gpu, windows: &Windows, [a, b, c]: [&[u32]; 3]) -> (Segments, [Buffer; 3]) {
    let mut owners = Vec::with_capacity(windows.count());
    for (sequence, &end) in windows.offsets[1..].iter().enumerate() {
        owners.resize(end, sequence as u32);
    }
    let [offsets, owners, a, b, c] = gpu.upload([&narrowed(&windows.offsets), &owners, a, b, c]);
    (Segments { count: windows.sequences(), windows: windows.count(), offsets, owners }, [a, b, c])
}
