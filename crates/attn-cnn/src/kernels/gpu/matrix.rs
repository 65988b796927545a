//! Matrices as the kernels read them.

use cubecl::prelude::*;

use super::device::{Buffer, Gpu, cubes_for, position, units};

/// Four neighbours in a row: the widest load that wgpu has.
pub(super) type Quad = Vector<f32, Const<4>>;

/// The row that each of four maxima came from.
pub(super) type Winners = Vector<u32, Const<4>>;

/// `size`, filled up to whole quads.
pub(super) fn padded(size: usize) -> usize {
    size.next_multiple_of(4)
}

/// A row-major matrix whose rows are filled up with zeros to whole quads.
#[derive(Clone)]
pub(super) struct Matrix {
    pub gpu: Gpu,
    pub buffer: Buffer,
    pub rows: usize,
    /// The quads of a row.
    pub quads: usize,
}

impl Matrix {
    pub fn stale(gpu: &Gpu, rows: usize, quads: usize) -> Self {
        Self { gpu: gpu.clone(), buffer: gpu.stale(rows * quads * 4), rows, quads }
    }

    pub fn zeros(gpu: &Gpu, rows: usize, quads: usize) -> Self {
        let (out, count) = (Self::stale(gpu, rows, quads), rows * quads);
        // SAFETY: `out` has `count` quads.
        unsafe { clear::launch_unchecked(&gpu.client, cubes_for(count), units(), out.arg(), count) };
        out
    }

    pub fn arg(&self) -> BufferArg {
        self.buffer.arg()
    }

    /// The same values, in rows of another length.
    pub fn reshaped(self, rows: usize, quads: usize) -> Self {
        assert_eq!(rows * quads, self.rows * self.quads);
        Self { rows, quads, ..self }
    }
}

#[cube]
pub(super) fn zero() -> Quad {
    Quad::new(0.0f32)
}

#[cube]
pub(super) fn total(quad: Quad) -> f32 {
    (quad.extract(0usize) + quad.extract(1usize)) + (quad.extract(2usize) + quad.extract(3usize))
}

/// The gradient before a ReLU, from the gradient after it and its output.
#[cube]
pub(super) fn through_relu(gradient: Quad, output: Quad) -> Quad {
    select_many(output.greater_than(&zero()), gradient, zero())
}

/// `max`, except that a NaN in `value` comes through, so that a broken model shows.
#[cube]
pub(super) fn larger(floor: Quad, value: Quad) -> Quad {
    select_many(value.less_equal(&floor), floor, value)
}

/// WGSL lets a driver's own `tanh` be coarse near zero, and overflow far from it.
#[cube]
pub(super) fn tanh(value: Quad) -> Quad {
    let one = Quad::new(1.0f32);
    // Beyond 10 the result is 1 in `f32`.
    let limit = Quad::new(10.0f32);
    let bounded = select_many(value.greater_than(&limit), limit, value);
    let far = one - Quad::new(2.0f32) / ((bounded + bounded).exp() + one);
    let square = value * value;
    let series = fma(square, Quad::new(-17.0f32 / 315.0f32), Quad::new(2.0f32 / 15.0f32));
    let near = value * fma(square, fma(square, series, Quad::new(-1.0f32 / 3.0f32)), one);
    select_many(square.less_than(&Quad::new(0.04f32)), near, far)
}

#[cube]
pub(super) fn sigmoid(value: Quad) -> Quad {
    let one = Quad::new(1.0f32);
    // The bound keeps `exp` finite.
    one / (one + (zero() - larger(Quad::new(-80.0f32), value)).exp())
}

#[cube(launch_unchecked)]
fn clear(out: &mut [Quad], count: usize) {
    let at = position();
    if at < count {
        out[at] = zero();
    }
}
