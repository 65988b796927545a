//! Attentive pooling: `z = tanh(W c + b)`, `α = softmax(z · u)`, `s = Σ α z`.

use cubecl::prelude::*;

use super::segments::Segments;
use crate::kernels::gpu::device::{Buffer, UNITS, cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, total, zero};
use crate::kernels::gpu::product::Finish;
use crate::kernels::gpu::view::View;

/// The units that share a row's dot product. Together they read 128 neighbouring bytes.
const LANES: usize = 8;

pub(super) struct Attended {
    segments: Segments,
    weight: View,
    context: Matrix,
    /// `z` and `α` for each window, and `s` for each sequence.
    hidden: Matrix,
    weights: Buffer,
    output: Matrix,
}

impl Attended {
    pub fn forward(
        features: &Matrix,
        segments: Segments,
        [weight, bias, context]: &[View; 3],
    ) -> (Matrix, Self) {
        let (gpu, context) = (&features.gpu, context.rows());
        let hidden = features.whole().times(&weight.stacked(), Finish::Tanh(&bias.rows()));
        let (windows, quads) = (hidden.rows, hidden.quads);
        assert_eq!((windows, quads), (segments.windows, context.quads));
        let (scores, weights) = (gpu.stale(windows), gpu.stale(windows));
        let output = Matrix::stale(gpu, segments.count, quads);
        // SAFETY: the offsets name rows of `hidden`, and there is a score and a weight for each.
        unsafe {
            score::launch_unchecked(
                &gpu.client,
                cubes_for(windows * LANES),
                units(),
                hidden.arg(),
                context.arg(),
                scores.arg(),
                windows,
                quads,
            );
            attend::launch_unchecked(
                &gpu.client,
                cubes_for(segments.count * quads),
                units(),
                hidden.arg(),
                scores.arg(),
                segments.offsets.arg(),
                weights.arg(),
                output.arg(),
                segments.count,
                quads,
            );
        }
        (output.clone(), Self { segments, weight: weight.clone(), context, hidden, weights, output })
    }

    /// `α`, as one row.
    pub fn weights(&self) -> View {
        View::dense(&self.hidden.gpu, self.weights.clone(), [1, 1, self.hidden.rows])
    }

    /// The gradient of the features, or of what they were before the ReLU if they are `after_relu`, and those
    /// of `W`, `b` and `u`.
    pub fn backward(self, above: &Matrix, features: &Matrix, after_relu: bool) -> (Matrix, [View; 3]) {
        let Matrix { ref gpu, rows: windows, quads, .. } = self.hidden;
        assert_eq!((above.rows, above.quads), (self.output.rows, quads));
        let (scores, before_tanh) = (gpu.stale(windows), Matrix::stale(gpu, windows, quads));
        // SAFETY: `above` and the output have a row for each owner, and the rest one for each window.
        unsafe {
            score_gradient::launch_unchecked(
                &gpu.client,
                cubes_for(windows * LANES),
                units(),
                self.hidden.arg(),
                self.weights.arg(),
                self.segments.owners.arg(),
                self.output.arg(),
                above.arg(),
                scores.arg(),
                windows,
                quads,
            );
            hidden_gradient::launch_unchecked(
                &gpu.client,
                cubes_for(windows * quads),
                units(),
                self.hidden.arg(),
                self.weights.arg(),
                self.segments.owners.arg(),
                above.arg(),
                scores.arg(),
                self.context.arg(),
                before_tanh.arg(),
                windows,
                quads,
            );
        }
        let [_, inputs, outputs] = self.weight.shape;
        let params = [
            features.whole().transposed_times(&before_tanh).corner(inputs, outputs),
            before_tanh.column_sums().corner(1, outputs),
            self.hidden.weighted_column_sums(Some(&scores)).corner(1, outputs),
        ];
        let finish = if after_relu { Finish::ThroughRelu(features) } else { Finish::Plain };
        (before_tanh.whole().times(&self.weight.permuted([0, 2, 1]).stacked(), finish), params)
    }
}

/// The sum of `products` over the `LANES` units of a row, which the first of them gets.
#[cube]
fn sum_lanes(products: Quad) -> f32 {
    let mut partial = Shared::<[f32]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let mut sum = total(products);
    partial[unit] = sum;
    sync_cube();
    if unit.is_multiple_of(LANES) {
        #[unroll]
        for lane in 1..LANES {
            sum += partial[unit + lane];
        }
    }
    sum
}

#[cube(launch_unchecked)]
fn score(hidden: &[Quad], context: &[Quad], scores: &mut [f32], windows: usize, quads: usize) {
    let window = position() / LANES;
    let lane = position() % LANES;
    let mut products = zero();
    if window < windows {
        for quad in range_stepped(lane, quads, LANES) {
            products = fma(hidden[window * quads + quad], context[quad], products);
        }
    }
    let sum = sum_lanes(products);
    if window < windows && lane == 0 {
        scores[window] = sum;
    }
}

#[cube(launch_unchecked)]
fn attend(
    hidden: &[Quad],
    scores: &[f32],
    offsets: &[u32],
    weights: &mut [f32],
    out: &mut [Quad],
    sequences: usize,
    quads: usize,
) {
    let at = position();
    if at < sequences * quads {
        let quad = at % quads;
        let start = offsets[at / quads] as usize;
        let end = offsets[at / quads + 1] as usize;
        let mut sum = zero();
        if start < end {
            let mut highest = scores[start];
            for window in start + 1..end {
                highest = max(highest, scores[window]);
            }
            let mut divisor = 0.0f32;
            for window in start..end {
                let raised = (scores[window] - highest).exp();
                divisor += raised;
                sum = fma(Quad::new(raised), hidden[window * quads + quad], sum);
            }
            sum /= Quad::new(divisor);
            for window in range_stepped(start + quad, end, quads) {
                weights[window] = (scores[window] - highest).exp() / divisor;
            }
        }
        out[at] = sum;
    }
}

/// A score's gradient is `α (z − s) · g`, where `g` is the gradient of `s`.
#[cube(launch_unchecked)]
fn score_gradient(
    hidden: &[Quad],
    weights: &[f32],
    owners: &[u32],
    output: &[Quad],
    above: &[Quad],
    scores: &mut [f32],
    windows: usize,
    quads: usize,
) {
    let window = position() / LANES;
    let lane = position() % LANES;
    let mut products = zero();
    if window < windows {
        let row = owners[window] as usize * quads;
        for quad in range_stepped(lane, quads, LANES) {
            products = fma(hidden[window * quads + quad] - output[row + quad], above[row + quad], products);
        }
    }
    let sum = sum_lanes(products);
    if window < windows && lane == 0 {
        scores[window] = weights[window] * sum;
    }
}

#[cube(launch_unchecked)]
fn hidden_gradient(
    hidden: &[Quad],
    weights: &[f32],
    owners: &[u32],
    above: &[Quad],
    scores: &[f32],
    context: &[Quad],
    before_tanh: &mut [Quad],
    windows: usize,
    quads: usize,
) {
    let at = position();
    if at < windows * quads {
        let window = at / quads;
        let quad = at % quads;
        let direct = Quad::new(weights[window]) * above[owners[window] as usize * quads + quad];
        let value = hidden[at];
        before_tanh[at] =
            fma(Quad::new(scores[window]), context[quad], direct) * (Quad::new(1.0f32) - value * value);
    }
}
