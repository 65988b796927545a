//! Attentive pooling: `z = tanh(W c + b)`, `α = softmax(z · u)`, `s = Σ α z`.

use cubecl::prelude::*;

use super::segments::{Segments, Stage};
use crate::kernels::gpu::device::{Buffer, cubes, cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, tanh, total, zero};
use crate::kernels::gpu::tiles::{DEPTH, LEFT_QUADS, RIGHT_QUADS, TILE_ROWS, multiply_tile, tile_units};
use crate::kernels::gpu::view::View;

pub(super) struct Attended {
    pub segments: Segments,
    pub weight: View,
    pub context: Matrix,
    /// `z` and `α` for each window, and `s` for each sequence.
    pub hidden: Matrix,
    pub weights: Buffer,
    pub output: Matrix,
}

/// Rows to pool, and their scores. A score is the sum of its parts, which lie a whole list apart.
struct Scored {
    rows: Matrix,
    scores: Buffer,
    parts: usize,
}

impl Attended {
    pub fn forward(
        features: &Matrix,
        segments: Segments,
        [weight, bias, context]: &[View; 3],
    ) -> (Matrix, Self) {
        assert_eq!(features.rows, segments.windows);
        let context = context.rows();
        let hidden = Scored::project(features, &weight.stacked(), &bias.rows(), &context);
        let weights = features.gpu.stale(features.rows);
        let (first, second) = segments.stages();
        let pooled = hidden.attend(&segments, first, &weights);
        let output = match second {
            Some(second) => pooled.attend(&segments, second, &weights).rows,
            None => pooled.rows,
        };
        (
            output.clone(),
            Self { segments, weight: weight.clone(), context, hidden: hidden.rows, weights, output },
        )
    }

    /// `α`, as one row.
    pub fn weights(&self) -> View {
        View::dense(&self.hidden.gpu, self.weights.clone(), [1, 1, self.hidden.rows])
    }
}

impl Scored {
    fn project(features: &Matrix, weight: &Matrix, bias: &Matrix, context: &Matrix) -> Self {
        let gpu = &features.gpu;
        assert!(features.rows > 0 && features.quads * 4 == weight.rows);
        assert!(bias.quads == weight.quads && context.quads == weight.quads);
        let rows = Matrix::stale(gpu, features.rows, weight.quads);
        let parts = rows.quads.div_ceil(RIGHT_QUADS);
        let scores = gpu.stale(parts * rows.rows);
        // SAFETY: the sizes are checked above, and each row has a part of its score for each tile across.
        unsafe {
            project_and_score::launch_unchecked(
                &gpu.client,
                cubes(rows.rows.div_ceil(TILE_ROWS) * parts),
                tile_units(),
                features.arg(),
                features.arg(),
                weight.arg(),
                bias.arg(),
                context.arg(),
                rows.arg(),
                scores.arg(),
                rows.rows,
                features.quads,
                rows.quads,
                parts,
            );
        }
        Self { rows, scores, parts }
    }

    /// Pools each of the stage's runs. Its score is the log of the sum of its raised scores, so that attending
    /// over stretches gives what attending over their windows would. It writes or rescales the windows' `weights`.
    fn attend(&self, segments: &Segments, stage: Stage, weights: &Buffer) -> Self {
        let gpu = &self.rows.gpu;
        let rows = Matrix::stale(gpu, stage.count, self.rows.quads);
        let scores = gpu.stale(stage.count);
        // SAFETY: the stage's bounds name rows with scores, and its inner bounds name windows, which have weights.
        unsafe {
            attend::launch_unchecked(
                &gpu.client,
                cubes_for(rows.rows * rows.quads),
                units(),
                self.rows.arg(),
                self.scores.arg(),
                segments.bounds.arg(),
                weights.arg(),
                rows.arg(),
                scores.arg(),
                self.rows.rows,
                self.parts,
                stage.count,
                stage.first_bound,
                stage.first_inner,
                rows.quads,
            );
        }
        Self { rows, scores, parts: 1 }
    }
}

#[cube(launch_unchecked)]
fn project_and_score(
    features: &[Quad],
    no_picks: &[u32],
    weight: &[Quad],
    bias: &[Quad],
    context: &[Quad],
    hidden: &mut [Quad],
    scores: &mut [f32],
    rows: usize,
    inner_quads: usize,
    quads: usize,
    across: usize,
) {
    let mut tile = Shared::<[Quad]>::new_slice(DEPTH * LEFT_QUADS);
    let unit = UNIT_POS as usize;
    let band = unit / 16;
    let lane = unit % 16;
    let first_row = CUBE_POS / across * TILE_ROWS;
    let first_quad = CUBE_POS % across * RIGHT_QUADS;
    let sums = multiply_tile(
        features,
        no_picks,
        weight,
        &mut tile,
        first_row,
        first_quad,
        rows,
        inner_quads,
        quads,
        0u32,
    );

    // The tile is free again, and takes each lane's share of the scores of four rows.
    #[unroll]
    for half in 0..2usize {
        let mut shares = zero();
        #[unroll]
        for line in 0..4usize {
            let row = first_row + band * 8 + half * 4 + line;
            let mut products = zero();
            #[unroll]
            for side in 0..2usize {
                let quad = first_quad + lane + side * 16;
                if row < rows && quad < quads {
                    let value = tanh(sums[half * 8 + line * 2 + side] + bias[quad]);
                    hidden[row * quads + quad] = value;
                    products = fma(value, context[quad], products);
                }
            }
            shares.insert(line, total(products));
        }
        tile[lane * 16 + band * 2 + half] = shares;
    }
    sync_cube();
    if unit < 16 {
        let mut whole = zero();
        for other in 0..16usize {
            whole += tile[other * 16 + unit];
        }
        #[unroll]
        for line in 0..4usize {
            let row = first_row + unit * 4 + line;
            if row < rows {
                scores[CUBE_POS % across * rows + row] = whole.extract(line);
            }
        }
    }
}

#[cube]
fn score_of(scores: &[f32], row: usize, rows: usize, parts: usize) -> f32 {
    let mut score = scores[row];
    for part in 1..parts {
        score += scores[part * rows + row];
    }
    score
}

#[cube(launch_unchecked)]
fn attend(
    values: &[Quad],
    scores: &[f32],
    bounds: &[u32],
    weights: &mut [f32],
    out: &mut [Quad],
    out_scores: &mut [f32],
    rows: usize,
    parts: usize,
    runs: usize,
    first_bound: usize,
    first_inner: usize,
    quads: usize,
) {
    let at = position();
    if at < runs * quads {
        let quad = at % quads;
        let run = at / quads;
        let start = bounds[first_bound + run] as usize;
        let end = bounds[first_bound + run + 1] as usize;
        let mut sum = zero();
        if start < end {
            let mut highest = score_of(scores, start, rows, parts);
            for row in start + 1..end {
                highest = max(highest, score_of(scores, row, rows, parts));
            }
            let mut divisor = 0.0f32;
            for row in start..end {
                let raised = (score_of(scores, row, rows, parts) - highest).exp();
                divisor += raised;
                sum = fma(Quad::new(raised), values[row * quads + quad], sum);
            }
            sum /= Quad::new(divisor);
            if quad == 0 {
                out_scores[run] = highest + divisor.ln();
            }
            for row in range_stepped(start + quad, end, quads) {
                let weight = (score_of(scores, row, rows, parts) - highest).exp() / divisor;
                if first_inner == 0 {
                    weights[row] = weight;
                } else {
                    for window in bounds[first_inner + row] as usize..bounds[first_inner + row + 1] as usize {
                        weights[window] *= weight;
                    }
                }
            }
        }
        out[at] = sum;
    }
}
