//! Sums down the columns of a tall matrix: first of each strip of rows, and then of the strips.

use std::ops::Range;

use cubecl::prelude::*;

use super::device::{UNITS, cubes, units};
use super::matrix::{Matrix, Quad, zero};

/// A cube reads this many neighbouring quads of `DOWN` rows at a time.
pub(super) const ACROSS: usize = 32;
pub(super) const DOWN: usize = UNITS / ACROSS;
/// The most rows that one launch adds up alone, and so the most strips.
const STRIPS: usize = 1024;
const LEAST_STRIP: usize = 128;

impl Matrix {
    /// The sum of the rows.
    pub fn column_sums(&self) -> Self {
        if self.rows == 1 { self.clone() } else { self.sum_of_rows(0..self.rows) }
    }

    pub fn sum_of_rows(&self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.rows);
        let strip = if rows.len() <= STRIPS { STRIPS } else { rows.len().div_ceil(STRIPS).max(LEAST_STRIP) };
        let out = Self::stale(&self.gpu, rows.len().div_ceil(strip).max(1), self.quads);
        let across = self.quads.div_ceil(ACROSS);
        // SAFETY: the rows are checked above, and `out` has a row for each strip.
        unsafe {
            sum_strips::launch_unchecked(
                &self.gpu.client,
                cubes(out.rows * across),
                units(),
                self.arg(),
                out.arg(),
                rows.start,
                rows.end,
                self.quads,
                strip,
                out.rows,
                across,
            );
        }
        out.column_sums()
    }
}

/// The sum of `value` over the `DOWN` units of a column, which the first of them gets. Every unit must call it.
#[cube]
pub(super) fn sum_down(partial: &mut Shared<[Quad]>, value: Quad) -> Quad {
    let unit = UNIT_POS as usize;
    let mut sum = value;
    partial[unit] = value;
    sync_cube();
    if unit < ACROSS {
        #[unroll]
        for other in 1..DOWN {
            sum += partial[other * ACROSS + unit];
        }
    }
    sync_cube();
    sum
}

/// The sum of rows `start` to `end` in this `quad`, as [`sum_down`] gives it.
#[cube]
pub(super) fn sum_column(matrix: &[Quad], start: usize, end: usize, quad: usize, quads: usize) -> Quad {
    let mut partial = Shared::<[Quad]>::new_slice(UNITS);
    let mut sum = zero();
    if quad < quads {
        for row in range_stepped(start + UNIT_POS as usize / ACROSS, end, DOWN) {
            sum += matrix[row * quads + quad];
        }
    }
    sum_down(&mut partial, sum)
}

#[cube(launch_unchecked)]
fn sum_strips(
    matrix: &[Quad],
    out: &mut [Quad],
    first_row: usize,
    end_row: usize,
    quads: usize,
    strip_rows: usize,
    strips: usize,
    across: usize,
) {
    let unit = UNIT_POS as usize;
    let strip = CUBE_POS / across;
    let quad = CUBE_POS % across * ACROSS + unit % ACROSS;
    let start = first_row + strip * strip_rows;
    let sum = sum_column(matrix, start, min(start + strip_rows, end_row), quad, quads);
    if unit < ACROSS && quad < quads && strip < strips {
        out[strip * quads + quad] = sum;
    }
}
