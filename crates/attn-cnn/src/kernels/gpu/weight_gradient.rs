//! The gradients of a weight and its bias, from the layer's input and its output's gradient.

use cubecl::prelude::*;

use super::columns::{ACROSS, sum_column};
use super::device::{cubes, units};
use super::matrix::{Matrix, Quad, padded, zero};
use super::product::Left;
use super::tiles::{
    DEPTH, LEFT_QUADS, RIGHT_QUADS, TILE_UNITS, add_tiles, cleared_sums, load_right, picked_row, tile_units,
};
use super::view::View;

/// The product has few tiles and a very long inner dimension, which is split to make about this many cubes:
/// three for each multiprocessor of the largest GPUs.
const BUSY_CUBES: usize = 384;
const LEAST_SHARE: usize = 4 * DEPTH;

impl Left<'_> {
    /// `selfᵀ · right` as a weight of this shape, whose blocks lie side by side in `right`; and the sum of the rows
    /// of `right`.
    pub fn weight_gradient(self, right: &Matrix, [blocks, inputs, outputs]: [usize; 3]) -> (View, Matrix) {
        let left = self.matrix;
        let gpu = &left.gpu;
        assert!(self.rows > 0 && self.rows <= right.rows);
        assert!(left.quads * 4 == padded(inputs) && right.quads * 4 == blocks * padded(outputs));
        let down = left.quads.div_ceil(LEFT_QUADS);
        let across = right.quads.div_ceil(RIGHT_QUADS);
        let share = self.rows.div_ceil(BUSY_CUBES.div_ceil(down * across)).max(LEAST_SHARE);
        let share = share.next_multiple_of(DEPTH);
        let parts = Matrix::stale(gpu, self.rows.div_ceil(share), (padded(inputs) + 1) * right.quads);
        let weight = Matrix::stale(gpu, padded(inputs), right.quads);
        let bias = Matrix::stale(gpu, 1, right.quads);
        // SAFETY: both factors have `self.rows` rows. For each share of them `parts` has a product and a row of
        // sums, which have the sizes of `weight` and `bias`.
        unsafe {
            multiply_transposed::launch_unchecked(
                &gpu.client,
                cubes(parts.rows * down * across),
                tile_units(),
                left.arg(),
                self.picks.unwrap_or(&left.buffer).arg(),
                right.arg(),
                parts.arg(),
                self.rows,
                share,
                left.quads,
                right.quads,
                down,
                across,
                u32::from(self.picks.is_some()),
            );
            join_parts::launch_unchecked(
                &gpu.client,
                cubes(parts.quads.div_ceil(ACROSS)),
                units(),
                parts.arg(),
                weight.arg(),
                bias.arg(),
                parts.rows,
                weight.rows,
                right.quads,
                right.quads / blocks,
            );
        }
        let whole = View::dense(gpu, weight.buffer, [blocks, padded(inputs), padded(outputs)]);
        (whole.cut([blocks, inputs, outputs]), bias)
    }
}

#[cube(launch_unchecked)]
fn multiply_transposed(
    left: &[Quad],
    picks: &[u32],
    right: &[Quad],
    parts: &mut [Quad],
    rows: usize,
    share: usize,
    left_quads: usize,
    quads: usize,
    down: usize,
    across: usize,
    picked: u32,
) {
    let mut left_tile = Shared::<[Quad]>::new_slice(DEPTH * LEFT_QUADS);
    let mut right_tile = Shared::<[Quad]>::new_slice(DEPTH * RIGHT_QUADS);
    let band = UNIT_POS as usize / 16;
    let lane = UNIT_POS as usize % 16;
    let part = CUBE_POS / across / down;
    let first_left = CUBE_POS / across % down * LEFT_QUADS;
    let first_quad = CUBE_POS % across * RIGHT_QUADS;
    let start = part * share;
    let end = min(start + share, rows);
    let first_row = part * (left_quads * 4 + 1);

    let mut sums = cleared_sums();
    let mut column = zero();
    for first in range_stepped(start, end, DEPTH) {
        #[unroll]
        for half in 0..2usize {
            let step = half * 8 + band;
            let mut value = zero();
            if first + step < end && first_left + lane < left_quads {
                value = left[picked_row(picks, picked, first + step) * left_quads + first_left + lane];
            }
            left_tile[step * LEFT_QUADS + lane] = value;
        }
        column += load_right(right, &mut right_tile, first, end, first_quad, quads);
        add_tiles(&left_tile, &right_tile, &mut sums);
    }

    #[unroll]
    for index in 0..16usize {
        let row = first_left * 4 + band * 8 + index / 2;
        let quad = first_quad + lane + index % 2 * 16;
        if start < end && row < left_quads * 4 && quad < quads {
            parts[(first_row + row) * quads + quad] = sums[index];
        }
    }

    let unit = UNIT_POS as usize;
    right_tile[unit] = column;
    sync_cube();
    if start < end && first_left == 0 && unit < RIGHT_QUADS && first_quad + unit < quads {
        #[unroll]
        for other in 1..TILE_UNITS / RIGHT_QUADS {
            column += right_tile[other * RIGHT_QUADS + unit];
        }
        parts[(first_row + left_quads * 4) * quads + first_quad + unit] = column;
    }
}

/// Adds the parts up, and puts the weight's blocks one above the other.
#[cube(launch_unchecked)]
fn join_parts(
    parts: &[Quad],
    weight: &mut [Quad],
    bias: &mut [Quad],
    count: usize,
    rows: usize,
    quads: usize,
    block_quads: usize,
) {
    let at = CUBE_POS * ACROSS + UNIT_POS as usize % ACROSS;
    let sum = sum_column(parts, 0usize, count, at, (rows + 1) * quads);
    let row = at / quads;
    let quad = at % quads;
    if (UNIT_POS as usize) < ACROSS {
        if row < rows {
            weight[(quad / block_quads * rows + row) * block_quads + quad % block_quads] = sum;
        } else if row == rows {
            bias[quad] = sum;
        }
    }
}
