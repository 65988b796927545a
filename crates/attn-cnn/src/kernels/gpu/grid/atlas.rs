//! Where the grids lie on the device.
//!
//! They lie end to end, and a unit finds its own by bisecting their offsets. So the host sends a few numbers
//! for each grid or word, and none for a cell.

use cubecl::prelude::*;

use crate::kernels::gpu::device::{Buffer, Gpu, narrowed};
use crate::kernels::layout::Layout;

/// Marks a maximum that came from no cell: its grid is empty, or the ReLU cut it off.
pub(super) const NO_WINNER: u32 = u32::MAX;

/// Four numbers about a grid or a word, of which the first is a cell.
pub(super) type Entry = Vector<u32, Const<4>>;

/// A [`Layout`] on the device.
pub(super) struct Atlas {
    /// Each grid's first cell, rows and columns.
    pub entries: Buffer,
    pub grids: usize,
    pub cells: usize,
}

impl Atlas {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let entry = |(&[rows, columns], &first): (&[usize; 2], _)| [first, rows, columns, 0];
        let entries = narrowed(&Vec::from_iter(layout.sizes.iter().zip(&layout.offsets).flat_map(entry)));
        let [entries] = gpu.upload([&entries]);
        Self { entries, grids: layout.sizes.len(), cells: layout.cells() }
    }
}

#[cube]
pub(super) fn field(entry: Entry, #[comptime] index: usize) -> usize {
    entry.extract(index) as usize
}

/// The last of `count` entries that starts at `cell` or before it. So it is never an empty one.
#[cube]
pub(super) fn entry_at(entries: &[Entry], count: usize, cell: usize) -> usize {
    let mut low = 0usize;
    let mut high = count;
    while low + 1 < high {
        let middle = (low + high) / 2;
        if field(entries[middle], 0usize) <= cell {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Where a cell lies.
#[derive(CubeType)]
pub(super) struct Place {
    pub grid: usize,
    /// The grid's first cell.
    pub first: usize,
    pub rows: usize,
    pub columns: usize,
    pub row: usize,
    pub column: usize,
}

#[cube]
pub(super) fn locate(atlas: &[Entry], grids: usize, cell: usize) -> Place {
    let grid = entry_at(atlas, grids, cell);
    let entry = atlas[grid];
    let first = field(entry, 0usize);
    let columns = field(entry, 2usize);
    let row = (cell - first) / columns;
    Place { grid, first, rows: field(entry, 1usize), columns, row, column: cell - first - row * columns }
}
