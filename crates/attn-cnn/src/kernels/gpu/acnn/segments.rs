//! Which windows make up each sequence, and which items each window. The host sends only the offsets, and one
//! launch works out the rest.

use std::sync::Arc;

use cubecl::prelude::*;

use crate::kernels::gpu::device::{Buffer, Gpu, cubes_for, narrowed, position, units};
use crate::kernels::gpu::sent::{List, send, send_forward};
use crate::kernels::windows::Windows;

/// The most windows that one unit pools. Longer sequences are pooled in two stages, first by stretches.
const STRETCH: usize = 128;

#[derive(Clone)]
pub(super) struct Segments {
    pub count: usize,
    pub windows: usize,
    /// Where each sequence's windows start, and last of all their number. If there are `stretches`, the same
    /// follows for their windows, and then for each sequence's stretches.
    pub bounds: Buffer,
    stretches: Option<usize>,
    /// Each window's sequence.
    pub owners: Buffer,
    /// Each window's first item, and how many it has.
    pub reads: Buffer,
    /// As [`Reaches::Listed`](crate::kernels::gpu::groups::Reaches::Listed) has them.
    pub reaches: Buffer,
}

/// One stage of pooling: `count` runs, whose bounds start at `first_bound`.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub count: usize,
    pub first_bound: usize,
    /// If it pools stretches, where their own bounds start; and else 0.
    pub first_inner: usize,
}

impl Segments {
    /// Also sends the `wanted` lists. With [`List::Offsets`] among them, it all is one transfer.
    pub fn new<const N: usize>(
        gpu: &Gpu,
        windows: &Arc<Windows>,
        wanted: [List; N],
        sums_gradient: bool,
    ) -> (Self, [Buffer; N]) {
        let mut bounds = narrowed(&windows.offsets);
        let is_long = windows.lengths().any(|length| length > STRETCH);
        let stretches = is_long.then(|| add_stretches(windows, &mut bounds));
        let (lists, bounds) = send_forward(gpu, windows, wanted, Some(&bounds), sums_gradient);
        let [offsets] = send(gpu, windows, [List::Offsets]);
        let items = windows.ids.values().len();
        let this = Self {
            count: windows.sequences(),
            windows: windows.count(),
            bounds: bounds.expect("they were sent"),
            stretches,
            owners: gpu.stale(windows.count()),
            reads: gpu.stale(2 * windows.count()),
            reaches: gpu.stale(3 * items),
        };
        // SAFETY: both lists of offsets have one more entry than there are sequences, and end in the numbers of
        // items and windows for which the outputs have room.
        unsafe {
            place_items::launch_unchecked(
                &gpu.client,
                cubes_for(items),
                units(),
                offsets.arg(),
                this.bounds.arg(),
                this.owners.arg(),
                this.reads.arg(),
                this.reaches.arg(),
                items,
                this.count,
                windows.width,
            );
        }
        (this, lists)
    }

    /// The stage over windows, and the one over stretches if that is not the last.
    pub fn stages(&self) -> (Stage, Option<Stage>) {
        let Some(stretches) = self.stretches else {
            return (Stage { count: self.count, first_bound: 0, first_inner: 0 }, None);
        };
        let first_inner = self.count + 1;
        let first = Stage { count: stretches, first_bound: first_inner, first_inner: 0 };
        (first, Some(Stage { count: self.count, first_bound: first_inner + stretches + 1, first_inner }))
    }
}

/// Appends the two lists of the stretches, and gives their number.
fn add_stretches(windows: &Windows, bounds: &mut Vec<u32>) -> usize {
    let before = bounds.len();
    let mut of_sequences = vec![0];
    for sequence in 0..windows.sequences() {
        bounds.extend(windows.range(sequence).step_by(STRETCH).map(|start| start as u32));
        of_sequences.push((bounds.len() - before) as u32);
    }
    let count = bounds.len() - before;
    bounds.push(windows.count() as u32);
    bounds.extend(of_sequences);
    count
}

#[cube(launch_unchecked)]
fn place_items(
    offsets: &[u32],
    bounds: &[u32],
    owners: &mut [u32],
    reads: &mut [u32],
    reaches: &mut [u32],
    items: usize,
    sequences: usize,
    width: usize,
) {
    let item = position();
    if item < items {
        // The last sequence that starts at or before the item is the one that is not empty.
        let mut sequence = 0usize;
        let mut after = sequences;
        while after - sequence > 1 {
            let middle = (sequence + after) / 2;
            if offsets[middle] as usize <= item {
                sequence = middle;
            } else {
                after = middle;
            }
        }
        let place = item - offsets[sequence] as usize;
        let window = bounds[sequence] as usize + place;
        let end = bounds[sequence + 1] as usize;
        if window < end {
            owners[window] = sequence as u32;
            reads[2 * window] = item as u32;
            reads[2 * window + 1] = min(width, offsets[sequence + 1] as usize - item) as u32;
        }
        reaches[3 * item] = window as u32;
        reaches[3 * item + 1] = (max(window + 1, end) - end) as u32;
        reaches[3 * item + 2] = (place + 1) as u32;
    }
}
