//! Attentive pooling of one tile, forward and backward.

use std::ops::Range;

use burn::backend::flex::FlexTensor;

use super::matrix::Matrix;
use super::simd::{add_scaled, dot, lanes, lanes_mut, tanh, tanh_slope, vectorized};

/// `W`, `b` and `u`, or their gradients.
#[derive(Debug)]
pub(super) struct Params {
    pub weight: Matrix,
    pub bias: Matrix,
    pub context: Matrix,
}

impl Params {
    pub fn new([weight, bias, context]: &[FlexTensor; 3]) -> Self {
        let [weight, bias, context] = [weight, bias, context].map(Matrix::side_by_side);
        Self { weight, bias, context }
    }

    pub fn zeros_like(&self) -> Self {
        let [weight, bias, context] =
            [&self.weight, &self.bias, &self.context].map(|like| Matrix::zeros(like.rows, like.columns));
        Self { weight, bias, context }
    }

    /// The sum of partial sums, in their order.
    pub fn sum(parts: impl Iterator<Item = Self>) -> Option<Self> {
        let (weights, biases, contexts) = parts.map(|part| (part.weight, part.bias, part.context)).collect();
        Some(Self {
            weight: Matrix::sum(weights)?,
            bias: Matrix::sum(biases)?,
            context: Matrix::sum(contexts)?,
        })
    }
}

/// The sequences of a tile, by the offsets of their windows in the whole batch.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a>(pub &'a [usize]);

impl Tile<'_> {
    /// Each sequence's rows within the tile.
    #[inline(always)]
    fn sequences(self) -> impl Iterator<Item = Range<usize>> {
        self.0.windows(2).map(|ends| ends[0] - self.0[0]..ends[1] - self.0[0])
    }
}

vectorized! {
    /// From `hidden = c · W`, leaves `z` in `hidden`, `α` in `weights` and each sequence's `Σ α z` in `out`.
    pub(super) fn forward<'a>(
        simd: S,
        params: &'a Params,
        tile: Tile<'a>,
        hidden: &'a mut [f32],
        weights: &'a mut [f32],
        out: &'a mut [f32],
    ) {
        let columns = params.weight.columns;
        let (bias, context) = (lanes::<S>(params.bias.row(0)), lanes::<S>(params.context.row(0)));
        for (rows, out) in tile.sequences().zip(out.chunks_exact_mut(columns)) {
            let (hidden, weights) = (&mut hidden[rows.start * columns..rows.end * columns], &mut weights[rows]);
            let mut highest = f32::NEG_INFINITY;
            for (row, score) in hidden.chunks_exact_mut(columns).zip(weights.iter_mut()) {
                let mut sum = simd.splat_f32s(0.0);
                for ((z, &bias), &context) in lanes_mut::<S>(row).iter_mut().zip(bias).zip(context) {
                    *z = tanh(simd, simd.add_f32s(*z, bias));
                    sum = simd.mul_add_e_f32s(*z, context, sum);
                }
                *score = simd.reduce_sum_f32s(sum);
                highest = highest.max(*score);
            }
            let mut total = 0.0;
            for weight in weights.iter_mut() {
                *weight = (*weight - highest).exp();
                total += *weight;
            }
            out.fill(0.0);
            for (row, weight) in hidden.chunks_exact(columns).zip(weights) {
                *weight /= total;
                add_scaled(simd, out, *weight, row);
            }
        }
    }
}

vectorized! {
    /// From the gradient of each sequence's output, writes that of `c · W` and adds to those of `b` and `u`.
    pub(super) fn backward<'a>(
        simd: S,
        params: &'a Params,
        tile: Tile<'a>,
        kept: (&'a [f32], &'a [f32]),
        upstream: &'a [f32],
        out: &'a mut [f32],
        gradients: &'a mut Params,
    ) {
        let ((hidden, weights), columns) = (kept, params.weight.columns);
        let context = lanes::<S>(params.context.row(0));
        let bias_sum = lanes_mut::<S>(gradients.bias.row_mut(0));
        let context_sum = lanes_mut::<S>(gradients.context.row_mut(0));
        let mut pulls = Vec::new();
        for (rows, upstream) in tile.sequences().zip(upstream.chunks_exact(columns)) {
            // The softmax's gradient is each weight times its pull above the weighted mean.
            let mut mean = 0.0;
            pulls.clear();
            for row in rows.clone() {
                let pull = dot(simd, upstream, &hidden[row * columns..][..columns]);
                mean += weights[row] * pull;
                pulls.push(pull);
            }
            for (row, pull) in rows.zip(&pulls) {
                let (weight, score) = (simd.splat_f32s(weights[row]), simd.splat_f32s(weights[row] * (pull - mean)));
                let inputs = lanes::<S>(&hidden[row * columns..][..columns]).iter().zip(lanes::<S>(upstream)).zip(context);
                let sums = lanes_mut::<S>(&mut out[row * columns..]).iter_mut().zip(&mut *bias_sum).zip(&mut *context_sum);
                for (((&z, &upstream), &context), ((out, bias_sum), context_sum)) in inputs.zip(sums) {
                    let through_z = simd.mul_add_e_f32s(score, context, simd.mul_f32s(weight, upstream));
                    *out = simd.mul_f32s(through_z, tanh_slope(simd, z));
                    *bias_sum = simd.add_f32s(*bias_sum, *out);
                    *context_sum = simd.mul_add_e_f32s(score, z, *context_sum);
                }
            }
        }
    }
}
