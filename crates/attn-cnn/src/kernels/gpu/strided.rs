//! Kernels in which a fixed number of units stride over any number of values. CubeCL checks their indices.

use cubecl::prelude::*;

use super::device::UNITS;

const UNITS_LOG2: usize = UNITS.ilog2() as usize;
/// Enough to fill the largest GPUs. Beyond that, a unit takes several values.
const MOST_CUBES: usize = 1024;

/// How many cubes share `count` values, as [`first_value`] and [`value_step`] deal them out.
pub(super) fn sharing(count: usize) -> usize {
    count.div_ceil(UNITS).clamp(1, MOST_CUBES)
}

#[cube]
pub(super) fn first_value() -> usize {
    CUBE_POS_X as usize * UNITS + UNIT_POS as usize
}

#[cube]
pub(super) fn value_step() -> usize {
    CUBE_COUNT_X as usize * UNITS
}

/// The sum of every unit's `value`, in a fixed order. Every unit must call it.
#[cube]
pub(super) fn sum_units(value: f32) -> f32 {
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
