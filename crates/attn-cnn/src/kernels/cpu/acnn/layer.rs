//! What both passes know of a layer.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;

use crate::kernels::cpu::attention::{Params, Tile};
use crate::kernels::cpu::matrix::{Matrix, blocks_of, padded};
use crate::kernels::cpu::pieces::{TILE, piece_size, rows_of, runs};
use crate::kernels::cpu::reduce;
use crate::kernels::cpu::table::Table;
use crate::kernels::operands::Reduce;
use crate::kernels::windows::Windows;

/// The operands, laid out for the kernels.
#[derive(Debug)]
pub(super) struct Layer {
    /// The rows, then the convolution's two parameters if any, then the attention's three if any.
    pub operands: Vec<FlexTensor>,
    pub windows: Arc<Windows>,
    pub table: Table,
    pub bias: Option<Matrix>,
    pub reduce: Reduce<Params>,
    /// Features of a window, without and with padding.
    pub features: usize,
    pub columns: usize,
}

impl Layer {
    pub fn new(operands: Vec<FlexTensor>, windows: Arc<Windows>, convolves: bool, kind: Reduce<()>) -> Self {
        let table = Table::new(&operands[0], &windows.distinct, convolves.then(|| &operands[1]));
        let bias = convolves.then(|| Matrix::side_by_side(&operands[2]));
        let reduce = match (kind, operands.last_chunk()) {
            (Reduce::Attend(()), Some(attention)) => Reduce::Attend(Params::new(attention)),
            (Reduce::Mean, _) => Reduce::Mean,
            (Reduce::Max, _) => Reduce::Max,
            _ => Reduce::Keep,
        };
        let [_, _, features] = blocks_of(&operands[usize::from(convolves)]);
        Self { operands, windows, table, bias, reduce, features, columns: padded(features) }
    }

    pub fn pieces(&self) -> Vec<Range<usize>> {
        runs(&self.windows.offsets, 0..self.windows.sequences(), piece_size(self.windows.count()))
    }

    /// A piece's tiles, and the rows of the tallest.
    pub fn tiles(&self, piece: Range<usize>) -> (Vec<Range<usize>>, usize) {
        let tiles = runs(&self.windows.offsets, piece, TILE);
        let tallest = tiles.iter().map(|tile| self.rows_of(tile).len()).max().unwrap_or(0);
        (tiles, tallest)
    }

    pub fn rows_of(&self, sequences: &Range<usize>) -> Range<usize> {
        rows_of(&self.windows.offsets, sequences)
    }

    pub fn tile(&self, sequences: &Range<usize>) -> Tile<'_> {
        Tile(&self.windows.offsets[sequences.start..=sequences.end])
    }

    pub fn write_features(&self, sequences: Range<usize>, out: &mut [f32]) {
        reduce::features(&self.table.taps, self.bias.as_ref(), &self.windows, sequences, out);
    }
}
