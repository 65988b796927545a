//! Convolution and pooling, fused tile by tile.

mod backward;
mod forward;

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::attention::{Params, Tile};
use super::autodiff::{Operand, apply};
use super::matrix::{Matrix, blocks_of, padded};
use super::pieces::{TILE, piece_size, rows_of, runs};
use super::reduce;
use super::table::Table;
use crate::encode::{Attention, Filters, Reduce, Weights};
use crate::windows::Windows;

/// The fused twin of [`crate::portable::encode`], or `None` if the tensors are not ours to read.
pub(crate) fn encode(
    rows: &Tensor<2>,
    windows: &Arc<Windows>,
    filters: Option<&Filters>,
    reduce: &Reduce<Attention>,
) -> Option<(Tensor<2>, Weights)> {
    let filters = match filters {
        Some(filters) => Some([Operand::new(&filters.weight)?, Operand::new(&filters.bias)?]),
        None => None,
    };
    let (kind, attention) = match reduce {
        Reduce::Keep => (Reduce::Keep, None),
        Reduce::Mean => (Reduce::Mean, None),
        Reduce::Max => (Reduce::Max, None),
        Reduce::Attend(Attention { weight, bias, context }) => {
            (Reduce::Attend(()), Some([Operand::new(weight)?, Operand::new(bias)?, Operand::new(context)?]))
        }
    };
    let (convolves, mut weights) = (filters.is_some(), Weights::Equal);
    let forward = |operands, tracked| {
        let (output, pass) = Pass::forward(Layer::new(operands, windows.clone(), convolves, kind), tracked);
        if kind == Reduce::Attend(()) {
            weights = Weights::Host(pass.weights.clone());
        }
        (output, pass)
    };
    let (input, autodiff) = (Operand::new(rows)?, rows.is_autodiff());
    let output = match (filters, attention) {
        (None, None) => apply([input], autodiff, forward),
        (Some([a, b]), None) => apply([input, a, b], autodiff, forward),
        (None, Some([c, d, e])) => apply([input, c, d, e], autodiff, forward),
        (Some([a, b]), Some([c, d, e])) => apply([input, a, b, c, d, e], autodiff, forward),
    };
    Some((output, weights))
}

/// The operands, laid out for the kernels.
#[derive(Debug)]
struct Layer {
    /// The rows, then the convolution's two parameters if any, then the attention's three if any.
    operands: Vec<FlexTensor>,
    windows: Arc<Windows>,
    table: Table,
    bias: Option<Matrix>,
    reduce: Reduce<Params>,
    /// Features of a window, without and with padding.
    features: usize,
    columns: usize,
}

impl Layer {
    fn new(operands: Vec<FlexTensor>, windows: Arc<Windows>, convolves: bool, kind: Reduce<()>) -> Self {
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

    fn pieces(&self) -> Vec<Range<usize>> {
        runs(&self.windows.offsets, 0..self.windows.sequences(), piece_size(self.windows.count()))
    }

    /// A piece's tiles, and the rows of the tallest.
    fn tiles(&self, piece: Range<usize>) -> (Vec<Range<usize>>, usize) {
        let tiles = runs(&self.windows.offsets, piece, TILE);
        let tallest = tiles.iter().map(|tile| self.rows_of(tile).len()).max().unwrap_or(0);
        (tiles, tallest)
    }

    fn rows_of(&self, sequences: &Range<usize>) -> Range<usize> {
        rows_of(&self.windows.offsets, sequences)
    }

    fn tile(&self, sequences: &Range<usize>) -> Tile<'_> {
        Tile(&self.windows.offsets[sequences.start..=sequences.end])
    }

    fn write_features(&self, sequences: Range<usize>, out: &mut [f32]) {
        reduce::features(&self.table.taps, self.bias.as_ref(), &self.windows, sequences, out);
    }
}

/// A forward pass.
#[derive(Debug)]
struct Pass {
    layer: Layer,
    output: Matrix,
    /// Attention's `z` for each window, if a backward pass may follow. Features are cheaper to gather again.
    hidden: Option<Matrix>,
    /// Attention's `α` for each window.
    weights: Vec<f32>,
    /// Under max pooling, the window of its sequence that each output came from.
    winners: Vec<u32>,
}
