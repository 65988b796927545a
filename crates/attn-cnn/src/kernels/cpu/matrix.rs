//! Matrices whose rows are whole cache lines, so that no loop has a remainder.

use burn::backend::TensorMetadata;
use burn::backend::flex::FlexTensor;
use burn::tensor::TensorData;
use rayon::prelude::*;

use super::matmul::{Left, Right};
use super::recycle::{Buffer, LINE};

/// A row's length once it is filled up with zeros to whole cache lines.
pub(super) fn padded(columns: usize) -> usize {
    columns.next_multiple_of(LINE)
}

/// The values of a contiguous `f32` tensor.
pub(super) fn values(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("operands are made contiguous and checked to be f32")
}

/// A tensor of one to three dimensions, as `[blocks, rows, columns]`.
pub(super) fn blocks_of(tensor: &FlexTensor) -> [usize; 3] {
    let (shape, mut blocks) = (tensor.shape(), [1; 3]);
    blocks[3 - shape.as_slice().len()..].copy_from_slice(shape.as_slice());
    blocks
}

#[derive(Debug)]
pub(super) struct Matrix {
    pub data: Buffer,
    pub rows: usize,
    pub columns: usize,
    stride: usize,
}

impl Matrix {
    /// Every value must be written before it is read.
    pub fn stale(rows: usize, columns: usize) -> Self {
        debug_assert_eq!(columns, padded(columns));
        Self { data: Buffer::stale(rows * columns), rows, columns, stride: columns }
    }

    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::stale(rows, columns);
        matrix.data.fill(0.0);
        matrix
    }

    /// Zeros for a product's right side. An odd number of lines a row spreads a column over all the
    /// sets of the first cache, where a power of two would crowd a few.
    fn weights(rows: usize, columns: usize) -> Self {
        let stride = ((columns / LINE) | 1) * LINE;
        Self { columns, ..Self::zeros(rows, stride) }
    }

    /// A `[blocks, rows, columns]` tensor with its blocks padded and side by side.
    pub fn side_by_side(tensor: &FlexTensor) -> Self {
        let [blocks, rows, columns] = blocks_of(tensor);
        let mut matrix = Self::weights(rows, blocks * padded(columns));
        for (index, source) in values(tensor).chunks_exact(columns).enumerate() {
            matrix.row_mut(index % rows)[index / rows * padded(columns)..][..columns].copy_from_slice(source);
        }
        matrix
    }

    /// The inverse of [`side_by_side`](Self::side_by_side), into the shape of `like`.
    pub fn into_shape_of(self, like: &FlexTensor) -> FlexTensor {
        let [blocks, rows, columns] = blocks_of(like);
        let mut all = Vec::with_capacity(blocks * rows * columns);
        for index in 0..blocks * rows {
            all.extend_from_slice(&self.row(index % rows)[index / rows * padded(columns)..][..columns]);
        }
        FlexTensor::from_data(TensorData::new(all, like.shape()))
    }

    /// A `[rows, columns]` tensor with its rows padded.
    pub fn from_tensor(tensor: &FlexTensor) -> Self {
        let [_, rows, columns] = blocks_of(tensor);
        let mut matrix = Self::stale(rows, padded(columns));
        for (index, source) in values(tensor).chunks_exact(columns).enumerate() {
            copy_padded(matrix.row_mut(index), source);
        }
        matrix
    }

    /// The inverse of [`from_tensor`](Self::from_tensor).
    pub fn to_tensor(&self, columns: usize) -> FlexTensor {
        let mut all = Vec::with_capacity(self.rows * columns);
        (0..self.rows).for_each(|index| all.extend_from_slice(&self.row(index)[..columns]));
        FlexTensor::from_data(TensorData::new(all, [self.rows, columns]))
    }

    pub fn transposed(&self) -> Self {
        let mut matrix = Self::weights(self.columns, padded(self.rows));
        let (stride, target) = (matrix.stride, &mut *matrix.data);
        // A line's worth of rows at a time, so that both sides are touched in whole lines.
        for first in (0..self.rows).step_by(LINE) {
            let source = &self.data[first * self.stride..(first + LINE).min(self.rows) * self.stride];
            for (column, line) in target[first..].chunks_mut(stride).enumerate() {
                line.iter_mut()
                    .zip(source[column..].iter().step_by(self.stride))
                    .for_each(|(to, from)| *to = *from);
            }
        }
        matrix
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.data[index * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.data[index * self.stride..][..self.columns]
    }

    /// Several rows, with whatever lies between them.
    #[inline(always)]
    pub fn rows_in(&self, rows: std::ops::Range<usize>) -> &[f32] {
        &self.data[rows.start * self.stride..rows.end * self.stride]
    }

    /// The first `rows` rows and `columns` columns, as a product's left side.
    pub fn left(&self, rows: usize, columns: usize) -> Left<'_> {
        Left::new(&self.data, rows, columns, self.stride)
    }

    pub fn right(&self) -> Right<'_> {
        Right { data: &self.data, columns: self.columns, stride: self.stride }
    }

    /// The sum of partial sums of one shape, in their order.
    pub fn sum(parts: Vec<Self>) -> Option<Self> {
        /// Values that a thread takes at a time, which stay in its first cache.
        const STRETCH: usize = 1 << 12;
        let mut parts = parts.into_iter();
        let mut total = parts.next()?;
        let add_rest = |(index, sums): (usize, &mut [f32])| {
            for part in parts.as_slice() {
                sums.iter_mut().zip(&part.data[index * STRETCH..]).for_each(|(sum, value)| *sum += value);
            }
        };
        if parts.len() > 0 {
            total.data.par_chunks_mut(STRETCH).enumerate().for_each(add_rest);
        }
        Some(total)
    }

    /// Adds a partial sum of the same shape.
    pub fn plus(mut self, other: Self) -> Self {
        self.data.iter_mut().zip(other.data.iter()).for_each(|(sum, value)| *sum += value);
        self
    }
}

#[inline(always)]
pub(super) fn copy_padded(target: &mut [f32], source: &[f32]) {
    let (front, padding) = target.split_at_mut(source.len());
    front.copy_from_slice(source);
    padding.fill(0.0);
}
