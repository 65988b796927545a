//! Matrix products, tiled through shared memory.
//!
//! A cube of 128 units makes a tile of 64 rows and 128 columns. Each unit keeps 8 × 8 of its sums in
//! registers, so four loads from shared memory feed 64 multiplications.

use cubecl::prelude::*;

use super::device::{Buffer, cubes};
use super::matrix::{Matrix, Quad, tanh, through_relu, zero};

const TILE_UNITS: usize = 128;
const TILE_ROWS: usize = 64;
/// The quads in one step of the left and the right factor's tile.
const LEFT_QUADS: usize = TILE_ROWS / 4;
const RIGHT_QUADS: usize = 32;
/// The steps of the inner dimension that are in shared memory at a time.
const DEPTH: usize = 16;
/// A weight's gradient has few tiles and a very long inner dimension, which is split to make about this
/// many cubes: three for each multiprocessor of the largest GPUs.
const BUSY_CUBES: usize = 384;
const LEAST_SHARE: usize = 4 * DEPTH;

const PLAIN: u32 = 0;
const TANH: u32 = 1;
const THROUGH_RELU: u32 = 2;
const SCATTER: u32 = 3;
const ADD: u32 = 4;

/// What becomes of a product on its way to memory.
pub(super) enum Finish<'a> {
    Plain,
    /// Adds this row.
    Add(&'a Matrix),
    /// Adds this row, and takes the `tanh`.
    Tanh(&'a Matrix),
    /// Zeroes it where this output of a ReLU is zero.
    ThroughRelu(&'a Matrix),
    /// Makes it these rows, all different, of a matrix of that many. The rest are zero.
    Scatter(&'a Buffer, usize),
}

/// The left factor: a matrix, or some of its rows.
#[derive(Clone, Copy)]
pub(super) struct Left<'a> {
    matrix: &'a Matrix,
    picks: Option<&'a Buffer>,
    rows: usize,
}

impl Matrix {
    pub fn whole(&self) -> Left<'_> {
        Left { matrix: self, picks: None, rows: self.rows }
    }

    /// The rows that `picks` names, without a copy. Each of its `count` entries is less than `self.rows`.
    pub fn picked<'a>(&'a self, picks: &'a Buffer, count: usize) -> Left<'a> {
        Left { matrix: self, picks: Some(picks), rows: count }
    }
}

impl Left<'_> {
    /// `self · right`.
    pub fn times(self, right: &Matrix, finish: Finish) -> Matrix {
        let (left, gpu) = (self.matrix, &self.matrix.gpu);
        assert!(self.rows > 0 && left.quads * 4 == right.rows);
        // A buffer that the kernel will not read still needs a binding.
        let (code, extra, places) = match finish {
            Finish::Plain => (PLAIN, right, &right.buffer),
            Finish::Add(bias) => (ADD, bias, &right.buffer),
            Finish::Tanh(bias) => (TANH, bias, &right.buffer),
            Finish::ThroughRelu(output) => (THROUGH_RELU, output, &right.buffer),
            Finish::Scatter(places, _) => (SCATTER, right, places),
        };
        assert!(extra.quads == right.quads && (code != THROUGH_RELU || extra.rows == self.rows));
        let out = match finish {
            Finish::Scatter(_, rows) if rows > self.rows => Matrix::zeros(gpu, rows, right.quads),
            _ => Matrix::stale(gpu, self.rows, right.quads),
        };
        // SAFETY: the sizes are checked above, and picks and places are rows of their matrices.
        unsafe {
            multiply::launch_unchecked(
                &gpu.client,
                cubes(self.rows.div_ceil(TILE_ROWS) * right.quads.div_ceil(RIGHT_QUADS)),
                CubeDim::new_1d(TILE_UNITS as u32),
                left.arg(),
                self.picks.unwrap_or(&left.buffer).arg(),
                right.arg(),
                extra.arg(),
                places.arg(),
                out.arg(),
                self.rows,
                left.quads,
                right.quads,
                right.quads.div_ceil(RIGHT_QUADS),
                u32::from(self.picks.is_some()),
                code,
            );
        }
        out
    }

    /// `selfᵀ · right`: the gradient of a weight, from its input and its output's gradient.
    pub fn transposed_times(self, right: &Matrix) -> Matrix {
        let (left, gpu) = (self.matrix, &self.matrix.gpu);
        assert!(self.rows > 0 && self.rows <= right.rows);
        let (down, across) = (left.quads.div_ceil(LEFT_QUADS), right.quads.div_ceil(RIGHT_QUADS));
        let share = self.rows.div_ceil(BUSY_CUBES.div_ceil(down * across)).max(LEAST_SHARE);
        let share = share.next_multiple_of(DEPTH);
        let parts = Matrix::stale(gpu, self.rows.div_ceil(share), left.quads * 4 * right.quads);
        // SAFETY: both factors have `self.rows` rows, and `parts` has a product for each share of them.
        unsafe {
            multiply_transposed::launch_unchecked(
                &gpu.client,
                cubes(parts.rows * down * across),
                CubeDim::new_1d(TILE_UNITS as u32),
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
        }
        parts.column_sums().reshaped(left.quads * 4, right.quads)
    }
}

#[cube]
fn cleared_sums() -> Array<Quad> {
    let mut sums = Array::<Quad>::new(16usize);
    #[unroll]
    for index in 0..16usize {
        sums[index] = zero();
    }
    sums
}

#[cube]
fn picked_row(picks: &[u32], picked: u32, row: usize) -> usize {
    let mut source = row;
    if picked != 0 {
        source = picks[row] as usize;
    }
    source
}

/// Loads `DEPTH` rows of the right factor from `first` on, with zeros from `end` on.
#[cube]
fn load_right(
    right: &[Quad],
    tile: &mut Shared<[Quad]>,
    first: usize,
    end: usize,
    first_quad: usize,
    quads: usize,
) {
    #[unroll]
    for part in 0..4usize {
        let at = part * TILE_UNITS + UNIT_POS as usize;
        let row = first + at / RIGHT_QUADS;
        let quad = first_quad + at % RIGHT_QUADS;
        let mut value = zero();
        if row < end && quad < quads {
            value = right[row * quads + quad];
        }
        tile[at] = value;
    }
}

/// Adds the product of two tiles. Unit `16 b + l` has rows `8 b` to `8 b + 7` of quads `l` and `l + 16`.
#[cube]
fn add_tiles(left: &Shared<[Quad]>, right: &Shared<[Quad]>, sums: &mut Array<Quad>) {
    let band = UNIT_POS as usize / 16;
    let lane = UNIT_POS as usize % 16;
    sync_cube();
    for step in 0..DEPTH {
        let near = right[step * RIGHT_QUADS + lane];
        let far = right[step * RIGHT_QUADS + lane + 16];
        #[unroll]
        for half in 0..2usize {
            let column = left[step * LEFT_QUADS + band * 2 + half];
            #[unroll]
            for row in 0..4usize {
                let factor = Quad::new(column.extract(row));
                sums[half * 8 + row * 2] = fma(factor, near, sums[half * 8 + row * 2]);
                sums[half * 8 + row * 2 + 1] = fma(factor, far, sums[half * 8 + row * 2 + 1]);
            }
        }
    }
    sync_cube();
}

#[cube(launch_unchecked)]
fn multiply(
    left: &[Quad],
    picks: &[u32],
    right: &[Quad],
    extra: &[Quad],
    places: &[u32],
    out: &mut [Quad],
    rows: usize,
    inner_quads: usize,
    quads: usize,
    across: usize,
    picked: u32,
    finish: u32,
) {
    let mut left_tile = Shared::<[Quad]>::new_slice(DEPTH * LEFT_QUADS);
    let mut right_tile = Shared::<[Quad]>::new_slice(DEPTH * RIGHT_QUADS);
    let band = UNIT_POS as usize / 16;
    let lane = UNIT_POS as usize % 16;
    let first_row = CUBE_POS / across * TILE_ROWS;
    let first_quad = CUBE_POS % across * RIGHT_QUADS;

    // Rows past the end repeat the last one, and their sums are not stored.
    let mut starts = Array::<usize>::new(4usize);
    #[unroll]
    for row in 0..4usize {
        starts[row] = picked_row(picks, picked, min(first_row + lane * 4 + row, rows - 1)) * inner_quads;
    }

    let mut sums = cleared_sums();
    for first in range_stepped(0usize, inner_quads * 4, DEPTH) {
        // Each of 64 units transposes a block of 4 × 4.
        if band < 4 {
            let quad = first / 4 + band;
            let mut block = Array::<Quad>::new(4usize);
            #[unroll]
            for row in 0..4usize {
                block[row] =
                    select(quad < inner_quads, left[starts[row] + min(quad, inner_quads - 1)], zero());
            }
            #[unroll]
            for step in 0..4usize {
                let mut column = zero();
                #[unroll]
                for row in 0..4usize {
                    column.insert(row, block[row].extract(step));
                }
                left_tile[(band * 4 + step) * LEFT_QUADS + lane] = column;
            }
        }
        load_right(right, &mut right_tile, first, inner_quads * 4, first_quad, quads);
        add_tiles(&left_tile, &right_tile, &mut sums);
    }

    #[unroll]
    for index in 0..16usize {
        let row = first_row + band * 8 + index / 2;
        let quad = first_quad + lane + index % 2 * 16;
        if row < rows && quad < quads {
            let mut value = sums[index];
            let mut at = row * quads + quad;
            if finish == TANH {
                value = tanh(value + extra[quad]);
            } else if finish == ADD {
                value += extra[quad];
            } else if finish == THROUGH_RELU {
                value = through_relu(value, extra[at]);
            } else if finish == SCATTER {
                at = places[row] as usize * quads + quad;
            }
            out[at] = value;
        }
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

    let mut sums = cleared_sums();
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
        load_right(right, &mut right_tile, first, end, first_quad, quads);
        add_tiles(&left_tile, &right_tile, &mut sums);
    }

    #[unroll]
    for index in 0..16usize {
        let row = first_left * 4 + band * 8 + index / 2;
        let quad = first_quad + lane + index % 2 * 16;
        if start < end && row < left_quads * 4 && quad < quads {
            parts[(part * left_quads * 4 + row) * quads + quad] = sums[index];
        }
    }
}
