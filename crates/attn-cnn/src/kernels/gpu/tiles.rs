//! What the matrix products share: tiles in shared memory.
//!
//! A cube of 128 units makes a tile of 64 rows and 128 columns. Each unit keeps 8 × 8 of its sums in
//! registers, so four loads from shared memory feed 64 multiplications.

use cubecl::prelude::*;

use super::matrix::{Quad, zero};

pub(super) const TILE_UNITS: usize = 128;
pub(super) const TILE_ROWS: usize = 64;
/// The quads in one step of the left and the right factor's tile.
pub(super) const LEFT_QUADS: usize = TILE_ROWS / 4;
pub(super) const RIGHT_QUADS: usize = 32;
/// The steps of the inner dimension that are in shared memory at a time.
pub(super) const DEPTH: usize = 16;

pub(super) fn tile_units() -> CubeDim {
    CubeDim::new_1d(TILE_UNITS as u32)
}

#[cube]
pub(super) fn cleared_sums() -> Array<Quad> {
    let mut sums = Array::<Quad>::new(16usize);
    #[unroll]
    for index in 0..16usize {
        sums[index] = zero();
    }
    sums
}

#[cube]
pub(super) fn picked_row(picks: &[u32], picked: u32, row: usize) -> usize {
    let mut source = row;
    if picked != 0 {
        source = picks[row] as usize;
    }
    source
}

/// Loads `DEPTH` rows of the right factor from `first` on, with zeros from `end` on. Gives the sum of
/// the quads that this unit loaded, which are of one column.
#[cube]
pub(super) fn load_right(
    right: &[Quad],
    tile: &mut Shared<[Quad]>,
    first: usize,
    end: usize,
    first_quad: usize,
    quads: usize,
) -> Quad {
    let mut loaded = zero();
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
        loaded += value;
    }
    loaded
}

/// Adds the product of two tiles. Unit `16 b + l` has rows `8 b` to `8 b + 7` of quads `l` and `l + 16`.
#[cube]
pub(super) fn add_tiles(left: &Shared<[Quad]>, right: &Shared<[Quad]>, sums: &mut Array<Quad>) {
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

/// This unit's sums in the tile of `left · right` at `first_row` and `first_quad`, as [`add_tiles`] deals them out.
#[cube]
pub(super) fn multiply_tile(
    left: &[Quad],
    picks: &[u32],
    right: &[Quad],
    left_tile: &mut Shared<[Quad]>,
    first_row: usize,
    first_quad: usize,
    rows: usize,
    inner_quads: usize,
    quads: usize,
    picked: u32,
) -> Array<Quad> {
    let mut right_tile = Shared::<[Quad]>::new_slice(DEPTH * RIGHT_QUADS);
    let band = UNIT_POS as usize / 16;
    let lane = UNIT_POS as usize % 16;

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
        add_tiles(&*left_tile, &right_tile, &mut sums);
    }
    sums
}
