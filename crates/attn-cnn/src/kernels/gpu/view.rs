//! The way from burn's tensors to the kernels' layout and back: one copy that transposes, pads and cuts.

use std::ops::Range;

use burn::backend::Cube;
use burn::backend::tensor::FloatTensor;
use burn::tensor::{Shape, Tensor};
use burn_cubecl::CubeDevice;
use cubecl::prelude::*;

use super::device::{Buffer, Gpu, check, cubes_for, position, units};
use super::fusion::Buffers;
use super::matrix::{Matrix, Quad, padded, zero};
use crate::kernels::bridge::Values;

/// Values along three axes, each with any stride. A tensor of lower rank has leading axes of size 1.
#[derive(Clone)]
pub(super) struct View {
    pub gpu: Gpu,
    buffer: Buffer,
    pub shape: [usize; 3],
    strides: [usize; 3],
}

impl Values for View {
    type Backend = Cube;

    fn suit(device: &CubeDevice) -> bool {
        check(device).is_ok()
    }

    fn open(tensor: FloatTensor<Cube>) -> Self {
        let tensor = burn_cubecl::kernel::untile(Cube::open(tensor));
        let (mut shape, mut strides, first) = ([1; 3], [0; 3], 3 - tensor.meta.num_dims());
        shape[first..].copy_from_slice(tensor.meta.shape());
        strides[first..].copy_from_slice(tensor.meta.strides());
        Self { gpu: Gpu::of(&tensor), buffer: Buffer(tensor.handle), shape, strides }
    }

    fn wrap(self, shape: Shape) -> FloatTensor<Cube> {
        assert_eq!(self.shape.iter().product::<usize>(), shape.num_elements());
        Cube::wrap(self.gpu.tensor(self.packed(), shape))
    }

    fn matrix_shape(&self) -> Shape {
        Shape::new([self.shape[1], self.shape[2]])
    }
}

impl Matrix {
    /// The top left corner of the matrix.
    pub fn corner(&self, rows: usize, columns: usize) -> View {
        View::dense(&self.gpu, self.buffer.clone(), [1, self.rows, self.quads * 4]).cut([1, rows, columns])
    }
}

impl View {
    pub fn dense(gpu: &Gpu, buffer: Buffer, shape: [usize; 3]) -> Self {
        Self { gpu: gpu.clone(), buffer, shape, strides: dense_strides(shape) }
    }

    /// The last two axes as a tensor without autodiff.
    pub fn untracked(self) -> Tensor<2> {
        let shape = self.matrix_shape();
        Tensor::from_primitive::<Cube>(self.wrap(shape))
    }

    pub fn permuted(&self, axes: [usize; 3]) -> Self {
        let (shape, strides) = (axes.map(|axis| self.shape[axis]), axes.map(|axis| self.strides[axis]));
        Self { shape, strides, ..self.clone() }
    }

    /// The first `shape` values along each axis.
    pub fn cut(self, shape: [usize; 3]) -> Self {
        assert!((0..3).all(|axis| shape[axis] <= self.shape[axis]));
        Self { shape, ..self }
    }

    /// The values in row-major order. They are not copied if they already are that.
    pub fn packed(&self) -> Buffer {
        self.filled_to(self.shape)
    }

    /// A matrix of the last axis's rows.
    pub fn rows(&self) -> Matrix {
        let [blocks, rows, columns] = self.shape;
        self.matrix([blocks, rows, padded(columns)])
    }

    /// The `[blocks, inputs, outputs]` weights one above the other, with both sizes padded.
    pub fn stacked(&self) -> Matrix {
        let [blocks, inputs, outputs] = self.shape;
        self.matrix([blocks, padded(inputs), padded(outputs)])
    }

    /// The `[blocks, inputs, outputs]` weights next to each other, with both sizes padded.
    pub fn side_by_side(&self) -> Matrix {
        let [blocks, inputs, outputs] = self.shape;
        let matrix = self.permuted([1, 0, 2]).matrix([padded(inputs), blocks, padded(outputs)]);
        matrix.reshaped(padded(inputs), blocks * outputs.div_ceil(4))
    }

    /// Fills `rows` of `out` with the rows of this matrix that `picks` names. It has an entry for each, and
    /// each is a row of this matrix.
    pub fn pick_into(&self, out: &Matrix, rows: Range<usize>, picks: &Buffer) {
        let ([blocks, _, columns], [_, row_stride, column_stride]) = (self.shape, self.strides);
        assert!(blocks == 1 && rows.end <= out.rows && out.quads == columns.div_ceil(4));
        // SAFETY: the shapes are checked above, and a view's shape and strides lie within its buffer.
        unsafe {
            pick_rows::launch_unchecked(
                &self.gpu.client,
                cubes_for(rows.len() * out.quads),
                units(),
                self.buffer.arg(),
                picks.arg(),
                out.arg(),
                rows.start,
                rows.len(),
                out.quads,
                columns,
                row_stride,
                column_stride,
            );
        }
    }

    fn matrix(&self, shape: [usize; 3]) -> Matrix {
        let (gpu, buffer) = (self.gpu.clone(), self.filled_to(shape));
        Matrix { gpu, buffer, rows: shape[0] * shape[1], quads: shape[2] / 4 }
    }

    /// The values in row-major order, with zeros up to `shape`.
    fn filled_to(&self, shape: [usize; 3]) -> Buffer {
        let dense = |axis: usize| shape[axis] == 1 || self.strides[axis] == dense_strides(shape)[axis];
        if shape == self.shape && (0..3).all(dense) {
            return self.buffer.clone();
        }
        let count = shape.iter().product();
        let out = self.gpu.stale(count);
        let ([blocks, rows, columns], [block_stride, row_stride, column_stride]) = (self.shape, self.strides);
        // SAFETY: `out` has `count` values, and a view's shape and strides lie within its buffer.
        unsafe {
            rearrange::launch_unchecked(
                &self.gpu.client,
                cubes_for(count),
                units(),
                self.buffer.arg(),
                out.arg(),
                blocks,
                rows,
                columns,
                block_stride,
                row_stride,
                column_stride,
                count,
                shape[1],
                shape[2],
            );
        }
        out
    }
}

fn dense_strides([_, rows, columns]: [usize; 3]) -> [usize; 3] {
    [rows * columns, columns, 1]
}

#[cube(launch_unchecked)]
fn pick_rows(
    values: &[f32],
    picks: &[u32],
    out: &mut [Quad],
    first_row: usize,
    rows: usize,
    quads: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
) {
    let at = position();
    if at < rows * quads {
        let start = picks[at / quads] as usize * row_stride;
        let mut quad = zero();
        #[unroll]
        for lane in 0..4usize {
            let column = at % quads * 4 + lane;
            if column < columns {
                quad.insert(lane, values[start + column * column_stride]);
            }
        }
        out[first_row * quads + at] = quad;
    }
}

#[cube(launch_unchecked)]
fn rearrange(
    values: &[f32],
    out: &mut [f32],
    blocks: usize,
    rows: usize,
    columns: usize,
    block_stride: usize,
    row_stride: usize,
    column_stride: usize,
    count: usize,
    out_rows: usize,
    out_columns: usize,
) {
    let at = position();
    if at < count {
        let column = at % out_columns;
        let row = at / out_columns % out_rows;
        let block = at / out_columns / out_rows;
        let mut value = 0.0f32;
        if block < blocks && row < rows && column < columns {
            value = values[block * block_stride + row * row_stride + column * column_stride];
        }
        out[at] = value;
    }
}
