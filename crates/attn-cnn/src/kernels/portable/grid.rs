//! The grid layers in ordinary tensor operations. There is at least one cell.

use burn::tensor::activation::relu;
use burn::tensor::{DType, Tensor};

use super::rows::{lookup, select_rows, with_zero_rows};
use crate::kernels::layout::{Layout, span};
use crate::kernels::operands::{COSINE_EPSILON, Cells, GridFilters, Items};
use crate::kernels::precision::{in_precision, widened};

/// A zero vector's gradient is multiplied by the inverse root of the epsilon, and must still fit `f16`.
const COSINE_EPSILON_IN_F16: f32 = 1e-6;

pub(crate) fn matching(left: &Items, right: &Items, layout: &Layout, normalises: bool) -> Tensor<2> {
    let (left, right) = (padded(left, normalises), padded(right, normalises));
    let ([pairs, tallest, _], [_, widest, _]) = (left.dims(), right.dims());
    let products = left.matmul(right.swap_dims(1, 2)).reshape([pairs * tallest * widest, 1]);
    let real = layout.sizes.iter().enumerate().flat_map(|(pair, &[rows, columns])| {
        (0..rows)
            .flat_map(move |row| (0..columns).map(move |column| (pair * tallest + row) * widest + column))
    });
    select_rows(products, real)
}

/// `[sequences, longest, features]`, filled up with zeros.
fn padded(input: &Items, normalises: bool) -> Tensor<3> {
    let values = if normalises { normalised(lookup(input)) } else { lookup(input) };
    let longest = input.ids.iter().map(<[u32]>::len).max().unwrap_or(0);
    let zero = values.dims()[0];
    let rows = (0..input.ids.len())
        .flat_map(|index| input.ids.range(index).chain(std::iter::repeat(zero)).take(longest));
    select_rows(with_zero_rows(values, 1), rows).reshape([input.ids.len(), longest, input.features()])
}

fn normalised(vectors: Tensor<2>) -> Tensor<2> {
    let dtype = vectors.dtype();
    let epsilon = if dtype == DType::F16 { COSINE_EPSILON_IN_F16 } else { COSINE_EPSILON };
    let vectors = widened(vectors);
    in_precision(vectors.clone() / (vectors.square().sum_dim(1) + epsilon).sqrt(), dtype)
}

pub(crate) fn pool(input: &Cells, filters: Option<GridFilters>, size: [usize; 2]) -> Tensor<2> {
    let features = filters.map_or(input.cells.clone(), |filters| convolve(input, filters));
    let (layout, [zero, channels]) = (&input.layout, features.dims());
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for (&[rows, columns], &first) in layout.sizes.iter().zip(&layout.offsets) {
        for (down, across) in (0..size[0]).flat_map(|down| (0..size[1]).map(move |across| (down, across))) {
            let cells_of =
                |row| span(across, size[1], columns).map(move |column| first + row * columns + column);
            parts.push(span(down, size[0], rows).flat_map(cells_of).collect());
        }
    }
    // Repeating a part's last cell pads it without a mask.
    let largest = parts.iter().map(Vec::len).max().unwrap_or(0);
    let cells =
        parts.iter().flat_map(|part| (0..largest).map(|at| *part.get(at).or(part.last()).unwrap_or(&zero)));
    select_rows(with_zero_rows(features, 1), cells)
        .reshape([parts.len(), largest, channels])
        .max_dim(1)
        .reshape([parts.len(), channels])
}

fn convolve(input: &Cells, filters: GridFilters) -> Tensor<2> {
    let (layout, [width, _, inputs, count]) = (&input.layout, filters.weight.dims());
    let (zero, taps) = (layout.cells(), width * width);
    let mut patches = Vec::with_capacity(zero * taps);
    for (&[rows, columns], &first) in layout.sizes.iter().zip(&layout.offsets) {
        for (cell, tap) in (0..rows * columns).flat_map(|cell| (0..taps).map(move |tap| (cell, tap))) {
            let row = (cell / columns + tap / width).checked_sub(width / 2).filter(|&row| row < rows);
            let column = (cell % columns + tap % width).checked_sub(width / 2).filter(|&at| at < columns);
            patches.push(row.zip(column).map_or(zero, |(row, column)| first + row * columns + column));
        }
    }
    let patches = select_rows(with_zero_rows(input.cells.clone(), 1), patches.into_iter());
    let sums = patches.reshape([zero, taps * inputs]).matmul(filters.weight.reshape([taps * inputs, count]));
    relu(sums + filters.bias.unsqueeze())
}
