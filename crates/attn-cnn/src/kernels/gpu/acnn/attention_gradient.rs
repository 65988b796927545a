//! The backward pass of attentive pooling.

use cubecl::prelude::*;

use super::attention::Attended;
use crate::kernels::gpu::columns::{ACROSS, DOWN, sum_down};
use crate::kernels::gpu::device::{UNITS, cubes, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, total, zero};
use crate::kernels::gpu::product::Finish;
use crate::kernels::gpu::view::View;

/// The windows of one cube. It reads them twice, the second time from its cache.
const STRIP: usize = 128;
/// The units that share a row's dot product. Together they read 128 neighbouring bytes.
const LANES: usize = 8;

impl Attended {
    /// The gradient of the features, or of what they were before the ReLU if they are `after_relu`, and those
    /// of `W`, `b` and `u`.
    pub fn backward(self, above: &Matrix, features: &Matrix, after_relu: bool) -> (Matrix, [View; 3]) {
        let Matrix { ref gpu, rows: windows, quads, .. } = self.hidden;
        assert_eq!((above.rows, above.quads), (self.output.rows, quads));
        let strips = windows.div_ceil(STRIP);
        let both = Matrix::stale(gpu, windows + strips, quads);
        // SAFETY: `above` and the output have a row for each owner, `both` for each window and strip, and the rest
        // for each window.
        unsafe {
            through_attention::launch_unchecked(
                &gpu.client,
                cubes(strips),
                units(),
                self.hidden.arg(),
                self.weights.arg(),
                self.segments.owners.arg(),
                self.output.arg(),
                above.arg(),
                self.context.arg(),
                both.arg(),
                windows,
                quads,
            );
        }
        let context = both.sum_of_rows(windows..both.rows);
        let before_tanh = Matrix { rows: windows, ..both };
        let [_, _, outputs] = self.weight.shape;
        let (weight, bias) = features.whole().weight_gradient(&before_tanh, self.weight.shape);
        let finish = if after_relu { Finish::ThroughRelu(features) } else { Finish::Plain };
        let below = before_tanh.whole().times(&self.weight.permuted([0, 2, 1]).stacked(), finish);
        (below, [weight, bias.corner(1, outputs), context.corner(1, outputs)])
    }
}

/// Writes each window's gradient before the tanh, and after those rows each strip's share of the gradient of `u`.
///
/// A score's gradient is `α (z − s) · g`, where `g` is the gradient of `s`.
#[cube(launch_unchecked)]
fn through_attention(
    hidden: &[Quad],
    weights: &[f32],
    owners: &[u32],
    output: &[Quad],
    above: &[Quad],
    context: &[Quad],
    out: &mut [Quad],
    windows: usize,
    quads: usize,
) {
    let mut shares = Shared::<[f32]>::new_slice(STRIP * LANES);
    let mut of_scores = Shared::<[f32]>::new_slice(STRIP);
    let mut partial = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let first = CUBE_POS * STRIP;
    let end = min(first + STRIP, windows);

    for window in range_stepped(first + unit / LANES, end, UNITS / LANES) {
        let row = owners[window] as usize * quads;
        let mut products = zero();
        for quad in range_stepped(unit % LANES, quads, LANES) {
            products = fma(hidden[window * quads + quad] - output[row + quad], above[row + quad], products);
        }
        shares[unit % LANES * STRIP + window - first] = total(products);
    }
    sync_cube();
    if first + unit < end {
        let mut sum = 0.0f32;
        #[unroll]
        for lane in 0..LANES {
            sum += shares[lane * STRIP + unit];
        }
        of_scores[unit] = weights[first + unit] * sum;
    }
    sync_cube();

    for first_quad in range_stepped(0usize, quads, ACROSS) {
        let quad = first_quad + unit % ACROSS;
        let mut of_context = zero();
        if quad < quads {
            for window in range_stepped(first + unit / ACROSS, end, DOWN) {
                let of_score = Quad::new(of_scores[window - first]);
                let direct = Quad::new(weights[window]) * above[owners[window] as usize * quads + quad];
                let value = hidden[window * quads + quad];
                out[window * quads + quad] =
                    fma(of_score, context[quad], direct) * (Quad::new(1.0f32) - value * value);
                of_context = fma(of_score, value, of_context);
            }
        }
        let sum = sum_down(&mut partial, of_context);
        if unit < ACROSS && quad < quads && first < windows {
            out[(windows + CUBE_POS) * quads + quad] = sum;
        }
    }
}
