//! The product of each left vector with each right vector of its pair.

use std::sync::Arc;

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::atlas::{Entry, entry_at, field};
use crate::Sequences;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::gpu::device::{Buffer, cubes_for, position, units};
use crate::kernels::gpu::groups::sum_by_id;
use crate::kernels::gpu::matrix::{Matrix, Quad, total, zero};
use crate::kernels::gpu::view::View;
use crate::kernels::layout::Layout;
use crate::kernels::operands::{COSINE_EPSILON, Items};
use crate::kernels::windows::Windows;

/// The GPU's twin of the portable matching, or `None` if the tensors are not ours to read.
pub(crate) fn matching(left: &Items, right: &Items, layout: &Layout, normalises: bool) -> Option<Tensor<2>> {
    let (first, second) = (Operand::<View>::new(&left.rows)?, Operand::new(&right.rows)?);
    let forward =
        |tables, _| Pass::forward(tables, [left.ids.clone(), right.ids.clone()], layout, normalises);
    // One table on both sides gets one gradient, which saves two passes over the whole vocabulary.
    Some(match first.is_same_tracked(&second) {
        true => apply([first], forward),
        false => apply([first, second], forward),
    })
}

/// For each left word and then each right word, its line of the grid: the first cell, the step to the next,
/// the first word of the other side, and the number of cells.
fn lines([left, right]: &[Arc<Sequences<u32>>; 2], layout: &Layout) -> Vec<u32> {
    let (lefts, grids) = (left.values().len(), || layout.sizes.iter().zip(&layout.offsets).enumerate());
    let of_rows = grids().flat_map(|(pair, (&[rows, columns], &first))| {
        (0..rows).map(move |row| [first + row * columns, 1, lefts + right.range(pair).start, columns])
    });
    let of_columns = grids().flat_map(|(pair, (&[rows, columns], &first))| {
        (0..columns).map(move |column| [first + column, columns, left.range(pair).start, rows])
    });
    of_rows.chain(of_columns).flatten().map(|value| value as u32).collect()
}

struct Pass {
    /// The left table and the right one, or one that serves both.
    tables: Vec<View>,
    ids: [Arc<Sequences<u32>>; 2],
    lines: Buffer,
    /// The left vectors, and then the right ones.
    vectors: Matrix,
    /// Under the cosine, what each vector was multiplied by to reach length 1.
    scales: Option<Buffer>,
}

impl Pass {
    fn forward(
        tables: Vec<View>,
        ids: [Arc<Sequences<u32>>; 2],
        layout: &Layout,
        normalises: bool,
    ) -> (View, Self) {
        let (gpu, [lefts, rights]) = (&tables[0].gpu, ids.each_ref().map(|ids| ids.values().len()));
        let [left, right, lines] = gpu.upload([ids[0].values(), ids[1].values(), &lines(&ids, layout)]);
        let vectors = Matrix::stale(gpu, lefts + rights, tables[0].shape[2].div_ceil(4));
        tables[0].pick_into(&vectors, 0..lefts, &left);
        tables[tables.len() - 1].pick_into(&vectors, lefts..vectors.rows, &right);
        let (scales, cells) = (normalises.then(|| gpu.stale(vectors.rows)), gpu.stale(layout.cells()));
        // SAFETY: there is a line and a scale for each vector, and the lines name cells and vectors.
        unsafe {
            if let Some(scales) = &scales {
                normalise::launch_unchecked(
                    &gpu.client,
                    cubes_for(vectors.rows),
                    units(),
                    vectors.arg(),
                    scales.arg(),
                    vectors.rows,
                    vectors.quads,
                    COSINE_EPSILON,
                );
            }
            compare::launch_unchecked(
                &gpu.client,
                cubes_for(layout.cells()),
                units(),
                vectors.arg(),
                lines.arg(),
                cells.arg(),
                layout.cells(),
                lefts,
                vectors.quads,
            );
        }
        (View::dense(gpu, cells, [1, layout.cells(), 1]), Self { tables, ids, lines, vectors, scales })
    }

    fn vector_gradients(&self, above: &Buffer) -> Matrix {
        let Matrix { ref gpu, rows, quads, .. } = self.vectors;
        let out = Matrix::stale(gpu, rows, quads);
        // SAFETY: as in the forward pass, whose output has the shape of `above`.
        unsafe {
            sum_lines::launch_unchecked(
                &gpu.client,
                cubes_for(rows * quads),
                units(),
                above.arg(),
                self.vectors.arg(),
                self.lines.arg(),
                out.arg(),
                rows,
                quads,
            );
            if let Some(scales) = &self.scales {
                through_normalise::launch_unchecked(
                    &gpu.client,
                    cubes_for(rows),
                    units(),
                    self.vectors.arg(),
                    scales.arg(),
                    out.arg(),
                    rows,
                    quads,
                );
            }
        }
        out
    }
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let gradients = self.vector_gradients(&gradient.packed());
        let of_table = |index: usize, table: &View| {
            let [_, rows, features] = table.shape;
            let served = self.ids.iter().skip(index).step_by(self.tables.len());
            let ids = served.map(|ids| ids.values().iter().copied()).collect();
            let items = Windows::of_ids(Arc::new(ids), Arc::default(), 1);
            sum_by_id(&gradients, index * self.ids[0].values().len(), &items, rows).corner(rows, features)
        };
        let tables = self.tables.iter().enumerate();
        tables.map(|(index, table)| wanted[index].then(|| of_table(index, table))).collect()
    }
}

#[cube(launch_unchecked)]
fn normalise(vectors: &mut [Quad], scales: &mut [f32], words: usize, quads: usize, epsilon: f32) {
    let word = position();
    if word < words {
        let mut squares = zero();
        for at in word * quads..(word + 1) * quads {
            squares = fma(vectors[at], vectors[at], squares);
        }
        let scale = 1.0f32 / (total(squares) + epsilon).sqrt();
        for at in word * quads..(word + 1) * quads {
            vectors[at] *= Quad::new(scale);
        }
        scales[word] = scale;
    }
}

/// Turns the gradients of the unit vectors into those of the vectors.
#[cube(launch_unchecked)]
fn through_normalise(vectors: &[Quad], scales: &[f32], gradients: &mut [Quad], words: usize, quads: usize) {
    let word = position();
    if word < words {
        let mut products = zero();
        for at in word * quads..(word + 1) * quads {
            products = fma(vectors[at], gradients[at], products);
        }
        let along = Quad::new(total(products));
        for at in word * quads..(word + 1) * quads {
            gradients[at] = (gradients[at] - along * vectors[at]) * Quad::new(scales[word]);
        }
    }
}

#[cube(launch_unchecked)]
fn compare(vectors: &[Quad], lines: &[Entry], out: &mut [f32], cells: usize, lefts: usize, quads: usize) {
    let cell = position();
    if cell < cells {
        let left = entry_at(lines, lefts, cell);
        let line = lines[left];
        let right = field(line, 2usize) + cell - field(line, 0usize);
        let mut products = zero();
        for quad in 0..quads {
            products = fma(vectors[left * quads + quad], vectors[right * quads + quad], products);
        }
        out[cell] = total(products);
    }
}

#[cube(launch_unchecked)]
fn sum_lines(above: &[f32], vectors: &[Quad], lines: &[Entry], out: &mut [Quad], words: usize, quads: usize) {
    let at = position();
    if at < words * quads {
        let line = lines[at / quads];
        let first_other = field(line, 2usize) * quads + at % quads;
        let mut sum = zero();
        for other in 0..field(line, 3usize) {
            let gradient = above[field(line, 0usize) + other * field(line, 1usize)];
            sum = fma(Quad::new(gradient), vectors[first_other + other * quads], sum);
        }
        out[at] = sum;
    }
}
