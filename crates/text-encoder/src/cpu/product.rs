//! Matrix products whose right side is laid out beforehand.

use pulp::{Arch, Simd, WithSimd};

use super::matrix::{Matrix, TALL, WIDE};
use crate::weights::Affine;

/// Weights in panels of [`WIDE`] outputs, each of which a product reads from start to end, and their biases.
pub(super) struct Panels {
    /// For each panel, a row for each input.
    weights: Matrix,
    bias: Vec<f32>,
    inputs: usize,
}

impl Panels {
    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        let panels = outputs.div_ceil(WIDE);
        Self { weights: Matrix::zeros(panels * inputs, WIDE), bias: vec![0.0; panels * WIDE], inputs }
    }

    pub fn of(Affine { weight, bias }: Affine) -> Self {
        let inputs = weight.len() / bias.len();
        let mut panels = Self::zeros(inputs, bias.len());
        panels.bias[..bias.len()].copy_from_slice(&bias);
        weight.chunks_exact(inputs).enumerate().for_each(|(output, own)| panels.set_output(output, own));
        panels
    }

    /// Sets one output's weight for each input.
    pub fn set_output(&mut self, output: usize, weights: &[f32]) {
        let lines = &mut self.weights.values_mut().as_chunks_mut::<WIDE>().0[output / WIDE * self.inputs..];
        lines.iter_mut().zip(weights).for_each(|(line, &weight)| line[output % WIDE] = weight);
    }

    /// Sets one input's weight for each output.
    pub fn set_input(&mut self, input: usize, weights: &[f32]) {
        for (panel, part) in weights.chunks(WIDE).enumerate() {
            self.weights.row_mut(panel * self.inputs + input)[..part.len()].copy_from_slice(part);
        }
    }

    /// `out = left · weights + bias`
    pub fn multiply(&self, left: &Matrix, out: &mut Matrix) {
        Arch::new().dispatch(Product { left, right: self, out });
    }
}

struct Product<'a> {
    left: &'a Matrix,
    right: &'a Panels,
    out: &'a mut Matrix,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if S::REGISTER_COUNT >= 32 { self.by::<S, 4>(simd) } else { self.by::<S, 2>(simd) }
    }
}

impl Product<'_> {
    /// A closure would not inherit the instruction set, so the loops are plain `for`s.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn by<S: Simd, const REGISTERS: usize>(self, simd: S) {
        let Self { left, right, out } = self;
        let span = REGISTERS * S::F32_LANES;
        let depth = right.inputs;
        for column in (0..right.bias.len()).step_by(span) {
            let lines = &right.weights.values().as_chunks::<WIDE>().0[column / WIDE * depth..][..depth];
            let bias = S::as_simd_f32s(&right.bias[column..][..span]).0;
            for first in (0..left.rows).step_by(TALL) {
                let mut rows: [&[f32]; TALL] = [&[]; TALL];
                let mut sums = [[simd.splat_f32s(0.0); REGISTERS]; TALL];
                for i in 0..TALL {
                    rows[i] = &left.row(first + i)[..depth];
                    sums[i].copy_from_slice(bias);
                }
                for k in 0..depth {
                    let line = S::as_simd_f32s(&lines[k][column % WIDE..][..span]).0;
                    for i in 0..TALL {
                        let factor = simd.splat_f32s(rows[i][k]);
                        for j in 0..REGISTERS {
                            sums[i][j] = simd.mul_add_e_f32s(factor, line[j], sums[i][j]);
                        }
                    }
                }
                for i in 0..TALL {
                    S::as_mut_simd_f32s(&mut out.row_mut(first + i)[column..][..span])
                        .0
                        .copy_from_slice(&sums[i]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small whole numbers multiply exactly, whatever the order of the sums.
    #[test]
    fn every_instruction_set_matches_the_naive_product() {
        #[cfg(target_arch = "x86_64")]
        let narrower = pulp::x86::V3::try_new().map(Arch::V3);
        #[cfg(not(target_arch = "x86_64"))]
        let narrower = None;
        let number = |a: usize, b: usize| ((3 * a + 7 * b) % 11) as f32 - 5.0;
        for arch in [Arch::Scalar, Arch::new()].into_iter().chain(narrower) {
            for (rows, inputs, outputs) in [(1, 1, 1), (7, 70, 64), (13, 5, 130)] {
                let weight = (0..outputs * inputs).map(|at| number(at / inputs, at % inputs)).collect();
                let right = Panels::of(Affine { weight, bias: (0..outputs).map(|at| at as f32).collect() });
                let mut left = Matrix::zeros(rows, inputs);
                (0..rows * inputs)
                    .for_each(|at| left.row_mut(at % rows)[at / rows] = number(at / rows, at % rows));
                let mut out = Matrix::zeros(rows, outputs);
                arch.dispatch(Product { left: &left, right: &right, out: &mut out });
                for (row, output) in (0..rows * outputs).map(|at| (at % rows, at / rows)) {
                    let sum: f32 = (0..inputs).map(|input| number(input, row) * number(output, input)).sum();
                    assert_eq!(out.row(row)[output], sum + output as f32, "{arch:?} at {row}, {output}");
                }
            }
        }
    }
}
