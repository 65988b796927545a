//! The backward pass.

use std::ops::Range;

use burn::backend::flex::FlexTensor;
use rayon::prelude::*;

use super::forward::Pass;
use crate::kernels::bridge::Tape;
use crate::kernels::cpu::ahead::Ahead;
use crate::kernels::cpu::attention::{self, Params};
use crate::kernels::cpu::matrix::Matrix;
use crate::kernels::cpu::pieces::{Cutter, both, on_workers};
use crate::kernels::cpu::readers::WindowGradients;
use crate::kernels::cpu::reduce;
use crate::kernels::operands::Reduce;

impl Tape<FlexTensor> for Pass {
    fn backward(self, gradient: FlexTensor, _: &[bool]) -> Vec<Option<FlexTensor>> {
        on_workers(self.layer.windows.count(), || self.gradients(&gradient))
    }
}

impl Pass {
    fn gradients(mut self, above: &FlexTensor) -> Vec<Option<FlexTensor>> {
        let windows = self.layer.windows.clone();
        // The gradient of each window's sum takes the place of its `z`.
        let mut sums =
            self.hidden.take().unwrap_or_else(|| Matrix::stale(windows.count(), self.layer.columns));
        let mut live = matches!(self.layer.reduce, Reduce::Max).then(|| vec![false; windows.count()]);
        let through_pooling = || {
            let upstream = Matrix::from_tensor(above);
            match &mut live {
                Some(live) => (self.backward_max(&upstream, &mut sums, live), None),
                None => self.backward_pieces(&upstream, &mut sums),
            }
        };
        let (way_back, (bias, attention)) = both(|| self.layer.table.way_back(&windows), through_pooling);
        let gradients = WindowGradients { rows: &sums, live: live.as_deref() };
        let (rows, weight) = self.layer.table.backward(windows.distinct(), way_back, gradients);
        let filters = weight.map(|weight| [weight, bias]).into_iter().flatten();
        let attention = attention.map(|sums| [sums.weight, sums.bias, sums.context]).into_iter().flatten();
        let params = filters.chain(attention).zip(&self.layer.operands[1..]);
        std::iter::once(rows)
            .chain(params.map(|(gradient, like)| gradient.into_shape_of(like)))
            .map(Some)
            .collect()
    }

    /// Writes `sums`, and returns the gradients of the bias and the attention.
    fn backward_pieces(&self, upstream: &Matrix, sums: &mut Matrix) -> (Matrix, Option<Params>) {
        let mut all = Cutter(&mut sums.data);
        let share = |piece| (all.take(self.layer.rows_of(&piece).len() * self.layer.columns), piece);
        let pieces: Vec<_> = self.layer.pieces().into_iter().map(share).collect();
        let attention = match &self.layer.reduce {
            Reduce::Attend(params) => Some((params, params.weight.transposed())),
            _ => None,
        };
        let run = |(sums, piece)| self.backward_piece(piece, upstream, attention.as_ref(), Cutter(sums));
        let (bias, attention): (Vec<_>, Vec<_>) = pieces.into_par_iter().with_max_len(1).map(run).unzip();
        let bias = bias.into_iter().fold(Matrix::zeros(1, self.layer.columns), Matrix::plus);
        (bias, Params::sum(attention.into_iter().flatten()))
    }

    /// Writes `sums`, and returns this piece's share of the gradients of the bias and the attention.
    fn backward_piece(
        &self,
        piece: Range<usize>,
        upstream: &Matrix,
        attention: Option<&(&Params, Matrix)>,
        mut sums: Cutter<f32>,
    ) -> (Matrix, Option<Params>) {
        let (layer, columns) = (&self.layer, self.layer.columns);
        let (tiles, tallest) = layer.tiles(piece);
        let [mut features, mut before_tanh, mut after_relu] =
            [(); 3].map(|()| Matrix::stale(tallest, columns));
        let mut bias = Matrix::zeros(1, columns);
        let mut attention = attention.map(|(params, transposed)| (params, transposed, params.zeros_like()));
        let mut ahead = Ahead::default();
        for (index, tile) in tiles.iter().cloned().enumerate() {
            let rows = layer.rows_of(&tile);
            let (count, sums) = (rows.len(), sums.take(rows.len() * columns));
            layer.write_features(tile.clone(), index > 0 && attention.is_some(), &mut features.data);
            let gradient: &[f32] = if let Some((params, transposed, gradients)) = &mut attention {
                let (kept, upstream) =
                    ((&*sums, &self.weights[rows]), &upstream.data[tile.start * columns..]);
                attention::backward(
                    params,
                    layer.tile(&tile),
                    kept,
                    upstream,
                    &mut before_tanh.data,
                    gradients,
                );
                let inputs = features.left(count, layer.features).transposed();
                ahead.restart(2);
                if let Some(next) = tiles.get(index + 1) {
                    ahead.push_after(sums, layer.rows_of(next).len() * columns);
                    layer.list_taps(next, &mut ahead);
                }
                ahead.multiply_add(&mut gradients.weight.data, inputs, before_tanh.right());
                ahead.multiply(
                    &mut after_relu.data,
                    before_tanh.left(count, layer.features),
                    transposed.right(),
                );
                &after_relu.data
            } else if let Reduce::Mean = layer.reduce {
                for sequence in tile {
                    let own = layer.windows.range(sequence);
                    let share = 1.0 / own.len() as f32;
                    for row in own {
                        let out = after_relu.row_mut(row - rows.start).iter_mut();
                        out.zip(upstream.row(sequence)).for_each(|(out, value)| *out = value * share);
                    }
                }
                &after_relu.data
            } else {
                &upstream.data[rows.start * columns..]
            };
            match layer.bias {
                Some(_) => reduce::through_relu(&features.data, gradient, sums, &mut bias.data),
                None => sums.copy_from_slice(&gradient[..sums.len()]),
            }
        }
        (bias, attention.map(|(_, _, gradients)| gradients))
    }

    /// Only the windows that won get a gradient. Returns the bias's.
    fn backward_max(&self, upstream: &Matrix, sums: &mut Matrix, live: &mut [bool]) -> Matrix {
        let (layer, mut bias) = (&self.layer, Matrix::zeros(1, self.layer.columns));
        for sequence in
            (0..layer.windows.sequences()).filter(|&sequence| !layer.windows.range(sequence).is_empty())
        {
            let passes = |&feature: &usize| layer.bias.is_none() || self.output.row(sequence)[feature] > 0.0;
            for feature in (0..layer.features).filter(passes) {
                let window = layer.windows.offsets[sequence]
                    + self.winners[sequence * layer.columns + feature] as usize;
                if !std::mem::replace(&mut live[window], true) {
                    sums.row_mut(window).fill(0.0);
                }
                sums.row_mut(window)[feature] = upstream.row(sequence)[feature];
                bias.data[feature] += upstream.row(sequence)[feature];
            }
        }
        bias
    }
}
