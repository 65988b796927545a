//! Pooling without parameters.

use cubecl::prelude::*;

use super::segments::Segments;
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
        let (gpu, count) = (&features.gpu, segments.count * features.quads);
        assert_eq!(features.rows, segments.windows);
        let winners = gpu.stale(if pool == Pool::Max { count * 4 } else { 0 });
        if pool == Pool::Keep {
            return (features.clone(), Self { pool, segments, winners });
        }
        let out = Matrix::stale(gpu, segments.count, features.quads);
        // SAFETY: the offsets name rows of `features`, and `winners` is as large as `out` if it is written.
        unsafe {
            pool_windows::launch_unchecked(
                &gpu.client,
                cubes_for(count),
                units(),
                features.arg(),
                segments.offsets.arg(),
                out.arg(),
                winners.arg(),
                segments.count,
                features.quads,
                pool as u32,
            );
        }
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
                self.segments.offsets.arg(),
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

#[cube(launch_unchecked)]
fn pool_windows(
    features: &[Quad],
    offsets: &[u32],
    out: &mut [Quad],
    winners: &mut [Winners],
    sequences: usize,
    quads: usize,
    pool: u32,
) {
    let at = position();
    if at < sequences * quads {
        let quad = at % quads;
        let start = offsets[at / quads] as usize;
        let end = offsets[at / quads + 1] as usize;
        let mut result = zero();
        if start < end {
            result = features[start * quads + quad];
        }
        if pool == MAX {
            let mut winner = Winners::new(start as u32);
            for window in start + 1..end {
                let value = features[window * quads + quad];
                winner = select_many(value.greater_than(&result), Winners::new(window as u32), winner);
                result = larger(result, value);
            }
            winners[at] = winner;
        } else {
            for window in start + 1..end {
                result += features[window * quads + quad];
            }
            if pool == MEAN && start + 1 < end {
                result /= Quad::new((end - start) as f32);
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
