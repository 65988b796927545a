//! Cutting work into pieces for threads, and pieces into tiles for the cache.

use std::ops::Range;

use crate::kernels::layout::Layout;

/// Rows in a tile. Three tiles of 128 features fit the smallest second-level caches.
pub(super) const TILE: usize = 120;

/// Rows in a thread's piece: enough pieces to share out, but few enough that adding up their partial
/// sums costs little. It must not depend on the number of threads.
pub(super) fn piece_size(rows: usize) -> usize {
    rows.div_ceil(12).clamp(TILE, 32 * TILE)
}

/// Cuts `sequences` into runs of at most `size` rows. A longer sequence is a run of its own.
pub(super) fn runs(offsets: &[usize], sequences: Range<usize>, size: usize) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), sequences.start);
    for next in sequences.start + 1..=sequences.end {
        if next == sequences.end || offsets[next + 1] - offsets[start] > size {
            runs.push(start..next);
            start = next;
        }
    }
    runs
}

/// The grids of each thread's piece. A piece must repay handing it over, which takes some microseconds.
pub(super) fn grid_pieces(layout: &Layout) -> Vec<Range<usize>> {
    runs(&layout.offsets, 0..layout.sizes.len(), layout.cells().div_ceil(16).max(2048))
}

/// The rows of a run of sequences.
pub(super) fn rows_of(offsets: &[usize], sequences: &Range<usize>) -> Range<usize> {
    offsets[sequences.start]..offsets[sequences.end]
}

/// Hands out a slice from the front, a part for each piece.
pub(super) struct Cutter<'a, T>(pub &'a mut [T]);

impl<'a, T> Cutter<'a, T> {
    /// The next `count` values; none if the slice was empty, which is how an output is declined.
    pub fn take(&mut self, count: usize) -> &'a mut [T] {
        self.0.split_off_mut(..count).unwrap_or_default()
    }
}

/// Runs a pass over this many rows. If it has several pieces, all of it runs on one of rayon's threads: from there a
/// parallel loop starts at once, where from outside each one puts the caller to sleep and wakes it again.
pub(super) fn on_workers<T: Send>(rows: usize, pass: impl FnOnce() -> T + Send) -> T {
    if rows > TILE { rayon::scope(|_| pass()) } else { pass() }
}

/// [`rayon::join`] within [`on_workers`], and else one after the other.
pub(super) fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if rayon::current_thread_index().is_some() { rayon::join(first, second) } else { (first(), second()) }
}
