//! A matrix product, and what is done to it on its way to memory.

use cubecl::prelude::*;

use super::device::{Buffer, cubes};
use super::matrix::{Matrix, Quad, through_relu};
use super::tiles::{DEPTH, LEFT_QUADS, RIGHT_QUADS, TILE_ROWS, multiply_tile, tile_units};

const PLAIN: u32 = 0;
const THROUGH_RELU: u32 = 1;
const SCATTER: u32 = 2;
const ADD: u32 = 3;

pub(super) enum Finish<'a> {
    Plain,
    /// Adds this row.
    Add(&'a Matrix),
    /// Zeroes it where this output of a ReLU is zero.
    ThroughRelu(&'a Matrix),
    /// Makes it these rows, all different, of a matrix of that many. The rest are zero.
    Scatter(&'a Buffer, usize),
}

/// The left factor: a matrix, or some of its rows.
#[derive(Clone, Copy)]
pub(super) struct Left<'a> {
    pub matrix: &'a Matrix,
    pub picks: Option<&'a Buffer>,
    pub rows: usize,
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
                tile_units(),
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
    let band = UNIT_POS as usize / 16;
    let lane = UNIT_POS as usize % 16;
    let first_row = CUBE_POS / across * TILE_ROWS;
    let first_quad = CUBE_POS % across * RIGHT_QUADS;
    let sums = multiply_tile(
        left,
        picks,
        right,
        &mut left_tile,
        first_row,
        first_quad,
        rows,
        inner_quads,
        quads,
        picked,
    );

    #[unroll]
    for index in 0..16usize {
        let row = first_row + band * 8 + index / 2;
        let quad = first_quad + lane + index % 2 * 16;
        if row < rows && quad < quads {
            let mut value = sums[index];
            let mut at = row * quads + quad;
            if finish == ADD {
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
