//! What is done to each row between the products. The loops are written for the compiler to vectorise.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use pulp::Arch;

use super::matrix::Matrix;
use crate::weights::Affine;

/// Partial results that are kept apart, so that a sum can be vectorised.
const LANES: usize = 16;

/// `rows = norm(rows + residual)`
pub(super) fn add_and_normalise(rows: &mut Matrix, residual: &Matrix, norm: &Affine, epsilon: f32) {
    let width = norm.bias.len();
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for index in 0..rows.rows {
                // The padding is zero throughout, and so adds nothing to a sum.
                let row = rows.row_mut(index);
                row.iter_mut().zip(residual.row(index)).for_each(|(value, added)| *value += added);
                let mean = fold(row, 0.0, |sum, value| sum + value).iter().sum::<f32>() / width as f32;
                row[..width].iter_mut().for_each(|value| *value -= mean);
                let squares: f32 = fold(row, 0.0, |sum, value| sum + value * value).iter().sum();
                let scale = (squares / width as f32 + epsilon).sqrt().recip();
                for ((value, weight), bias) in row.iter_mut().zip(&norm.weight).zip(&norm.bias) {
                    *value = *value * scale * weight + bias;
                }
            }
        },
    );
}

pub(super) fn gelu(rows: &mut Matrix) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for value in rows.values_mut() {
                *value *= normal_share(*value);
            }
        },
    );
}

/// The softmax of the first `count` values of each row, after they are multiplied by `scale`.
pub(super) fn softmax(rows: &mut Matrix, count: usize, scale: f32) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for index in 0..count {
                let row = rows.row_mut(index);
                row[count..].fill(f32::MIN);
                let larger = |a: f32, b: f32| if a > b { a } else { b };
                let top = fold(row, f32::MIN, larger).into_iter().fold(f32::MIN, larger);
                for value in row.iter_mut() {
                    *value = exp((*value - top) * scale);
                }
                let share = fold(row, 0.0, |sum, value| sum + value).iter().sum::<f32>().recip();
                row.iter_mut().for_each(|value| *value *= share);
            }
        },
    );
}

#[inline(always)]
fn fold(row: &[f32], start: f32, step: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    let mut results = [start; LANES];
    for values in row.as_chunks::<LANES>().0 {
        for (result, &value) in results.iter_mut().zip(values) {
            *result = step(*result, value);
        }
    }
    results
}

/// `e^x` for `x ≤ 0`, as `2^n · e^r` with a small `r`. It stops at `e^-50`, since subnormal numbers are slow.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding this rounds to a whole number, which the sum's lowest bits then hold.
    const ROUNDER: f32 = 12_582_912.0;
    /// ln 2, in a part that multiplies exactly and the rest.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let x = if x < -50.0 { -50.0 } else { x };
    let shifted = x * LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    let r = x - n * LN_2[0] - n * LN_2[1];
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// The standard normal distribution's share below `x`, by formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
fn normal_share(x: f32) -> f32 {
    let z = x.abs() * FRAC_1_SQRT_2;
    let t = 1.0 / (1.0 + 0.327_591_1 * z);
    let series =
        t * (0.254_829_6 + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    let tail = 0.5 * series * exp(-z * z);
    if x < 0.0 { tail } else { 1.0 - tail }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximations_are_as_close_as_single_precision_allows() {
        for x in (0..50_000).map(|step| step as f32 * -1e-3) {
            assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 4e-7, "exp({x})");
        }
        // From a table of the normal distribution.
        let table =
            [(-30.0, 0.0), (-3.0, 0.001_349_9), (-1.0, 0.158_655_25), (0.0, 0.5), (2.0, 0.977_249_86)];
        for (x, share) in table {
            assert!((normal_share(x) - share).abs() < 3e-7, "{x} gave {}", normal_share(x));
        }
    }
}
