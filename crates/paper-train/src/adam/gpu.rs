//! The norm and the update on wgpu, each in one pass. The clipping scale never leaves the device.

#![allow(clippy::too_many_arguments, reason = "a kernel takes each buffer and scalar as an argument")]

use burn::tensor::{Shape, Tensor};
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::cube::{
    arg, cubes, cubes_for, first_value, stale_beside, sum_units, tensor_of, units, value_step, values_of,
};
use super::{EPSILON, Factors, MEAN_DECAY, Moments, NORM_EPSILON, SQUARE_DECAY};

const MEAN_KEPT: f32 = MEAN_DECAY as f32;
const MEAN_ADDED: f32 = (1.0 - MEAN_DECAY) as f32;
const SQUARE_KEPT: f32 = SQUARE_DECAY as f32;
const SQUARE_ADDED: f32 = (1.0 - SQUARE_DECAY) as f32;
const NORM_FLOOR: f32 = NORM_EPSILON as f32;

/// The gradients' norm, and the scale that keeps it within `largest`. `None` unless all are on one GPU.
pub(super) fn clip(gradients: &[&Tensor<1>], largest: f32) -> Option<[Tensor<1>; 2]> {
    let gradients =
        gradients.iter().map(|&gradient| values_of(gradient.clone())).collect::<Option<Vec<_>>>()?;
    let first =
        gradients.first().filter(|first| gradients.iter().all(|other| other.device == first.device))?;
    let total = gradients.iter().map(|gradient| cubes_for(gradient.meta.num_elements())).sum();
    let [sums, norm, scale] = [total, 1, 1].map(|count| stale_beside(first, Shape::new([count])));
    let (client, mut done) = (&first.client, 0);
    for gradient in &gradients {
        let count = gradient.meta.num_elements();
        sum_squares::launch(client, cubes(cubes_for(count)), units(), arg(gradient), arg(&sums), count, done);
        done += cubes_for(count);
    }
    find_scale::launch(client, cubes(1), units(), arg(&sums), arg(&norm), arg(&scale), total, largest);
    Some([norm, scale].map(tensor_of))
}

/// The moments change in place. The values do not, because the best model so far may share them.
pub(super) fn update(
    value: Tensor<1>,
    gradient: &CubeTensor,
    scale: &Tensor<1>,
    moments: Moments,
    factors: Factors,
) -> (Tensor<1>, Moments) {
    let beside =
        |tensor| values_of(tensor).expect("a parameter and its moments are on the gradient's device");
    let (value, scale, count) = (beside(value), beside(scale.clone()), gradient.meta.num_elements());
    let owned = |moment: CubeTensor| if moment.can_mut() { moment } else { moment.copy() };
    let [mean, square] = [moments.mean, moments.square].map(beside).map(owned);
    let out = stale_beside(gradient, Shape::new([count]));
    step::launch(
        &gradient.client,
        cubes(cubes_for(count)),
        units(),
        arg(&value),
        arg(gradient),
        arg(&scale),
        arg(&mean),
        arg(&square),
        arg(&out),
        count,
        factors.step,
        factors.root,
    );
    (tensor_of(out), Moments { steps: moments.steps, mean: tensor_of(mean), square: tensor_of(square) })
}

#[cube(launch)]
fn sum_squares(values: &[f32], sums: &mut [f32], count: usize, first_sum: usize) {
    let mut sum = 0.0f32;
    for at in range_stepped(first_value(), count, value_step()) {
        sum = fma(values[at], values[at], sum);
    }
    let total = sum_units(sum);
    if UNIT_POS == 0 {
        sums[first_sum + CUBE_POS_X as usize] = total;
    }
}

#[cube(launch)]
fn find_scale(sums: &[f32], norm: &mut [f32], scale: &mut [f32], count: usize, largest: f32) {
    let mut sum = 0.0f32;
    for at in range_stepped(first_value(), count, value_step()) {
        sum += sums[at];
    }
    let length = sum_units(sum).sqrt();
    if UNIT_POS == 0 {
        norm[0] = length;
        scale[0] = min(largest / (length + NORM_FLOOR), 1.0f32);
    }
}

#[cube(launch)]
fn step(
    values: &[f32],
    gradients: &[f32],
    scale: &[f32],
    means: &mut [f32],
    squares: &mut [f32],
    out: &mut [f32],
    count: usize,
    rate: f32,
    root: f32,
) {
    let factor = scale[0];
    for at in range_stepped(first_value(), count, value_step()) {
        // All loads come before the stores, which a compiler could not otherwise move them past.
        let value = values[at];
        let gradient = gradients[at] * factor;
        let mean = means[at] * MEAN_KEPT + gradient * MEAN_ADDED;
        let square = squares[at] * SQUARE_KEPT + gradient * gradient * SQUARE_ADDED;
        means[at] = mean;
        squares[at] = square;
        out[at] = value - mean * rate / (square.sqrt() * root + EPSILON);
    }
}
