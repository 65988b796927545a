//! Dynamic pooling of each grid's cells, or of their convolution.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;

use super::conv::{Filters, NO_WINNER, Scratch, Won};
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::cpu::matrix::{Matrix, blocks_of, copy_padded, padded, values};
use crate::kernels::cpu::pieces::{Cutter, grid_pieces, rows_of};
use crate::kernels::cpu::simd::{lanes, lanes_mut, vectorized};
use crate::kernels::layout::{Layout, span};
use crate::kernels::operands::{Cells, GridFilters};

/// The fused twin of the portable pooling, or `None` if the tensors are not ours to read.
pub(crate) fn pool(input: &Cells, filters: Option<&GridFilters>, size: [usize; 2]) -> Option<Tensor<2>> {
    let cells = Operand::<FlexTensor>::new(&input.cells)?;
    let cells_tracked = cells.is_tracked();
    let forward = |operands: Vec<FlexTensor>, tracked| {
        let filters = operands.get(2).map(|bias| Filters::new(&operands[1], bias));
        let (cells, layout) = (operands[0].clone(), input.layout.clone());
        let channels = filters.as_ref().map_or(input.channels(), |filters| filters.count);
        Pass { cells, cells_tracked, layout, filters, size, channels, winners: Vec::new() }.forward(tracked)
    };
    Some(match filters {
        None => apply([cells], forward),
        Some(GridFilters { weight, bias }) => {
            apply([cells, Operand::new(weight)?, Operand::new(bias)?], forward)
        }
    })
}

#[derive(Debug)]
struct Pass {
    cells: FlexTensor,
    /// Exact matches need no gradient, which saves half of the backward pass.
    cells_tracked: bool,
    layout: Arc<Layout>,
    filters: Option<Filters>,
    size: [usize; 2],
    /// Those of the output.
    channels: usize,
    /// The place of each maximum, in rows of `padded(channels)`, if a backward pass may follow.
    winners: Vec<u32>,
}

impl Pass {
    fn parts(&self) -> usize {
        self.size[0] * self.size[1]
    }

    fn inputs(&self) -> usize {
        blocks_of(&self.cells)[2]
    }

    fn cells_of(&self, grid: usize) -> &[f32] {
        let (offsets, inputs) = (&self.layout.offsets, self.inputs());
        &values(&self.cells)[offsets[grid] * inputs..offsets[grid + 1] * inputs]
    }

    fn forward(mut self, tracked: bool) -> (FlexTensor, Self) {
        let (rows, wide) = (self.layout.sizes.len() * self.parts(), padded(self.channels));
        let mut output = vec![0.0f32; rows * self.channels];
        let mut winners = vec![NO_WINNER; if tracked { rows * wide } else { 0 }];
        let (mut outputs, mut places) = (Cutter(&mut output), Cutter(&mut winners));
        let cut = |grids: Range<usize>| {
            let rows = grids.len() * self.parts();
            (grids, outputs.take(rows * self.channels), places.take(rows * wide))
        };
        let work: Vec<_> = grid_pieces(&self.layout).into_iter().map(cut).collect();
        work.into_par_iter().for_each(|(grids, out, winners)| self.pool_piece(grids, out, winners));
        self.winners = winners;
        (FlexTensor::from_data(TensorData::new(output, [rows, self.channels])), self)
    }

    fn pool_piece(&self, grids: Range<usize>, out: &mut [f32], winners: &mut [u32]) {
        let (wide, mut out, mut winners) = (padded(self.channels), Cutter(out), Cutter(winners));
        let (mut scratch, mut features, mut best) =
            (Scratch::default(), Vec::new(), vec![0.0; self.parts() * wide]);
        let mut spans: [Vec<Range<usize>>; 2] = Default::default();
        for grid in grids {
            let (out, winners) = (out.take(self.parts() * self.channels), winners.take(self.parts() * wide));
            let (cells, size) = (self.cells_of(grid), self.layout.sizes[grid]);
            if cells.is_empty() {
                continue;
            }
            // Starting the maximum from zero is the ReLU.
            let (pitch, floor) = if let Some(filters) = &self.filters {
                filters.convolve(cells, size, &mut scratch, &mut features);
                (filters.pitch(size[1]), 0.0)
            } else {
                features.resize(size[0] * size[1] * wide, 0.0);
                let rows = features.chunks_exact_mut(wide).zip(cells.chunks_exact(self.channels));
                rows.for_each(|(row, cell)| copy_padded(row, cell));
                (size[1], f32::NEG_INFINITY)
            };
            for ((spans, parts), length) in spans.iter_mut().zip(self.size).zip(size) {
                spans.clear();
                spans.extend((0..parts).map(|index| span(index, parts, length)));
            }
            maxima(&features, self.channels, pitch, &spans, floor, &mut best, winners);
            for (out, best) in out.chunks_exact_mut(self.channels).zip(best.chunks_exact(wide)) {
                out.copy_from_slice(&best[..self.channels]);
            }
        }
    }

    fn won<'a>(&'a self, grid: usize, gradient: &'a [f32]) -> Won<'a> {
        let (narrow, wide) = (self.parts() * self.channels, self.parts() * padded(self.channels));
        Won {
            cells: self.cells_of(grid),
            size: self.layout.sizes[grid],
            winners: &self.winners[grid * wide..][..wide],
            gradient: &gradient[grid * narrow..][..narrow],
        }
    }

    /// Writes these grids' cells' gradient unless `out` is empty, and returns their share of the filters'.
    fn backward_piece(
        &self,
        grids: Range<usize>,
        gradient: &[f32],
        by_filter: Option<&Matrix>,
        out: &mut [f32],
    ) -> Option<Matrix> {
        let (mut out, mut scratch) = (Cutter(out), Scratch::default());
        let mut conv = self
            .filters
            .as_ref()
            .zip(by_filter)
            .map(|(filters, by_filter)| (filters, by_filter, filters.zero_gradient()));
        for grid in grids.map(|grid| self.won(grid, gradient)).filter(|grid| !grid.cells.is_empty()) {
            let out = out.take(grid.cells.len());
            if let Some((filters, by_filter, sums)) = &mut conv {
                filters.backward(grid, by_filter, &mut scratch, sums, out);
                continue;
            }
            let parts = grid
                .winners
                .chunks_exact(padded(self.channels))
                .zip(grid.gradient.chunks_exact(self.channels));
            for (channel, (&winner, gradient)) in
                parts.flat_map(|(places, sizes)| places.iter().zip(sizes).enumerate())
            {
                if winner != NO_WINNER {
                    out[winner as usize * self.channels + channel] += gradient;
                }
            }
        }
        conv.map(|(_, _, sums)| sums)
    }
}

impl Tape<FlexTensor> for Pass {
    fn backward(self, gradient: FlexTensor, _: &[bool]) -> Vec<Option<FlexTensor>> {
        let (count, inputs) = (if self.cells_tracked { self.layout.cells() } else { 0 }, self.inputs());
        let (mut cells, by_filter) =
            (vec![0.0f32; count * inputs], self.filters.as_ref().map(Filters::by_filter));
        let mut rest = Cutter(&mut cells);
        let cut =
            |grids: Range<usize>| (rest.take(rows_of(&self.layout.offsets, &grids).len() * inputs), grids);
        let work: Vec<_> = grid_pieces(&self.layout).into_iter().map(cut).collect();
        let piece = |(out, grids)| self.backward_piece(grids, values(&gradient), by_filter.as_ref(), out);
        let partial: Vec<_> = work.into_par_iter().map(piece).collect();

        let mut gradients = vec![FlexTensor::from_data(TensorData::new(cells, [count, inputs]))];
        if let Some((filters, sums)) = self.filters.zip(partial.into_iter().flatten().reduce(Matrix::plus)) {
            gradients.extend(filters.gradients(&sums));
        }
        gradients.into_iter().map(Some).collect()
    }
}

vectorized! {
    /// Each part's largest features above `floor` and, unless `winners` is empty, the first places that have them.
    fn maxima<'a>(
        simd: S,
        features: &'a [f32],
        channels: usize,
        pitch: usize,
        spans: &'a [Vec<Range<usize>>; 2],
        floor: f32,
        out: &'a mut [f32],
        winners: &'a mut [u32],
    ) {
        let (features, out, registers) = (lanes::<S>(features), lanes_mut::<S>(out), padded(channels) / S::F32_LANES);
        let (winners, mut at) = (S::as_mut_simd_u32s(winners).0, 0);
        for rows in &spans[0] {
            for columns in &spans[1] {
                for register in 0..channels.div_ceil(S::F32_LANES) {
                    let (mut best, mut winner) = (simd.splat_f32s(floor), simd.splat_u32s(NO_WINNER));
                    for row in rows.clone() {
                        for place in row * pitch + columns.start..row * pitch + columns.end {
                            let value = features[place * registers + register];
                            winner = simd.select_u32s(simd.greater_than_f32s(value, best), simd.splat_u32s(place as u32), winner);
                            best = simd.max_f32s(best, value);
                        }
                    }
                    out[at + register] = best;
                    if let Some(slot) = winners.get_mut(at + register) {
                        *slot = winner;
                    }
                }
                at += registers;
            }
        }
    }
}
