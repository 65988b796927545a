//! The convolution of one grid, and the gradients of its maxima.
//!
//! A grid is framed with zeros, and a *place* counts cells along the framed rows. The filter of the cell
//! in row y and column x then starts at place `y * pitch + x`.

use burn::backend::TensorMetadata;
use burn::backend::flex::FlexTensor;
use burn::tensor::TensorData;

use crate::kernels::cpu::matrix::{Matrix, padded, values};
use crate::kernels::cpu::recycle::LINE;
use crate::kernels::cpu::simd::{add_scaled, lanes, lanes_mut, vectorized};

/// Marks a maximum that came from no cell: its grid is empty, or the ReLU cut it off.
pub(super) const NO_WINNER: u32 = u32::MAX;

/// Places summed together, enough to hide the latency of a multiply-add.
const PLACES: usize = 8;

#[derive(Debug)]
pub(super) struct Filters {
    pub width: usize,
    inputs: usize,
    pub count: usize,
    /// A row for each tap (row, column, input), with the filters side by side.
    by_tap: Matrix,
    bias: Matrix,
}

/// Buffers that serve one grid after another.
#[derive(Default)]
pub(super) struct Scratch {
    framed: Vec<f32>,
    framed_gradient: Vec<f32>,
    starts: Vec<usize>,
}

impl Filters {
    pub fn new(weight: &FlexTensor, bias: &FlexTensor) -> Self {
        let (width, inputs, count) = (weight.shape()[0], weight.shape()[2], weight.shape()[3]);
        let mut by_tap = Matrix::zeros(width * width * inputs, padded(count));
        for (tap, row) in values(weight).chunks_exact(count).enumerate() {
            by_tap.row_mut(tap)[..count].copy_from_slice(row);
        }
        Self { width, inputs, count, by_tap, bias: Matrix::side_by_side(bias) }
    }

    pub fn pitch(&self, columns: usize) -> usize {
        columns + self.width - 1
    }

    /// Writes each place's sums to `out`, in rows of `padded(count)`.
    pub fn convolve(
        &self,
        cells: &[f32],
        [rows, columns]: [usize; 2],
        scratch: &mut Scratch,
        out: &mut Vec<f32>,
    ) {
        let (pitch, Scratch { framed, starts, .. }) = (self.pitch(columns), scratch);
        // A plane for each channel, so that neighbouring places are neighbours in memory.
        let plane = (rows + self.width - 1) * pitch + PLACES;
        framed.clear();
        framed.resize(self.inputs * plane, 0.0);
        for (row, cells) in cells.chunks_exact(columns * self.inputs).enumerate() {
            for (input, plane) in framed.chunks_exact_mut(plane).enumerate() {
                let line = &mut plane[self.first_place(row, pitch)..][..columns];
                line.iter_mut().zip(cells.chunks_exact(self.inputs)).for_each(|(to, cell)| *to = cell[input]);
            }
        }
        starts.clear();
        for (down, across) in
            (0..self.width).flat_map(|down| (0..self.width).map(move |across| (down, across)))
        {
            starts.extend((0..self.inputs).map(|input| input * plane + down * pitch + across));
        }
        let size = ((rows - 1) * pitch + columns).next_multiple_of(PLACES) * self.by_tap.columns;
        if out.len() < size {
            out.resize(size, 0.0);
        }
        sum_taps(self, framed, starts, &mut out[..size]);
    }

    /// Where a grid's row starts within its frame.
    fn first_place(&self, row: usize, pitch: usize) -> usize {
        (row + self.width / 2) * pitch + self.width / 2
    }

    /// Zeros with a row for each row of each filter, and after those the biases.
    pub fn zero_gradient(&self) -> Matrix {
        let columns = padded(self.width * self.inputs);
        Matrix::zeros(self.count * self.width + self.count.div_ceil(columns), columns)
    }

    /// Where each value of the weights' tensor stands in [`zero_gradient`](Self::zero_gradient)'s layout.
    fn places_by_filter(&self) -> impl Iterator<Item = (usize, usize)> {
        let (span, count, width) = (self.width * self.inputs, self.count, self.width);
        (0..width * span)
            .flat_map(move |tap| (0..count).map(move |filter| (filter * width + tap / span, tap % span)))
    }

    /// The weights in the gradient's layout.
    pub fn by_filter(&self) -> Matrix {
        let mut matrix = self.zero_gradient();
        for (index, (row, column)) in self.places_by_filter().enumerate() {
            matrix.row_mut(row)[column] = self.by_tap.row(index / self.count)[index % self.count];
        }
        matrix
    }

    /// The gradients of the weights and of the biases, as tensors.
    pub fn gradients(&self, sums: &Matrix) -> [FlexTensor; 2] {
        let weight: Vec<f32> = self.places_by_filter().map(|(row, column)| sums.row(row)[column]).collect();
        let bias = sums.data[self.count * self.width * sums.columns..][..self.count].to_vec();
        [
            FlexTensor::from_data(TensorData::new(weight, [self.width, self.width, self.inputs, self.count])),
            FlexTensor::from_data(TensorData::new(bias, [self.count])),
        ]
    }

    /// Adds one grid's share to `sums`, and writes its cells' gradient unless `out` is empty.
    pub fn backward(
        &self,
        grid: Won,
        by_filter: &Matrix,
        scratch: &mut Scratch,
        sums: &mut Matrix,
        out: &mut [f32],
    ) {
        let ([rows, columns], Scratch { framed, framed_gradient, .. }) = (grid.size, scratch);
        let (pitch, line) = (self.pitch(columns), columns * self.inputs);
        // Channels last, so that a filter's row is one run of values. Runs are read in whole lines.
        let size = (rows + self.width - 1) * pitch * self.inputs + LINE;
        framed.clear();
        framed.resize(size, 0.0);
        for (row, cells) in grid.cells.chunks_exact(line).enumerate() {
            framed[self.first_place(row, pitch) * self.inputs..][..line].copy_from_slice(cells);
        }
        weight_gradients(self, grid, framed, sums);
        if !out.is_empty() {
            framed_gradient.clear();
            framed_gradient.resize(size, 0.0);
            cell_gradients(self, grid, by_filter, framed_gradient);
            for (row, out) in out.chunks_exact_mut(line).enumerate() {
                out.copy_from_slice(&framed_gradient[self.first_place(row, pitch) * self.inputs..][..line]);
            }
        }
    }
}

vectorized! {
    #[allow(clippy::needless_range_loop)]
    fn sum_taps<'a>(simd: S, filters: &'a Filters, framed: &'a [f32], starts: &'a [usize], out: &'a mut [f32]) {
        let (weights, bias) = (lanes::<S>(&filters.by_tap.data), lanes::<S>(filters.bias.row(0)));
        let registers = bias.len();
        for (block, out) in lanes_mut::<S>(out).chunks_exact_mut(PLACES * registers).enumerate() {
            let framed = &framed[block * PLACES..];
            // A register of nothing but padding keeps what it held, and is never read.
            for register in 0..filters.count.div_ceil(S::F32_LANES) {
                let mut sums = [bias[register]; PLACES];
                for (&start, weights) in starts.iter().zip(weights.chunks_exact(registers)) {
                    let (cells, weight) = (&framed[start..start + PLACES], weights[register]);
                    for place in 0..PLACES {
                        sums[place] = simd.mul_add_e_f32s(simd.splat_f32s(cells[place]), weight, sums[place]);
                    }
                }
                for place in 0..PLACES {
                    out[place * registers + register] = sums[place];
                }
            }
        }
    }
}

/// A grid, the place of each of its maxima, and their gradients. Maxima have a row of filters a part.
#[derive(Clone, Copy)]
pub(super) struct Won<'a> {
    pub cells: &'a [f32],
    pub size: [usize; 2],
    /// Rows of `padded(count)`.
    pub winners: &'a [u32],
    /// Rows of `count`.
    pub gradient: &'a [f32],
}

vectorized! {
    fn weight_gradients<'a>(simd: S, filters: &'a Filters, grid: Won<'a>, framed: &'a [f32], sums: &'a mut Matrix) {
        let (columns, step) = (sums.columns, filters.pitch(grid.size[1]) * filters.inputs);
        let run = (filters.width * filters.inputs).next_multiple_of(S::F32_LANES);
        let (weights, biases) = sums.data.split_at_mut(filters.count * filters.width * columns);
        let parts = grid.winners.chunks_exact(padded(filters.count)).zip(grid.gradient.chunks_exact(filters.count));
        for (winners, gradients) in parts {
            let sums = weights.chunks_exact_mut(filters.width * columns).zip(biases.iter_mut());
            for ((&winner, &gradient), (rows, bias)) in winners.iter().zip(gradients).zip(sums) {
                if winner != NO_WINNER && gradient != 0.0 {
                    *bias += gradient;
                    for (down, row) in rows.chunks_exact_mut(columns).enumerate() {
                        let start = winner as usize * filters.inputs + down * step;
                        add_scaled(simd, row, gradient, &framed[start..start + run]);
                    }
                }
            }
        }
    }
}

vectorized! {
    fn cell_gradients<'a>(simd: S, filters: &'a Filters, grid: Won<'a>, by_filter: &'a Matrix, framed: &'a mut [f32]) {
        let (columns, step) = (by_filter.columns, filters.pitch(grid.size[1]) * filters.inputs);
        let (run, wide) = ((filters.width * filters.inputs).next_multiple_of(S::F32_LANES), padded(filters.count));
        // Filter by filter: one part's maxima overlap, and a load that overlaps a recent store stalls.
        for (filter, rows) in by_filter.data.chunks_exact(filters.width * columns).take(filters.count).enumerate() {
            for (winners, gradients) in grid.winners.chunks_exact(wide).zip(grid.gradient.chunks_exact(filters.count)) {
                let (winner, gradient) = (winners[filter], gradients[filter]);
                if winner != NO_WINNER && gradient != 0.0 {
                    for (down, row) in rows.chunks_exact(columns).enumerate() {
                        let start = winner as usize * filters.inputs + down * step;
                        add_scaled(simd, &mut framed[start..start + run], gradient, row);
                    }
                }
            }
        }
    }
}
