//! What the CubeCL kernels of the loss and the optimizer share.
//!
//! Every size is a run-time scalar, so each kernel is compiled once. CubeCL checks their indices.

mod loss;

use std::any::Any;

use burn::backend::Cube;
use burn::backend::tensor::FloatTensor;
use burn::tensor::{DType, Shape, Tensor};
use burn_cubecl::CubeDevice;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

pub(crate) use loss::cross_entropy;

/// The units of a cube: as many as every WebGPU adapter allows.
pub(crate) const UNITS: usize = 256;
const UNITS_LOG2: usize = UNITS.ilog2() as usize;
/// Enough to fill the largest GPUs. Beyond that, a unit takes several values.
const MOST_CUBES: usize = 1024;

/// The values in row-major order. `None` if there are none, for another backend or precision, or under burn's
/// `fusion`. A crate downstream can turn those on, so this asks the tensor and not our features.
pub(crate) fn values_of(tensor: Tensor<1>) -> Option<CubeTensor> {
    readable(tensor.try_into_primitive::<Cube>().ok()?)
}

fn readable(tensor: FloatTensor<Cube>) -> Option<CubeTensor> {
    let tensor: CubeTensor = same_type(tensor)?;
    let limits = &tensor.client.properties().hardware;
    let suits = matches!(tensor.device, CubeDevice::Wgpu(_))
        && tensor.dtype == DType::F32
        && tensor.meta.num_elements() > 0
        && limits.max_units_per_cube.min(limits.max_cube_dim.0) as usize >= UNITS;
    suits.then(|| into_contiguous(tensor))
}

pub(crate) fn tensor_of(values: CubeTensor) -> Tensor<1> {
    Tensor::from_primitive::<Cube>(primitive(values))
}

fn primitive(values: CubeTensor) -> FloatTensor<Cube> {
    same_type(values).expect("the input was a `CubeTensor`")
}

/// `Cube`'s tensor is `CubeTensor` only without `fusion`, and this code must compile either way.
fn same_type<From: 'static, To: 'static>(value: From) -> Option<To> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<To>>()?.take()
}

/// A tensor beside `other`, whose values are whatever was there before.
pub(crate) fn stale_beside(other: &CubeTensor, shape: Shape) -> CubeTensor {
    let handle = other.client.empty(shape.num_elements() * size_of::<f32>());
    CubeTensor::new_contiguous(other.client.clone(), other.device.clone(), shape, handle, DType::F32)
}

pub(crate) fn arg(tensor: &CubeTensor) -> BufferArg {
    tensor.clone().into_buffer_arg()
}

/// How many cubes share `count` values, as [`first_value`] and [`value_step`] deal them out.
pub(crate) fn cubes_for(count: usize) -> usize {
    count.div_ceil(UNITS).clamp(1, MOST_CUBES)
}

pub(crate) fn cubes(count: usize) -> CubeCount {
    CubeCount::Static(count as u32, 1, 1)
}

pub(crate) fn units() -> CubeDim {
    CubeDim::new_1d(UNITS as u32)
}

#[cube]
pub(crate) fn first_value() -> usize {
    CUBE_POS_X as usize * UNITS + UNIT_POS as usize
}

#[cube]
pub(crate) fn value_step() -> usize {
    CUBE_COUNT_X as usize * UNITS
}

/// The sum of every unit's `value`, in a fixed order. Every unit must call it.
#[cube]
pub(crate) fn sum_units(value: f32) -> f32 {
    let mut partial = Shared::<[f32]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    partial[unit] = value;
    sync_cube();
    #[unroll]
    for round in 0..UNITS_LOG2 {
        let half = UNITS >> (round + 1);
        if unit < half {
            let other = partial[unit + half];
            partial[unit] += other;
        }
        sync_cube();
    }
    partial[0]
}
