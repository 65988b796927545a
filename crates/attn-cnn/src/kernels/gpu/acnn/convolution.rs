//! Convolution with ReLU. Each distinct row is multiplied by each tap once, and a window adds up rows of
//! that table.

use cubecl::prelude::*;

use super::segments::{Segments, upload};
use crate::kernels::gpu::device::{cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, larger, zero};
use crate::kernels::gpu::product::Finish;
use crate::kernels::gpu::table::Table;
use crate::kernels::gpu::view::View;
use crate::kernels::windows::Windows;

pub(super) struct Convolved(Table);

impl Convolved {
    /// Each window's features. The operands start with the rows, the weight and the bias.
    pub fn forward(operands: &[View], windows: &Windows) -> (Matrix, Segments, Self) {
        let (rows, weight, bias) = (operands[0].rows(), operands[1].clone(), operands[2].rows());
        let mut starts = Vec::with_capacity(windows.count());
        for (&first, count) in windows.slots.offsets().iter().zip(windows.lengths()) {
            starts.extend(first as u32..(first + count) as u32);
        }
        let (segments, [distinct, slots, starts]) =
            upload(&rows.gpu, windows, [&windows.distinct, windows.slots.values(), &starts]);
        let source = Table { rows, weight, distinct };
        let table = source.products(windows, Finish::Plain);
        let features = Matrix::stale(&bias.gpu, windows.count(), bias.quads);
        assert_eq!(table.quads, windows.width * bias.quads);
        // SAFETY: each window has `width` slots from its start on, and those that are read are rows of `table`.
        unsafe {
            add_taps::launch_unchecked(
                &bias.gpu.client,
                cubes_for(features.rows * features.quads),
                units(),
                table.arg(),
                bias.arg(),
                slots.arg(),
                starts.arg(),
                features.arg(),
                features.rows,
                features.quads,
                windows.width,
                table.rows,
            );
        }
        (features, segments, Self(source))
    }

    /// From the gradient before the ReLU: that of the rows if it is wanted, and of the weight and the bias.
    pub fn backward(self, gradient: &Matrix, windows: &Windows, wanted: bool) -> (Option<Matrix>, [View; 2]) {
        let bias = gradient.column_sums().corner(1, self.0.weight.shape[2]);
        let (rows, weight) = self.0.backward(gradient, windows, wanted);
        (rows, [weight, bias])
    }
}

#[cube(launch_unchecked)]
fn add_taps(
    table: &[Quad],
    bias: &[Quad],
    slots: &[u32],
    starts: &[u32],
    features: &mut [Quad],
    windows: usize,
    quads: usize,
    width: usize,
    distinct: usize,
) {
    let at = position();
    if at < windows * quads {
        let quad = at % quads;
        let start = starts[at / quads] as usize;
        let mut sum = bias[quad];
        for tap in 0..width {
            // The slot after the last stands for the zero vector.
            let slot = slots[start + tap] as usize;
            if slot < distinct {
                sum += table[(slot * width + tap) * quads + quad];
            }
        }
        features[at] = larger(zero(), sum);
    }
}
