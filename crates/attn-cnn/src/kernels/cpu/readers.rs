//! Which windows read each distinct row, and the sums of their gradients.
//!
//! Summing over a row's readers needs no lock and no copy of the gradient for each thread, and always adds in
//! the same order.

use std::ops::Range;

use pulp::Simd;

use super::ahead::Ahead;
use super::matrix::Matrix;
use super::pieces::piece_size;
use super::simd::{add, prefetch, vectorized};
use crate::kernels::windows::Windows;

/// How many items ahead the windows' gradients are fetched.
const AHEAD: usize = 6;
/// A word of more items is frequent. Those are summed together, in one sweep down the windows' gradients, because
/// one at a time they would read most of them several times over and out of order.
const FREQUENT: u32 = 24;

/// The neighbouring windows that hold one item. The last reads it with `first_tap`, and each before with the next.
#[derive(Clone, Copy, Default)]
struct Reach {
    first_window: u32,
    windows: u32,
    first_tap: u32,
    /// In a sweep, the word's place among the frequent ones.
    row: u32,
}

impl Reach {
    #[inline(always)]
    fn range(self) -> Range<usize> {
        self.first_window as usize..(self.first_window + self.windows) as usize
    }
}

pub(super) struct Readers {
    /// The items of the other words, sorted by slot.
    reaches: Vec<Reach>,
    starts: Vec<u32>,
    /// The slots of each thread's piece.
    pub piece_size: usize,
    /// For each piece, its frequent words' items in the batch's order, and the number of those words.
    sweeps: Vec<(Vec<Reach>, u32)>,
}

impl Readers {
    pub fn of(windows: &Windows) -> Self {
        let slots = windows.slots();
        let piece_size = piece_size(slots.distinct.len());
        let mut sweeps = vec![(Vec::new(), 0); slots.distinct.len().div_ceil(piece_size)];
        let mut starts = vec![0];
        // For a frequent word its row and its piece, and for another its next place and no piece.
        let mut places = Vec::with_capacity(slots.distinct.len());
        for (slot, ends) in slots.starts().windows(2).enumerate() {
            let count = ends[1] - ends[0];
            if count > FREQUENT {
                let (_, words) = &mut sweeps[slot / piece_size];
                places.push((*words, Some((slot / piece_size) as u32)));
                *words += 1;
            } else {
                places.push((starts[slot], None));
            }
            starts.push(starts[slot] + if count > FREQUENT { 0 } else { count });
        }

        let mut reaches = vec![Reach::default(); starts[slots.distinct.len()] as usize];
        for sequence in 0..windows.sequences() {
            let own = windows.range(sequence);
            for (at, &slot) in slots.of_items[windows.ids.range(sequence)].iter().enumerate() {
                let first = at.saturating_sub(windows.width - 1);
                let last = at.min(own.len() - 1);
                let (place, piece) = &mut places[slot as usize];
                let reach = Reach {
                    first_window: (own.start + first) as u32,
                    windows: (last + 1 - first) as u32,
                    first_tap: (at - last) as u32,
                    row: *place,
                };
                match *piece {
                    Some(piece) => sweeps[piece as usize].0.push(reach),
                    None => {
                        reaches[*place as usize] = reach;
                        *place += 1;
                    }
                }
            }
        }
        Self { reaches, starts, piece_size, sweeps }
    }

    #[inline(always)]
    fn of_slots(&self, slots: Range<usize>) -> &[Reach] {
        &self.reaches[self.starts[slots.start] as usize..self.starts[slots.end] as usize]
    }
}

/// Each window's gradient. With `live`, only those that it marks have one, and no other row is read.
#[derive(Clone, Copy)]
pub(super) struct WindowGradients<'a> {
    pub rows: &'a Matrix,
    pub live: Option<&'a [bool]>,
}

impl WindowGradients<'_> {
    /// Adds one item's windows to its `taps`, which lie side by side.
    #[inline(always)]
    fn add_to<S: Simd>(self, simd: S, taps: &mut [f32], reach: Reach) {
        for (window, tap) in reach.range().rev().zip(reach.first_tap as usize..) {
            if self.live.is_none_or(|live| live[window]) {
                add(simd, &mut taps[tap * self.rows.columns..], self.rows.row(window));
            }
        }
    }
}

/// The gradients of one piece's taps, which are taken block by block from its first slot on.
pub(super) struct TapGradients<'a> {
    readers: &'a Readers,
    windows: WindowGradients<'a>,
    frequent: Matrix,
    next_frequent: usize,
    /// How many of the next block's items a product has fetched the gradients of.
    fetched: usize,
}

impl<'a> TapGradients<'a> {
    pub fn new(readers: &'a Readers, piece: usize, windows: WindowGradients<'a>, columns: usize) -> Self {
        let (reaches, words) = &readers.sweeps[piece];
        let mut frequent = Matrix::zeros(*words as usize, columns);
        sweep(&mut frequent, reaches, windows);
        Self { readers, windows, frequent, next_frequent: 0, fetched: 0 }
    }

    pub fn write(&mut self, slots: Range<usize>, out: &mut [f32]) {
        let mut next_frequent = self.next_frequent;
        write_block(out, slots, self, &mut next_frequent);
        self.next_frequent = next_frequent;
        self.fetched = 0;
    }

    /// Lists what the block of these slots will read, as far as a small second-level cache holds it.
    pub fn list(&mut self, slots: Range<usize>, ahead: &mut Ahead) {
        const MOST_ITEMS: usize = 192;
        if self.windows.live.is_none() {
            let reaches = self.readers.of_slots(slots);
            self.fetched = reaches.len().min(MOST_ITEMS);
            reaches[..self.fetched]
                .iter()
                .for_each(|reach| ahead.push(self.windows.rows.rows_in(reach.range())));
        }
    }
}

vectorized! {
    fn sweep<'a>(simd: S, sums: &'a mut Matrix, reaches: &'a [Reach], windows: WindowGradients<'a>) {
        let mut fetched = 0;
        for (item, &reach) in reaches.iter().enumerate() {
            if windows.live.is_none() && let Some(later) = reaches.get(item + 2 * AHEAD) {
                let later = later.range();
                prefetch(windows.rows.rows_in(later.start.max(fetched)..later.end));
                fetched = later.end;
            }
            windows.add_to(simd, sums.row_mut(reach.row as usize), reach);
        }
    }
}

vectorized! {
    fn write_block<'a>(simd: S, out: &'a mut [f32], slots: Range<usize>, piece: &'a TapGradients<'a>, next_frequent: &'a mut usize) {
        let TapGradients { readers, windows, ref frequent, fetched, .. } = *piece;
        let coming = readers.of_slots(slots.clone());
        let mut item = 0;
        for (slot, out) in slots.zip(out.chunks_exact_mut(frequent.columns)) {
            let reaches = readers.of_slots(slot..slot + 1);
            if reaches.is_empty() {
                out.copy_from_slice(frequent.row(*next_frequent));
                *next_frequent += 1;
                continue;
            }
            out.fill(0.0);
            for &reach in reaches {
                if windows.live.is_none() && item + AHEAD >= fetched && let Some(later) = coming.get(item + AHEAD) {
                    prefetch(windows.rows.rows_in(later.range()));
                }
                item += 1;
                windows.add_to(simd, out, reach);
            }
        }
    }
}
