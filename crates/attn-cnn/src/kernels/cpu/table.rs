//! A batch's tap table, and the way back from its windows' gradients to those of the rows and the weights.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use rayon::prelude::*;

use super::ahead::Ahead;
use super::matrix::{Matrix, blocks_of, padded};
use super::pieces::Cutter;
use super::readers::{Readers, TapGradients, WindowGradients};
use super::row_gradient;
use super::taps::{BLOCK, gather, list_rows, taps_of};
use crate::kernels::windows::Windows;

#[derive(Debug)]
pub(super) struct Table {
    rows: FlexTensor,
    /// `None` stands for the identity.
    weights: Option<Matrix>,
    /// Each row holds the taps side by side.
    pub taps: Arc<Matrix>,
    /// Whether it has a row for each id, and not for each slot.
    is_whole: bool,
}

impl Table {
    pub fn new(rows: &FlexTensor, distinct: &[u32], weight: Option<&FlexTensor>) -> Self {
        let weights = weight.map(Matrix::side_by_side);
        let taps = Arc::new(taps_of(rows, distinct, weights.as_ref()));
        Self { rows: rows.clone(), weights, taps, is_whole: false }
    }

    /// From the taps of every row. It has no backward pass.
    pub fn whole(rows: &FlexTensor, taps: Arc<Matrix>) -> Self {
        Self { rows: rows.clone(), weights: None, taps, is_whole: true }
    }

    /// Each item's row of the taps.
    pub fn rows_of_items<'a>(&self, windows: &'a Windows) -> &'a [u32] {
        if self.is_whole { windows.ids.values() } else { &windows.slots().of_items }
    }

    /// What [`backward`](Self::backward) needs besides the gradients, and can be made while those are.
    pub fn way_back(&self, windows: &Windows) -> WayBack {
        WayBack { readers: Readers::of(windows), transposed: self.weights.as_ref().map(Matrix::transposed) }
    }

    /// The gradients of the rows and of the weights, from that of each window's sum.
    pub fn backward(
        self,
        distinct: &[u32],
        way_back: WayBack,
        gradients: WindowGradients,
    ) -> (FlexTensor, Option<Matrix>) {
        let Self { rows, taps, is_whole, .. } = self;
        assert!(!is_whole, "a kept table serves only passes without gradients");
        let [_, count, inputs] = blocks_of(&rows);
        let columns = taps.columns;
        drop(taps);
        let WayBack { ref readers, transposed } = way_back;
        let pass = Backward { rows: &rows, distinct, readers, gradients, transposed, columns };

        let mut weight_gradient = None;
        let row_gradient = row_gradient::write([count, inputs], distinct, |all| {
            // The distinct rows ascend, so each piece owns one stretch of the gradient.
            let size = readers.piece_size;
            let mut all = Cutter(all);
            let mut first_row = 0;
            let mut pieces = Vec::new();
            for first in (0..distinct.len()).step_by(size) {
                let end_row = distinct.get(first + size).map_or(count, |&row| row as usize);
                let slots = first..distinct.len().min(first + size);
                pieces.push((slots, first_row, all.take((end_row - first_row) * inputs)));
                first_row = end_row;
            }
            let partial: Vec<_> = pieces
                .into_par_iter()
                .with_max_len(1)
                .map(|(slots, row, out)| pass.piece(slots, row, out))
                .collect();
            weight_gradient = Matrix::sum(partial.into_iter().flatten().collect());
        });
        (row_gradient, weight_gradient)
    }
}

pub(super) struct WayBack {
    readers: Readers,
    transposed: Option<Matrix>,
}

struct Backward<'a> {
    rows: &'a FlexTensor,
    distinct: &'a [u32],
    readers: &'a Readers,
    gradients: WindowGradients<'a>,
    transposed: Option<Matrix>,
    columns: usize,
}

impl Backward<'_> {
    /// Writes these slots' rows of the gradient, of which `out` starts at `first_row`, and returns their share of
    /// the weights' gradient.
    fn piece(&self, slots: Range<usize>, first_row: usize, out: &mut [f32]) -> Option<Matrix> {
        let [_, _, inputs] = blocks_of(self.rows);
        let mut taps = Matrix::stale(BLOCK, self.columns);
        let mut block = Matrix::stale(BLOCK, padded(inputs));
        let mut weights =
            self.transposed.as_ref().map(|transposed| (transposed, Matrix::stale(inputs, self.columns)));
        let place_of = |id: u32| (id as usize - first_row) * inputs..(id as usize - first_row + 1) * inputs;
        let block_from = |first: usize| first..slots.end.min(first + BLOCK);
        let mut ahead = Ahead::default();
        let mut sums = TapGradients::new(
            self.readers,
            slots.start / self.readers.piece_size,
            self.gradients,
            self.columns,
        );
        for own in slots.clone().step_by(BLOCK).map(block_from) {
            let ids = &self.distinct[own.clone()];
            let is_first = own.start == slots.start;
            let next = block_from(own.end);
            sums.write(own, &mut taps.data);
            let gradients = match &mut weights {
                Some((transposed, gradient)) => {
                    gather(&mut block.data, self.rows, ids);
                    ahead.restart(2);
                    ids.iter().for_each(|&id| ahead.push(&out[place_of(id)]));
                    list_rows(self.rows, &self.distinct[next.clone()], &mut ahead);
                    sums.list(next, &mut ahead);
                    let product = if is_first { Ahead::multiply } else { Ahead::multiply_add };
                    product(
                        &mut ahead,
                        &mut gradient.data,
                        block.left(ids.len(), inputs).transposed(),
                        taps.right(),
                    );
                    ahead.multiply(&mut block.data, taps.left(ids.len(), self.columns), transposed.right());
                    &block
                }
                None => &taps,
            };
            for (index, &id) in ids.iter().enumerate() {
                out[place_of(id)].copy_from_slice(&gradients.row(index)[..inputs]);
            }
        }
        weights.map(|(_, gradient)| gradient)
    }
}
