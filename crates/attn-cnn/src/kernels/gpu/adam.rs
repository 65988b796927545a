//! The norm and the update on a GPU, each in one pass. The clipping scale never leaves the device.

use burn::backend::{Cube, TensorMetadata};
use burn::tensor::{DType, Shape, Tensor};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::device::{Buffer, Gpu, check, cubes, units};
use super::fusion::Buffers;
use super::strided::{first_value, sharing, sum_units, value_step};
use crate::kernels::update::{
    Clipped, Clipping, EPSILON, Factors, LARGEST_NORM, MEAN_DECAY, Moments, NORM_EPSILON, SQUARE_DECAY,
};

const MEAN_KEPT: f32 = MEAN_DECAY as f32;
const MEAN_ADDED: f32 = (1.0 - MEAN_DECAY) as f32;
const SQUARE_KEPT: f32 = SQUARE_DECAY as f32;
const SQUARE_ADDED: f32 = (1.0 - SQUARE_DECAY) as f32;
const NORM_FLOOR: f32 = NORM_EPSILON as f32;

/// The GPU's twin of the portable clipping, or `None` unless all the gradients are ours to read, on one GPU.
pub(crate) fn clip(gradients: &[Tensor<1>], largest: f64) -> Option<Clipping> {
    let gradients: Vec<_> = gradients.iter().cloned().map(values_of).collect::<Option<_>>()?;
    if gradients.iter().any(|other| other.device != gradients[0].device) {
        return None;
    }
    let gpu = Gpu::of(&gradients[0]);
    let total = gradients.iter().map(|gradient| sharing(gradient.meta.num_elements())).sum();
    let [sums, norm, scale] = [total, 1, 1].map(|count| gpu.stale(count));
    let mut done = 0;
    for gradient in &gradients {
        let count = gradient.meta.num_elements();
        sum_squares::launch(
            &gpu.client,
            cubes(sharing(count)),
            units(),
            arg(gradient),
            sums.arg(),
            count,
            done,
        );
        done += sharing(count);
    }
    let largest = largest.min(LARGEST_NORM) as f32;
    find_scale::launch(&gpu.client, cubes(1), units(), sums.arg(), norm.arg(), scale.arg(), total, largest);
    let norm = tensor_of(gpu.tensor(norm, Shape::new([1])));
    Some(Clipping { norm, gradients: Box::new(Scaled { gpu, gradients, scale }) })
}

struct Scaled {
    gpu: Gpu,
    gradients: Vec<CubeTensor>,
    scale: Buffer,
}

impl Clipped for Scaled {
    /// The moments change in place. The values do not, because the best model so far may share them.
    fn update(
        &self,
        index: usize,
        value: Tensor<1>,
        moments: Moments,
        factors: Factors,
    ) -> (Tensor<1>, Moments) {
        let beside =
            |tensor| values_of(tensor).expect("a parameter and its moments are on the gradient's device");
        let owned = |moment: CubeTensor| if moment.can_mut() { moment } else { moment.copy() };
        let [mean, square] = [moments.mean, moments.square].map(beside).map(owned);
        let count = self.gradients[index].meta.num_elements();
        let out = self.gpu.stale(count);
        let seen = factors.sparse_rows.map(|features| {
            let rows = count / features;
            let seen = self.gpu.stale(rows);
            let gradient = arg(&self.gradients[index]);
            find_seen_rows::launch(
                &self.gpu.client,
                cubes(sharing(rows)),
                units(),
                gradient,
                seen.arg(),
                rows,
                features,
            );
            seen
        });
        step::launch(
            &self.gpu.client,
            cubes(sharing(count)),
            units(),
            arg(&beside(value)),
            arg(&self.gradients[index]),
            self.scale.arg(),
            arg(&mean),
            arg(&square),
            seen.as_ref().unwrap_or(&self.scale).arg(),
            out.arg(),
            count,
            factors.sparse_rows.unwrap_or(0),
            factors.step,
            factors.root,
        );
        let moments = Moments { steps: moments.steps, mean: tensor_of(mean), square: tensor_of(square) };
        (tensor_of(self.gpu.tensor(out, Shape::new([count]))), moments)
    }
}

/// The values in order. `None` if there are none, and for another backend or precision.
fn values_of(tensor: Tensor<1>) -> Option<CubeTensor> {
    let tensor = tensor.try_into_primitive::<Cube>().ok()?;
    let suits = tensor.dtype() == DType::F32 && tensor.shape()[0] > 0 && check(&tensor.device()).is_ok();
    suits.then(|| into_contiguous(Cube::open(tensor)))
}

fn tensor_of(values: CubeTensor) -> Tensor<1> {
    Tensor::from_primitive::<Cube>(Cube::wrap(values))
}

fn arg(tensor: &CubeTensor) -> BufferArg {
    tensor.clone().into_buffer_arg()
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
fn find_seen_rows(gradients: &[f32], seen: &mut [u32], rows: usize, features: usize) {
    for row in range_stepped(first_value(), rows, value_step()) {
        let mut found = 0u32;
        for at in row * features..(row + 1) * features {
            if gradients[at] != 0.0f32 {
                found = 1u32;
            }
        }
        seen[row] = found;
    }
}

/// If `features` is not 0, only the rows of that length which are `seen` move.
#[cube(launch)]
fn step(
    values: &[f32],
    gradients: &[f32],
    scale: &[f32],
    means: &mut [f32],
    squares: &mut [f32],
    seen: &[u32],
    out: &mut [f32],
    count: usize,
    features: usize,
    rate: f32,
    root: f32,
) {
    let factor = scale[0];
    for at in range_stepped(first_value(), count, value_step()) {
        let mut value = values[at];
        let mut moves = 1u32;
        if features != 0 {
            moves = seen[at / features];
        }
        if moves != 0 {
            // All loads come before the stores, which a compiler could not otherwise move them past.
            let gradient = gradients[at] * factor;
            let mean = means[at] * MEAN_KEPT + gradient * MEAN_ADDED;
            let square = squares[at] * SQUARE_KEPT + gradient * gradient * SQUARE_ADDED;
            means[at] = mean;
            squares[at] = square;
            value -= mean * rate / (square.sqrt() * root + EPSILON);
        }
        out[at] = value;
    }
}
