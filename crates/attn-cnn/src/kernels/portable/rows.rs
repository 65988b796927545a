//! Picking and summing the rows of a matrix.

use burn::tensor::{Device, IndexingUpdateOp, Int, Tensor, TensorData};

use crate::kernels::operands::Items;
use crate::kernels::precision::{in_precision, widened};

fn indices(values: impl Iterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let values: Vec<i32> = values.map(|value| value as i32).collect();
    let count = values.len();
    Tensor::from_data(TensorData::new(values, [count]), device)
}

/// Zeros on the device and in the precision of `like`.
pub(crate) fn zeros_as<const D: usize>(like: &Tensor<D>, shape: [usize; 2]) -> Tensor<2> {
    Tensor::zeros(shape, (&like.device(), like.dtype()))
}

/// Backends disagree on empty index lists, so those never reach them.
pub(super) fn select_rows(matrix: Tensor<2>, rows: impl Iterator<Item = usize>) -> Tensor<2> {
    let (device, mut rows) = (matrix.device(), rows.peekable());
    if rows.peek().is_none() {
        return zeros_as(&matrix, [0, matrix.dims()[1]]);
    }
    matrix.select(0, indices(rows, &device))
}

/// The vectors of all the sequences, end to end.
pub(crate) fn lookup(input: &Items) -> Tensor<2> {
    select_rows(input.rows.clone(), input.ids.values().iter().map(|&id| id as usize))
}

/// The segment of each row.
pub(super) fn owners(offsets: &[usize]) -> impl Iterator<Item = usize> {
    offsets.windows(2).enumerate().flat_map(|(owner, ends)| std::iter::repeat_n(owner, ends[1] - ends[0]))
}

pub(crate) fn segment_sum(values: Tensor<2>, offsets: &[usize]) -> Tensor<2> {
    let (device, [rows, features]) = (values.device(), values.dims());
    let shape = [offsets.len() - 1, features];
    if rows == 0 {
        return zeros_as(&values, shape);
    }
    let dtype = values.dtype();
    let values = widened(values);
    let zeros = zeros_as(&values, shape);
    in_precision(
        zeros.select_assign(0, indices(owners(offsets), &device), values, IndexingUpdateOp::Add),
        dtype,
    )
}

/// Multiplies each distinct row by each of the `[blocks, inputs, outputs]` matrices.
pub(super) fn project(rows: &Tensor<2>, distinct: &[u32], weight: Tensor<3>) -> Tensor<2> {
    select_rows(rows.clone(), distinct.iter().map(|&row| row as usize)).matmul(side_by_side(weight))
}

pub(super) fn side_by_side(weight: Tensor<3>) -> Tensor<2> {
    let [blocks, inputs, outputs] = weight.dims();
    weight.swap_dims(0, 1).reshape([inputs, blocks * outputs])
}

pub(super) fn with_zero_rows(matrix: Tensor<2>, rows: usize) -> Tensor<2> {
    let zeros = zeros_as(&matrix, [rows, matrix.dims()[1]]);
    Tensor::cat(vec![matrix, zeros], 0)
}
