//! Convolution over grids. There are few channels, so it is direct, and no matrix product.

use cubecl::prelude::*;

use super::atlas::{Atlas, Entry, NO_WINNER, field, locate};
use crate::kernels::gpu::device::{Buffer, cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, total, zero};
use crate::kernels::gpu::view::View;

/// The filters' gradient is summed in strips of parts, with about this many units in all.
const BUSY_UNITS: usize = 1 << 18;
const LEAST_STRIP: usize = 16;

pub(super) struct Convolved {
    cells: Buffer,
    inputs: usize,
    width: usize,
    filters: usize,
    /// A row for each tap and input.
    weight: Matrix,
    bias: Matrix,
}

impl Convolved {
    /// The operands are the cells, the weight as a matrix, and the bias.
    pub fn new(operands: &[View], width: usize) -> Self {
        let (inputs, filters) = (operands[0].shape[2], operands[2].shape[2]);
        assert_eq!(operands[1].shape, [1, width * width * inputs, filters]);
        let (cells, weight, bias) = (operands[0].packed(), operands[1].rows(), operands[2].rows());
        Self { cells, inputs, width, filters, weight, bias }
    }

    /// Each cell's features, before the ReLU.
    pub fn features(&self, atlas: &Atlas) -> Matrix {
        let out = Matrix::stale(&self.weight.gpu, atlas.cells, self.weight.quads);
        // SAFETY: the atlas is that of the cells, and `new` checked the weight's shape.
        unsafe {
            convolve::launch_unchecked(
                &out.gpu.client,
                cubes_for(out.rows * out.quads),
                units(),
                self.cells.arg(),
                self.weight.arg(),
                self.bias.arg(),
                atlas.entries.arg(),
                out.arg(),
                atlas.grids,
                atlas.cells,
                self.inputs,
                out.quads,
                self.width,
            );
        }
        out
    }

    /// The gradient of the cells, from that of their features.
    pub fn cell_gradients(&self, features: &Matrix, atlas: &Atlas) -> View {
        let (gpu, count) = (&features.gpu, atlas.cells * self.inputs);
        assert_eq!((features.rows, features.quads), (atlas.cells, self.weight.quads));
        let out = gpu.stale(count);
        // SAFETY: the shapes are checked above and in `new`.
        unsafe {
            convolve_back::launch_unchecked(
                &gpu.client,
                cubes_for(count),
                units(),
                features.arg(),
                self.weight.arg(),
                atlas.entries.arg(),
                out.arg(),
                atlas.grids,
                atlas.cells,
                self.inputs,
                features.quads,
                self.width,
            );
        }
        View::dense(gpu, out, [1, atlas.cells, self.inputs])
    }

    /// The gradients of the weight and the bias, from that of the maxima. Only the winners' patches are read.
    pub fn filter_gradients(&self, above: &Matrix, winners: &Buffer, atlas: &Atlas) -> [View; 2] {
        let Matrix { ref gpu, rows, quads, .. } = self.weight;
        assert_eq!(above.quads, quads);
        let strip = above.rows.div_ceil(BUSY_UNITS.div_ceil(rows * quads * 4)).max(LEAST_STRIP);
        let strips = above.rows.div_ceil(strip);
        let (weight, bias) = (Matrix::stale(gpu, strips, rows * quads), Matrix::stale(gpu, strips, quads));
        // SAFETY: `above` and `winners` have a row for each part, and a winner is a cell of its part's grid.
        unsafe {
            sum_patches::launch_unchecked(
                &gpu.client,
                cubes_for(strips * rows * quads * 4),
                units(),
                above.arg(),
                winners.arg(),
                self.cells.arg(),
                atlas.entries.arg(),
                weight.arg(),
                bias.arg(),
                above.rows,
                above.rows / atlas.grids,
                strip,
                strips,
                self.inputs,
                quads * 4,
                self.width,
            );
        }
        let weight = weight.column_sums().reshaped(rows, quads);
        [weight.corner(rows, self.filters), bias.column_sums().corner(1, self.filters)]
    }
}

/// The first row or column that a filter centred on `centre` covers.
#[cube]
fn first_covered(centre: usize, reach: usize) -> usize {
    max(centre, reach) - reach
}

#[cube(launch_unchecked)]
fn convolve(
    values: &[f32],
    weight: &[Quad],
    bias: &[Quad],
    atlas: &[Entry],
    out: &mut [Quad],
    grids: usize,
    cells: usize,
    inputs: usize,
    quads: usize,
    width: usize,
) {
    let at = position();
    if at < cells * quads {
        let quad = at % quads;
        let place = locate(atlas, grids, at / quads);
        let reach = width / 2;
        let left = first_covered(place.column, reach);
        // A row of the patch is one run of values, and of the weight's rows.
        let run = (min(place.column + reach + 1, place.columns) - left) * inputs;
        let mut sum = bias[quad];
        for row in first_covered(place.row, reach)..min(place.row + reach + 1, place.rows) {
            let source = (place.first + row * place.columns + left) * inputs;
            let tap = ((row + reach - place.row) * width + left + reach - place.column) * inputs;
            for step in 0..run {
                sum = fma(Quad::new(values[source + step]), weight[(tap + step) * quads + quad], sum);
            }
        }
        out[at] = sum;
    }
}

#[cube(launch_unchecked)]
fn convolve_back(
    features: &[Quad],
    weight: &[Quad],
    atlas: &[Entry],
    out: &mut [f32],
    grids: usize,
    cells: usize,
    inputs: usize,
    quads: usize,
    width: usize,
) {
    let at = position();
    if at < cells * inputs {
        let place = locate(atlas, grids, at / inputs);
        let reach = width / 2;
        let mut sum = zero();
        for row in first_covered(place.row, reach)..min(place.row + reach + 1, place.rows) {
            for column in first_covered(place.column, reach)..min(place.column + reach + 1, place.columns) {
                let source = (place.first + row * place.columns + column) * quads;
                let tap = (place.row + reach - row) * width + place.column + reach - column;
                let filters = (tap * inputs + at % inputs) * quads;
                for quad in 0..quads {
                    sum = fma(features[source + quad], weight[filters + quad], sum);
                }
            }
        }
        out[at] = total(sum);
    }
}

/// One unit for each strip, tap, input and filter. Those of the first tap and input also sum the bias.
#[cube(launch_unchecked)]
fn sum_patches(
    above: &[f32],
    winners: &[u32],
    values: &[f32],
    atlas: &[Entry],
    weight: &mut [f32],
    bias: &mut [f32],
    parts: usize,
    parts_of_grid: usize,
    strip_parts: usize,
    strips: usize,
    inputs: usize,
    filters: usize,
    width: usize,
) {
    let at = position();
    let patch = width * width * inputs;
    if at < strips * patch * filters {
        let filter = at % filters;
        let source = at / filters % patch;
        let strip = at / filters / patch;
        let down = source / inputs / width;
        let across = source / inputs % width;
        let reach = width / 2;
        let mut sum = 0.0f32;
        let mut plain_sum = 0.0f32;
        for part in strip * strip_parts..min((strip + 1) * strip_parts, parts) {
            let winner = winners[part * filters + filter];
            if winner != NO_WINNER {
                let entry = atlas[part / parts_of_grid];
                let first = field(entry, 0usize);
                let columns = field(entry, 2usize);
                let gradient = above[part * filters + filter];
                // Both are `reach` too large, which keeps them from going below zero.
                let row = (winner as usize - first) / columns + down;
                let column = (winner as usize - first) % columns + across;
                if row >= reach
                    && row < field(entry, 1usize) + reach
                    && column >= reach
                    && column < columns + reach
                {
                    let cell = first + (row - reach) * columns + column - reach;
                    sum = fma(gradient, values[cell * inputs + source % inputs], sum);
                }
                plain_sum += gradient;
            }
        }
        weight[at] = sum;
        if source == 0 {
            bias[strip * filters + filter] = plain_sum;
        }
    }
}
