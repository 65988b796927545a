//! One small matrix product for each pair of sequences.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;

use crate::Sequences;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::cpu::matmul::{Left, Right, multiply};
use crate::kernels::cpu::matrix::{Matrix, blocks_of, copy_padded, padded, values};
use crate::kernels::cpu::pieces::{Cutter, grid_pieces, rows_of};
use crate::kernels::cpu::row_gradient;
use crate::kernels::cpu::simd::{add_scaled, dot, lanes_mut, vectorized};
use crate::kernels::layout::Layout;
use crate::kernels::operands::{COSINE_EPSILON, Items};

/// The fused twin of the portable matching, or `None` if the tensors are not ours to read.
pub(crate) fn matching(
    left: &Items,
    right: &Items,
    layout: &Arc<Layout>,
    normalises: bool,
) -> Option<Tensor<2>> {
    let forward = |tables: Vec<FlexTensor>, _| {
        let side = |table: &FlexTensor, input: &Items| Side::new(table, input.ids.clone(), normalises);
        let sides = rayon::join(|| side(&tables[0], left), || side(&tables[tables.len() - 1], right));
        let pass = Pass { sides: sides.into(), tables, layout: layout.clone() };
        (pass.forward(), pass)
    };
    let first = Operand::<FlexTensor>::new(&left.rows)?;
    let second = Operand::new(&right.rows)?;
    // One table on both sides gets one gradient, which saves two passes over the whole vocabulary.
    Some(match first.is_same_tracked(&second) {
        true => apply([first], forward),
        false => apply([first, second], forward),
    })
}

/// The left or the right vectors, end to end.
#[derive(Debug)]
struct Side {
    ids: Arc<Sequences<u32>>,
    vectors: Matrix,
    /// What each vector was multiplied by to reach length 1; empty under the dot product.
    scales: Vec<f32>,
}

impl Side {
    fn new(table: &FlexTensor, ids: Arc<Sequences<u32>>, normalises: bool) -> Self {
        let ([_, _, features], table) = (blocks_of(table), values(table));
        let mut vectors = Matrix::stale(ids.values().len(), padded(features));
        for (index, &id) in ids.values().iter().enumerate() {
            copy_padded(vectors.row_mut(index), &table[id as usize * features..][..features]);
        }
        let mut scales = vec![0.0; if normalises { vectors.rows } else { 0 }];
        normalise(&mut vectors, &mut scales);
        Self { ids, vectors, scales }
    }

    fn of(&self, pair: usize) -> &[f32] {
        let rows = self.ids.range(pair);
        &self.vectors.data[rows.start * self.vectors.columns..rows.end * self.vectors.columns]
    }

    fn right(&self, pair: usize) -> Right<'_> {
        Right { data: self.of(pair), columns: self.vectors.columns, stride: self.vectors.columns }
    }

    /// The values that these pairs' vectors take up.
    fn size(&self, pairs: &Range<usize>) -> usize {
        rows_of(self.ids.offsets(), pairs).len() * self.vectors.columns
    }
}

vectorized! {
    fn normalise<'a>(simd: S, vectors: &'a mut Matrix, scales: &'a mut [f32]) {
        for (index, scale) in scales.iter_mut().enumerate() {
            let row = vectors.row_mut(index);
            *scale = (dot(simd, row, row) + COSINE_EPSILON).sqrt().recip();
            for value in lanes_mut::<S>(row) {
                *value = simd.mul_f32s(*value, simd.splat_f32s(*scale));
            }
        }
    }
}

vectorized! {
    /// Turns the gradients of the unit vectors into those of the vectors.
    fn through_normalise<'a>(simd: S, side: &'a Side, gradients: &'a mut Matrix) {
        for (index, &scale) in side.scales.iter().enumerate() {
            let (unit, gradient) = (side.vectors.row(index), gradients.row_mut(index));
            let along = dot(simd, unit, gradient);
            add_scaled(simd, gradient, -along, unit);
            for value in lanes_mut::<S>(gradient) {
                *value = simd.mul_f32s(*value, simd.splat_f32s(scale));
            }
        }
    }
}

#[derive(Debug)]
struct Pass {
    /// The left table and the right one, or one that serves both.
    tables: Vec<FlexTensor>,
    sides: [Side; 2],
    layout: Arc<Layout>,
}

impl Pass {
    fn forward(&self) -> FlexTensor {
        let mut cells = vec![0.0f32; self.layout.cells()];
        let mut rest = Cutter(&mut cells);
        let cut = |pairs: Range<usize>| (rest.take(rows_of(&self.layout.offsets, &pairs).len()), pairs);
        let work: Vec<_> = grid_pieces(&self.layout).into_iter().map(cut).collect();
        work.into_par_iter().for_each(|(out, pairs)| self.compare(pairs, out));
        FlexTensor::from_data(TensorData::new(cells, [self.layout.cells(), 1]))
    }

    fn compare(&self, pairs: Range<usize>, out: &mut [f32]) {
        let ([left, right], [_, _, features]) = (&self.sides, blocks_of(&self.tables[0]));
        let (mut out, mut transposed, mut product) = (Cutter(out), Vec::new(), Vec::new());
        for pair in pairs {
            let ([rows, columns], stride) = (self.layout.sizes[pair], left.vectors.columns);
            if rows * columns == 0 {
                continue;
            }
            // What earlier pairs left in the padding only reaches columns that are not copied out.
            let wide = padded(columns);
            transposed.resize(features * wide, 0.0);
            product.resize(rows * wide, 0.0);
            for (column, vector) in right.of(pair).chunks_exact(stride).enumerate() {
                transposed.chunks_exact_mut(wide).zip(vector).for_each(|(row, value)| row[column] = *value);
            }
            let transposed = Right { data: &transposed, columns: wide, stride: wide };
            multiply(&mut product, Left::new(left.of(pair), rows, features, stride), transposed);
            for (out, row) in
                out.take(rows * columns).chunks_exact_mut(columns).zip(product.chunks_exact(wide))
            {
                out.copy_from_slice(&row[..columns]);
            }
        }
    }

    /// The gradient of each left vector and of each right one.
    fn vector_gradients(&self, cells: &[f32]) -> [Matrix; 2] {
        let [left, right] = &self.sides;
        let mut sums = [left, right].map(|side| Matrix::stale(side.vectors.rows, side.vectors.columns));
        let [mut lefts, mut rights] = sums.each_mut().map(|sums| Cutter(&mut sums.data));
        let cut =
            |pairs: Range<usize>| (lefts.take(left.size(&pairs)), rights.take(right.size(&pairs)), pairs);
        let work: Vec<_> = grid_pieces(&self.layout).into_iter().map(cut).collect();
        work.into_par_iter().for_each(|(lefts, rights, pairs)| {
            let (mut lefts, mut rights) = (Cutter(lefts), Cutter(rights));
            for pair in pairs {
                let [rows, columns] = self.layout.sizes[pair];
                let grid = Left::new(&cells[self.layout.offsets[pair]..], rows, columns, columns);
                multiply(lefts.take(left.of(pair).len()), grid, right.right(pair));
                multiply(rights.take(right.of(pair).len()), grid.transposed(), left.right(pair));
            }
        });
        self.sides.iter().zip(&mut sums).for_each(|(side, sums)| through_normalise(side, sums));
        sums
    }
}

impl Tape<FlexTensor> for Pass {
    fn backward(self, gradient: FlexTensor, _: &[bool]) -> Vec<Option<FlexTensor>> {
        let sums = self.vector_gradients(values(&gradient));
        let of_table = |(index, table): (usize, &FlexTensor)| {
            let [_, count, features] = blocks_of(table);
            let served = self.sides.iter().zip(&sums).skip(index).step_by(self.tables.len());
            let terms = served.flat_map(|(side, sums)| {
                side.ids.values().iter().enumerate().map(move |(item, &id)| (id, sums.row(item)))
            });
            let mut rows = Vec::from_iter(terms.clone().map(|(id, _)| id));
            rows.sort_unstable();
            rows.dedup();
            row_gradient::sum([count, features], &rows, terms)
        };
        self.tables.iter().enumerate().map(of_table).map(Some).collect()
    }
}
