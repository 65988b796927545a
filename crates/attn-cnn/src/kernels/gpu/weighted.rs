//! Sums with a weight for each place. burn's own sums are compiled to suit the number of sequences.

use std::sync::Arc;

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::device::{Buffer, cubes_for, position, units};
use super::groups::sum_by_id;
use super::matrix::{Matrix, Quad, total, zero};
use super::sent::{List, send_forward};
use super::view::View;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::operands::Items;
use crate::kernels::windows::Windows;

/// [`crate::Ragged::weighted_sum`] of at least one value, or `None` if the tensors are not ours to read.
pub(crate) fn weighted_sum(input: &Items, weights: &Tensor<1>) -> Option<Tensor<2>> {
    let operands = [Operand::new(&input.rows)?, Operand::new(weights)?];
    let forward = |operands: Vec<View>, tracked| {
        let ([_, rows, features], places, gpu) = (operands[0].shape, operands[1].shape[2], &operands[0].gpu);
        let items = Arc::new(Windows::new(input, 1));
        let ([ids], _) = send_forward(gpu, &items, [List::Ids], None, tracked);
        let [vectors, out] =
            [places, 1].map(|each| Matrix::stale(gpu, input.ids.len() * each, features.div_ceil(4)));
        assert_eq!(input.ids.values().len(), vectors.rows);
        operands[0].pick_into(&vectors, 0..vectors.rows, &ids);
        let weights = operands[1].packed();
        // SAFETY: there is a weight for each place, and a vector for each place of each row of `out`.
        unsafe {
            weigh::launch_unchecked(
                &gpu.client,
                cubes_for(out.rows * out.quads),
                units(),
                vectors.arg(),
                weights.arg(),
                out.arg(),
                out.rows,
                places,
                out.quads,
            );
        }
        (out.corner(out.rows, features), Pass { items, rows, places, vectors, weights })
    };
    Some(apply(operands, forward))
}

struct Pass {
    items: Arc<Windows>,
    /// Those of the table.
    rows: usize,
    places: usize,
    vectors: Matrix,
    weights: Buffer,
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let (above, gpu, quads) = (gradient.rows(), &self.vectors.gpu, self.vectors.quads);
        assert_eq!((above.rows * self.places, above.quads), (self.vectors.rows, quads));
        let of_weights = Matrix::zeros(gpu, above.rows, self.places.div_ceil(4));
        // SAFETY: the shapes are checked above, and a row of `of_weights` has room for every place.
        unsafe {
            weigh_back::launch_unchecked(
                &gpu.client,
                cubes_for(self.vectors.rows),
                units(),
                above.arg(),
                self.weights.arg(),
                self.vectors.arg(),
                of_weights.arg(),
                self.vectors.rows,
                self.places,
                of_weights.quads * 4,
                quads,
            );
        }
        let of_table =
            || sum_by_id(&self.vectors, 0, &self.items, self.rows).corner(self.rows, gradient.shape[2]);
        vec![wanted[0].then(of_table), Some(of_weights.column_sums().corner(1, self.places))]
    }
}

#[cube(launch_unchecked)]
fn weigh(vectors: &[Quad], weights: &[f32], out: &mut [Quad], sequences: usize, places: usize, quads: usize) {
    let at = position();
    if at < sequences * quads {
        let mut sum = zero();
        for place in 0..places {
            sum = fma(
                Quad::new(weights[place]),
                vectors[(at / quads * places + place) * quads + at % quads],
                sum,
            );
        }
        out[at] = sum;
    }
}

/// Replaces each vector by its gradient, and notes its share of its weight's.
#[cube(launch_unchecked)]
fn weigh_back(
    above: &[Quad],
    weights: &[f32],
    vectors: &mut [Quad],
    of_weights: &mut [f32],
    items: usize,
    places: usize,
    pitch: usize,
    quads: usize,
) {
    let item = position();
    if item < items {
        let sequence = item / places;
        let weight = Quad::new(weights[item % places]);
        let mut products = zero();
        for quad in 0..quads {
            let gradient = above[sequence * quads + quad];
            products = fma(gradient, vectors[item * quads + quad], products);
            vectors[item * quads + quad] = gradient * weight;
        }
        of_weights[sequence * pitch + item % places] = total(products);
    }
}
