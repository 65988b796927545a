//! Sums down the columns of a tall matrix: first of each strip of rows, and then of the strips.

use cubecl::prelude::*;

use super::device::{Buffer, UNITS, cubes, units};
use super::matrix::{Matrix, Quad, zero};

/// A cube reads this many neighbouring quads of `UNITS / ACROSS` rows at a time.
const ACROSS: usize = 32;
const DOWN: usize = UNITS / ACROSS;
/// The most rows that one launch adds up alone, and so the most strips.
const STRIPS: usize = 512;
const LEAST_STRIP: usize = 128;

impl Matrix {
    /// The sum of the rows.
    pub fn column_sums(&self) -> Self {
        if self.rows == 1 { self.clone() } else { self.weighted_column_sums(None) }
    }

    /// The sum of the rows, each multiplied by its entry in `weights`.
    pub fn weighted_column_sums(&self, weights: Option<&Buffer>) -> Self {
        let strip = if self.rows <= STRIPS { STRIPS } else { self.rows.div_ceil(STRIPS).max(LEAST_STRIP) };
        let out = Self::stale(&self.gpu, self.rows.div_ceil(strip).max(1), self.quads);
        let across = self.quads.div_ceil(ACROSS);
        // SAFETY: `out` has a row for each strip, and `weights` is read only if there is one for each row.
        unsafe {
            sum_strips::launch_unchecked(
                &self.gpu.client,
                cubes(out.rows * across),
                units(),
                self.arg(),
                weights.unwrap_or(&self.buffer).arg(),
                out.arg(),
                self.rows,
                self.quads,
                strip,
                out.rows,
                across,
                u32::from(weights.is_some()),
            );
        }
        out.column_sums()
    }
}

#[cube(launch_unchecked)]
fn sum_strips(
    matrix: &[Quad],
    weights: &[f32],
    out: &mut [Quad],
    rows: usize,
    quads: usize,
    strip_rows: usize,
    strips: usize,
    across: usize,
    weighted: u32,
) {
    let mut partial = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let strip = CUBE_POS / across;
    let quad = CUBE_POS % across * ACROSS + unit % ACROSS;
    let mut sum = zero();
    if quad < quads {
        let end = min((strip + 1) * strip_rows, rows);
        for row in range_stepped(strip * strip_rows + unit / ACROSS, end, DOWN) {
            let mut value = matrix[row * quads + quad];
            if weighted != 0 {
                value *= Quad::new(weights[row]);
            }
            sum += value;
        }
    }
    partial[unit] = sum;
    sync_cube();
    if unit < ACROSS && quad < quads && strip < strips {
        #[unroll]
        for other in 1..DOWN {
            sum += partial[other * ACROSS + unit];
        }
        out[strip * quads + quad] = sum;
    }
}
