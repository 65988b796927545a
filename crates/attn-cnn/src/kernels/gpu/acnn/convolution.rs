//! Convolution with ReLU. Each distinct row is multiplied by each tap once, and a window adds up rows of
//! that table.

use std::sync::Arc;

use cubecl::prelude::*;

use super::segments::Segments;
use crate::kernels::gpu::device::{Buffer, cubes_for, position, units};
use crate::kernels::gpu::groups::Reaches;
use crate::kernels::gpu::matrix::{Matrix, Quad, larger, zero};
use crate::kernels::gpu::product::Finish;
use crate::kernels::gpu::sent::List;
use crate::kernels::gpu::table::{Gradients, Table};
use crate::kernels::gpu::view::View;
use crate::kernels::windows::Windows;

pub(super) struct Convolved {
    source: Table,
    reaches: Buffer,
}

impl Convolved {
    /// Each window's features. The operands start with the rows, the weight and the bias.
    pub fn forward(operands: &[View], windows: &Arc<Windows>, tracked: bool) -> (Matrix, Segments, Self) {
        let rows = operands[0].rows();
        let bias = operands[2].rows();
        let (segments, [_, distinct, slots]) =
            Segments::new(&rows.gpu, windows, [List::Offsets, List::Distinct, List::Slots], tracked);
        let source = Table { rows, weight: operands[1].clone(), distinct };
        let table = source.products(windows, Finish::Plain);
        let features = Matrix::stale(&bias.gpu, windows.count(), bias.quads);
        assert_eq!(table.quads, windows.width * bias.quads);
        // SAFETY: each window reads at most `width` items, whose slots are rows of `table`.
        unsafe {
            add_taps::launch_unchecked(
                &bias.gpu.client,
                cubes_for(features.rows * features.quads),
                units(),
                table.arg(),
                bias.arg(),
                slots.arg(),
                segments.reads.arg(),
                features.arg(),
                features.rows,
                features.quads,
                windows.width,
            );
        }
        let reaches = segments.reaches.clone();
        (features, segments, Self { source, reaches })
    }

    /// From the gradient before the ReLU: that of the rows if it is wanted, and of the weight and the bias.
    pub fn backward(self, gradient: &Matrix, windows: &Windows, wanted: bool) -> (Option<Matrix>, [View; 2]) {
        let Gradients { rows, weight, sums } =
            self.source.backward(gradient, windows, Reaches::Listed(&self.reaches), wanted);
        // Every window has a first tap, so that tap's sum is the sum over the windows.
        let bias = sums.corner(1, weight.shape[2]);
        (rows, [weight, bias])
    }
}

#[cube(launch_unchecked)]
fn add_taps(
    table: &[Quad],
    bias: &[Quad],
    slots: &[u32],
    reads: &[u32],
    features: &mut [Quad],
    windows: usize,
    quads: usize,
    width: usize,
) {
    let at = position();
    if at < windows * quads {
        let quad = at % quads;
        let window = at / quads;
        let start = reads[2 * window] as usize;
        let mut sum = bias[quad];
        for tap in 0..reads[2 * window + 1] as usize {
            sum += table[(slots[start + tap] as usize * width + tap) * quads + quad];
        }
        features[at] = larger(zero(), sum);
    }
}
