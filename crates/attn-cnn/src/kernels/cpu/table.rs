//! The tap table: each distinct row times the weights, so that a window is a sum of table rows.

use burn::backend::flex::FlexTensor;
use rayon::prelude::*;

use super::matmul::{multiply, multiply_add};
use super::matrix::{Matrix, blocks_of, copy_padded, padded, values};
use super::pieces::{Cutter, piece_size};
use super::recycle;
use super::simd::{add, vectorized};
use crate::Sequences;
use crate::kernels::windows::Windows;
use crate::sequences::offsets_of;

/// Distinct rows multiplied at a time.
const BLOCK: usize = 72;

#[derive(Debug)]
pub(super) struct Table {
    rows: FlexTensor,
    /// `None` stands for the identity.
    weights: Option<Matrix>,
    /// One row a slot, the zero vector's last. Each holds the taps side by side.
    pub taps: Matrix,
}

impl Table {
    pub fn new(rows: &FlexTensor, distinct: &[u32], weight: Option<&FlexTensor>) -> Self {
        let [_, _, inputs] = blocks_of(rows);
        let weights = weight.map(Matrix::side_by_side);
        let columns = weights.as_ref().map_or(padded(inputs), |weights| weights.columns);
        let mut taps = Matrix::stale(distinct.len() + 1, columns);
        taps.row_mut(distinct.len()).fill(0.0);
        let blocks = taps.data.par_chunks_mut(BLOCK * columns).zip(distinct.par_chunks(BLOCK));
        blocks.for_each_init(
            || Matrix::stale(BLOCK, padded(inputs)),
            |block, (out, ids)| match &weights {
                Some(weights) => {
                    gather(&mut block.data, rows, ids);
                    multiply(out, block.left(ids.len(), inputs), weights.right());
                }
                None => gather(out, rows, ids),
            },
        );
        Self { rows: rows.clone(), weights, taps }
    }

    /// The gradients of the rows and of the weights, from that of each window's sum. A window that is
    /// not `live` has none, and its row of `sums` is not read.
    pub fn backward(self, windows: &Windows, sums: &Matrix, live: &[bool]) -> (FlexTensor, Option<Matrix>) {
        let Self { rows, weights, taps } = self;
        let ([_, count, inputs], columns) = (blocks_of(&rows), taps.columns);
        drop(taps);
        let (readers, transposed) =
            rayon::join(|| readers(windows, live), || weights.as_ref().map(Matrix::transposed));
        let pass = Backward { rows: &rows, distinct: &windows.distinct, readers, sums, transposed, columns };

        let mut weight_gradient = None;
        let row_gradient = recycle::gradient([count, inputs], |all| {
            // The distinct rows ascend, so each piece owns one stretch of the gradient.
            let size = piece_size(pass.distinct.len());
            let (mut all, mut first_row, mut pieces) = (Cutter(all), 0, Vec::new());
            for first in (0..pass.distinct.len()).step_by(size) {
                let end_row = pass.distinct.get(first + size).map_or(count, |&row| row as usize);
                let slots = first..pass.distinct.len().min(first + size);
                pieces.push((slots, first_row, all.take((end_row - first_row) * inputs)));
                first_row = end_row;
            }
            let partial: Vec<_> = pieces
                .into_par_iter()
                .with_max_len(1)
                .map(|(slots, row, out)| pass.piece(slots, row, out))
                .collect();
            weight_gradient = partial.into_iter().flatten().reduce(Matrix::plus);
        });
        (row_gradient, weight_gradient)
    }
}

fn gather(out: &mut [f32], rows: &FlexTensor, ids: &[u32]) {
    let ([_, _, inputs], rows) = (blocks_of(rows), values(rows));
    for (out, &id) in out.chunks_exact_mut(padded(inputs)).zip(ids) {
        copy_padded(out, &rows[id as usize * inputs..][..inputs]);
    }
}

/// A window that reads a slot, and the tap with which it does.
#[derive(Clone, Copy, Default)]
struct Reader {
    window: u32,
    tap: u32,
}

/// The readers of each slot, by a counting sort. Summing over them needs no lock and no copy of the
/// gradient for each thread, and always adds in the same order.
fn readers(windows: &Windows, live: &[bool]) -> Sequences<Reader> {
    fn each(windows: &Windows, live: &[bool], mut visit: impl FnMut(usize, Reader)) {
        for sequence in 0..windows.sequences() {
            for (window, slots) in windows.range(sequence).zip(windows.of(sequence)).filter(|(w, _)| live[*w])
            {
                for (tap, &slot) in slots.iter().enumerate() {
                    visit(slot as usize, Reader { window: window as u32, tap: tap as u32 });
                }
            }
        }
    }
    let mut counts = vec![0; windows.distinct.len() + 1];
    each(windows, live, |slot, _| counts[slot] += 1);
    let offsets = offsets_of(counts);
    let (mut next, mut all) = (offsets.clone(), vec![Reader::default(); offsets[offsets.len() - 1]]);
    each(windows, live, |slot, reader| {
        all[next[slot]] = reader;
        next[slot] += 1;
    });
    Sequences::from_parts(all, offsets)
}

struct Backward<'a> {
    rows: &'a FlexTensor,
    distinct: &'a [u32],
    readers: Sequences<Reader>,
    sums: &'a Matrix,
    transposed: Option<Matrix>,
    columns: usize,
}

impl Backward<'_> {
    /// Writes the rows' gradient from `first_row` on, and returns these slots' share of the weights'.
    fn piece(&self, slots: std::ops::Range<usize>, first_row: usize, out: &mut [f32]) -> Option<Matrix> {
        let [_, _, inputs] = blocks_of(self.rows);
        let (mut taps, mut block) =
            (Matrix::stale(BLOCK, self.columns), Matrix::stale(BLOCK, padded(inputs)));
        let mut weights =
            self.transposed.as_ref().map(|transposed| (transposed, Matrix::zeros(inputs, self.columns)));
        let mut written = 0;
        for first in slots.clone().step_by(BLOCK) {
            let ids = &self.distinct[first..slots.end.min(first + BLOCK)];
            sum_readers(
                &mut taps.data[..ids.len() * self.columns],
                self.columns,
                first,
                &self.readers,
                self.sums,
            );
            let gradients = match &mut weights {
                Some((transposed, gradient)) => {
                    gather(&mut block.data, self.rows, ids);
                    multiply_add(
                        &mut gradient.data,
                        block.left(ids.len(), inputs).transposed(),
                        taps.right(),
                    );
                    multiply(&mut block.data, taps.left(ids.len(), self.columns), transposed.right());
                    &block
                }
                None => &taps,
            };
            for (index, &id) in ids.iter().enumerate() {
                let start = (id as usize - first_row) * inputs;
                out[written..start].fill(0.0);
                written = start + inputs;
                out[start..written].copy_from_slice(&gradients.row(index)[..inputs]);
            }
        }
        out[written..].fill(0.0);
        weights.map(|(_, gradient)| gradient)
    }
}

vectorized! {
    /// The gradient of the table's rows from `first` on.
    fn sum_readers<'a>(simd: S, out: &'a mut [f32], columns: usize, first: usize, readers: &'a Sequences<Reader>, sums: &'a Matrix) {
        out.fill(0.0);
        for (index, out) in out.chunks_exact_mut(columns).enumerate() {
            for reader in &readers[first + index] {
                add(simd, &mut out[reader.tap as usize * sums.columns..], sums.row(reader.window as usize));
            }
        }
    }
}
