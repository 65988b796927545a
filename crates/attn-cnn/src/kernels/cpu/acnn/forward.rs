//! The forward pass.

use std::ops::Range;

use burn::backend::flex::FlexTensor;
use rayon::prelude::*;

use super::layer::Layer;
use crate::kernels::cpu::ahead::Ahead;
use crate::kernels::cpu::attention;
use crate::kernels::cpu::matrix::Matrix;
use crate::kernels::cpu::pieces::{Cutter, TILE, piece_size, runs};
use crate::kernels::cpu::reduce;
use crate::kernels::operands::Reduce;

/// One piece's part of each of a forward pass's results.
struct Outputs<'a> {
    output: Cutter<'a, f32>,
    hidden: Cutter<'a, f32>,
    weights: Cutter<'a, f32>,
    winners: Cutter<'a, u32>,
}

impl<'a> Outputs<'a> {
    fn take(&mut self, layer: &Layer, sequences: &Range<usize>) -> Self {
        let windows = layer.rows_of(sequences).len();
        let rows = if matches!(layer.reduce, Reduce::Keep) { windows } else { sequences.len() };
        Self {
            output: Cutter(self.output.take(rows * layer.columns)),
            hidden: Cutter(self.hidden.take(windows * layer.columns)),
            weights: Cutter(self.weights.take(windows)),
            winners: Cutter(self.winners.take(rows * layer.columns)),
        }
    }
}

/// A forward pass.
#[derive(Debug)]
pub(super) struct Pass {
    pub layer: Layer,
    pub output: Matrix,
    /// Attention's `z` for each window, if a backward pass may follow. Features are cheaper to gather again.
    pub hidden: Option<Matrix>,
    /// Attention's `α` for each window.
    pub weights: Vec<f32>,
    /// Under max pooling, the window of its sequence that each output came from.
    pub winners: Vec<u32>,
}

impl Pass {
    pub(super) fn forward(layer: Layer, tracked: bool) -> (FlexTensor, Self) {
        let (windows, sequences, columns) = (layer.windows.count(), layer.windows.sequences(), layer.columns);
        let attends = matches!(layer.reduce, Reduce::Attend(_));
        let mut output =
            Matrix::stale(if matches!(layer.reduce, Reduce::Keep) { windows } else { sequences }, columns);
        let mut hidden = (attends && tracked).then(|| Matrix::stale(windows, columns));
        let mut weights = vec![0.0; if attends { windows } else { 0 }];
        let mut winners = vec![0; if matches!(layer.reduce, Reduce::Max) { sequences * columns } else { 0 }];

        let mut all = Outputs {
            output: Cutter(&mut output.data),
            hidden: Cutter(hidden.as_mut().map_or(&mut [], |hidden| &mut hidden.data)),
            weights: Cutter(&mut weights),
            winners: Cutter(&mut winners),
        };
        // No sum runs across pieces here, so small ones can keep every thread busy to the end.
        let pieces = runs(&layer.windows.offsets, 0..sequences, piece_size(windows).min(8 * TILE));
        let pieces: Vec<_> = pieces.into_iter().map(|piece| (all.take(&layer, &piece), piece)).collect();
        pieces
            .into_par_iter()
            .with_max_len(1)
            .for_each(|(outputs, piece)| forward_piece(&layer, piece, outputs));
        (output.to_tensor(layer.features), Self { layer, output, hidden, weights, winners })
    }
}

fn forward_piece(layer: &Layer, piece: Range<usize>, mut outputs: Outputs) {
    if let Reduce::Keep = layer.reduce {
        return layer.write_features(piece, false, outputs.output.0);
    }
    let ((tiles, tallest), columns) = (layer.tiles(piece), layer.columns);
    let mut features = Matrix::stale(tallest, columns);
    let mut scratch = Matrix::stale(tallest, columns);
    let mut ahead = Ahead::default();
    for (index, tile) in tiles.iter().cloned().enumerate() {
        if let Reduce::Attend(params) = &layer.reduce {
            let (rows, out) = (layer.rows_of(&tile).len(), outputs.take(layer, &tile));
            layer.write_features(tile.clone(), index > 0, &mut features.data);
            ahead.restart(1);
            let is_kept = !out.hidden.0.is_empty();
            if let Some(next) = tiles.get(index + 1) {
                layer.list_taps(next, &mut ahead);
                ahead.push_after(out.hidden.0, if is_kept { layer.rows_of(next).len() * columns } else { 0 });
            }
            let hidden = if is_kept { out.hidden.0 } else { &mut scratch.data };
            ahead.multiply(hidden, features.left(rows, layer.features), params.weight.right());
            attention::forward(params, layer.tile(&tile), hidden, out.weights.0, out.output.0);
            continue;
        }
        for sequence in tile {
            let rows = &mut features.data[..layer.windows.range(sequence).len() * columns];
            let out = outputs.take(layer, &(sequence..sequence + 1));
            layer.write_features(sequence..sequence + 1, false, rows);
            match layer.reduce {
                Reduce::Max => reduce::max(rows, out.output.0, out.winners.0),
                _ => reduce::mean(rows, out.output.0),
            }
        }
    }
}
