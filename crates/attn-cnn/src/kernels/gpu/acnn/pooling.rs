//! Pooling without parameters.

use cubecl::prelude::*;

use super::segments::{Segments, Stage};
use crate::kernels::gpu::device::{Buffer, cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, Winners, larger, through_relu, zero};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pool {
    /// Every window stays.
    Keep,
    Sum,
    Mean,
    Max,
}

const KEEP: u32 = Pool::Keep as u32;
const MEAN: u32 = Pool::Mean as u32;
const MAX: u32 = Pool::Max as u32;

pub(super) struct Pooled {
    pool: Pool,
    segments: Segments,
    winners: Buffer,
}

impl Pooled {
    pub fn forward(features: &Matrix, segments: Segments, pool: Pool) -> (Matrix, Self) {
        assert_eq!(features.rows, segments.windows);
        if pool == Pool::Keep {
            return (features.clone(), Self { pool, segments, winners: features.gpu.stale(0) });
        }
        let (out, winners) = match segments.stages() {
            (only, None) => pool_stage(features, None, &segments, only, pool),
            (first, Some(second)) => {
                let of_stretches = if pool == Pool::Mean { Pool::Sum } else { pool };
                let (stretches, winners) = pool_stage(features, None, &segments, first, of_stretches);
                pool_stage(&stretches, Some(&winners), &segments, second, pool)
            }
        };
        (out, Self { pool, segments, winners })
    }

    /// The gradient of the features, or of what they were before the ReLU if they are `after_relu`.
    pub fn backward(self, above: &Matrix, features: &Matrix, after_relu: bool) -> Matrix {
        let rows = if self.pool == Pool::Keep { features.rows } else { self.segments.count };
        assert_eq!((above.rows, above.quads), (rows, features.quads));
        if self.pool == Pool::Keep && !after_relu {
            return above.clone();
        }
        let out = Matrix::stale(&features.gpu, features.rows, features.quads);
        // SAFETY: `above` has the forward output's shape, and each window has an owner.
        unsafe {
            spread::launch_unchecked(
                &out.gpu.client,
                cubes_for(out.rows * out.quads),
                units(),
                above.arg(),
                features.arg(),
                self.segments.bounds.arg(),
                self.segments.owners.arg(),
                self.winners.arg(),
                out.arg(),
                out.rows,
                out.quads,
                self.pool as u32,
                u32::from(after_relu),
            );
        }
        out
    }
}

/// Each run's result, and under [`Pool::Max`] its winning windows. Stretches come with their own `inner_winners`.
fn pool_stage(
    rows: &Matrix,
    inner_winners: Option<&Buffer>,
    segments: &Segments,
    stage: Stage,
    pool: Pool,
) -> (Matrix, Buffer) {
    let gpu = &rows.gpu;
    let out = Matrix::stale(gpu, stage.count, rows.quads);
    let winners = gpu.stale(if pool == Pool::Max { out.rows * out.quads * 4 } else { 0 });
    // SAFETY: the stage's bounds name rows of `rows`, and winners that are used are as many as their values.
    unsafe {
        pool_windows::launch_unchecked(
            &gpu.client,
            cubes_for(out.rows * out.quads),
            units(),
            rows.arg(),
            inner_winners.unwrap_or(&rows.buffer).arg(),
            segments.bounds.arg(),
            out.arg(),
            winners.arg(),
            stage.count,
            stage.first_bound,
            stage.first_inner,
            rows.quads,
            pool as u32,
        );
    }
    (out, winners)
}

/// The window that a row's values came from.
#[cube]
fn origin(inner_winners: &[Winners], row: usize, quad: usize, quads: usize, first_inner: usize) -> Winners {
    let mut window = Winners::new(row as u32);
    if first_inner != 0 {
        window = inner_winners[row * quads + quad];
    }
    window
}

#[cube(launch_unchecked)]
fn pool_windows(
    rows: &[Quad],
    inner_winners: &[Winners],
    bounds: &[u32],
    out: &mut [Quad],
    winners: &mut [Winners],
    runs: usize,
    first_bound: usize,
    first_inner: usize,
    quads: usize,
    pool: u32,
) {
    let at = position();
    if at < runs * quads {
        let quad = at % quads;
        let run = at / quads;
        let start = bounds[first_bound + run] as usize;
        let end = bounds[first_bound + run + 1] as usize;
        let mut result = zero();
        if start < end {
            result = rows[start * quads + quad];
            if pool == MAX {
                let mut winner = origin(inner_winners, start, quad, quads, first_inner);
                for row in start + 1..end {
                    let value = rows[row * quads + quad];
                    let window = origin(inner_winners, row, quad, quads, first_inner);
                    winner = select_many(value.greater_than(&result), window, winner);
                    result = larger(result, value);
                }
                winners[at] = winner;
            } else {
                for row in start + 1..end {
                    result += rows[row * quads + quad];
                }
                // Only the last stage takes a mean, and its runs are the sequences.
                if pool == MEAN {
                    result /= Quad::new((bounds[run + 1] - bounds[run]) as f32);
                }
            }
        }
        out[at] = result;
    }
}

#[cube(launch_unchecked)]
fn spread(
    above: &[Quad],
    features: &[Quad],
    offsets: &[u32],
    owners: &[u32],
    winners: &[Winners],
    out: &mut [Quad],
    windows: usize,
    quads: usize,
    pool: u32,
    after_relu: u32,
) {
    let at = position();
    if at < windows * quads {
        let window = at / quads;
        let sequence = owners[window] as usize;
        let source = select(pool == KEEP, at, sequence * quads + at % quads);
        let mut gradient = above[source];
        if pool == MEAN {
            gradient /= Quad::new((offsets[sequence + 1] - offsets[sequence]) as f32);
        } else if pool == MAX {
            gradient = select_many(winners[source].equal(&Winners::new(window as u32)), gradient, zero());
        }
        if after_relu != 0 {
            gradient = through_relu(gradient, features[at]);
        }
        out[at] = gradient;
    }
}
