//! What both passes know of a layer.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;

use crate::kernels::cpu::ahead::Ahead;
use crate::kernels::cpu::attention::{Params, Tile};
use crate::kernels::cpu::kept_taps::KeptTaps;
use crate::kernels::cpu::matrix::{Matrix, blocks_of, padded};
use crate::kernels::cpu::pieces::{TILE, piece_size, rows_of, runs};
use crate::kernels::cpu::reduce::{self, Source};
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
    /// There is a convolution if there are `kept` taps, which serve only a pass that is not `tracked`.
    pub fn new(
        operands: Vec<FlexTensor>,
        windows: Arc<Windows>,
        kept: Option<&KeptTaps>,
        kind: Reduce<()>,
        tracked: bool,
    ) -> Self {
        let convolves = kept.is_some();
        let whole = kept.and_then(|kept| match tracked {
            true => {
                kept.forget();
                None
            }
            false => kept.of(&operands[0], &operands[1], || windows.distinct().len()),
        });
        let table = match whole {
            Some(taps) => Table::whole(&operands[0], taps),
            None => Table::new(&operands[0], windows.distinct(), convolves.then(|| &operands[1])),
        };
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

    /// `is_fetched` says that a product has fetched what [`list_taps`](Self::list_taps) listed for them.
    pub fn write_features(&self, sequences: Range<usize>, is_fetched: bool, out: &mut [f32]) {
        let rows_of_items = self.table.rows_of_items(&self.windows);
        let is_fetched = is_fetched && self.rows_of(&sequences).len() <= TILE;
        let source = Source { taps: &self.table.taps, rows_of_items, windows: &self.windows, is_fetched };
        reduce::features(source, self.bias.as_ref(), sequences, out);
    }

    /// Lists the taps that a tile reads, unless it is one sequence too long for the cache.
    pub fn list_taps(&self, sequences: &Range<usize>, ahead: &mut Ahead) {
        if self.rows_of(sequences).len() <= TILE {
            let items = rows_of(self.windows.ids.offsets(), sequences);
            let rows = &self.table.rows_of_items(&self.windows)[items];
            rows.iter().for_each(|&row| ahead.push(self.table.taps.row(row as usize)));
        }
    }
}
