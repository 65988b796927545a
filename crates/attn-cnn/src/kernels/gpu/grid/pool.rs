//! Dynamic pooling of each grid's cells, or of their convolution.

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::atlas::{Atlas, Entry, NO_WINNER, field, locate};
use super::conv::Convolved;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::gpu::device::{Buffer, cubes_for, position, units};
use crate::kernels::gpu::matrix::{Matrix, Quad, Winners, larger, zero};
use crate::kernels::gpu::view::View;
use crate::kernels::operands::{Cells, GridFilters};

/// The GPU's twin of the portable pooling, or `None` if the tensors are not ours to read.
pub(crate) fn pool(input: &Cells, filters: Option<&GridFilters>, size: [usize; 2]) -> Option<Tensor<2>> {
    let cells = Operand::new(&input.cells).filter(|_| input.channels() > 0)?;
    let forward = |operands: Vec<View>, _| {
        let atlas = Atlas::new(&operands[0].gpu, &input.layout);
        let convolved = filters.map(|filters| Convolved::new(&operands, filters.weight.dims()[0]));
        let features = convolved.as_ref().map_or_else(|| operands[0].rows(), |it| it.features(&atlas));
        let channels = operands[operands.len() - 1].shape[2];
        let (output, winners) = maxima(&features, &atlas, size, convolved.is_some());
        (output.corner(output.rows, channels), Pass { atlas, size, convolved, winners })
    };
    Some(match filters {
        None => apply([cells], forward),
        Some(GridFilters { weight, bias }) => {
            let [width, _, inputs, count] = weight.dims();
            let weight = weight.clone().reshape([width * width * inputs, count]);
            apply([cells, Operand::new(&weight)?, Operand::new(bias)?], forward)
        }
    })
}

/// Each part's largest features, and the first cells that have them.
fn maxima(features: &Matrix, atlas: &Atlas, size: [usize; 2], with_relu: bool) -> (Matrix, Buffer) {
    let out = Matrix::stale(&features.gpu, atlas.grids * size[0] * size[1], features.quads);
    let winners = out.gpu.stale(out.rows * out.quads * 4);
    assert_eq!(features.rows, atlas.cells);
    // SAFETY: `features` has a row for each cell of the atlas, and `out` and `winners` one for each part.
    unsafe {
        find_maxima::launch_unchecked(
            &out.gpu.client,
            cubes_for(out.rows * out.quads),
            units(),
            features.arg(),
            atlas.entries.arg(),
            out.arg(),
            winners.arg(),
            out.rows,
            out.quads,
            size[0],
            size[1],
            u32::from(with_relu),
        );
    }
    (out, winners)
}

struct Pass {
    atlas: Atlas,
    size: [usize; 2],
    convolved: Option<Convolved>,
    winners: Buffer,
}

impl Pass {
    /// The gradient of each cell's features.
    fn unpool(&self, above: &Matrix) -> Matrix {
        let out = Matrix::stale(&above.gpu, self.atlas.cells, above.quads);
        // SAFETY: `above` and the winners have a row for each part, and `out` one for each cell.
        unsafe {
            collect_wins::launch_unchecked(
                &out.gpu.client,
                cubes_for(out.rows * out.quads),
                units(),
                above.arg(),
                self.winners.arg(),
                self.atlas.entries.arg(),
                out.arg(),
                self.atlas.grids,
                out.rows,
                out.quads,
                self.size[0],
                self.size[1],
            );
        }
        out
    }
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let above = gradient.rows();
        assert_eq!(above.rows, self.atlas.grids * self.size[0] * self.size[1]);
        let Some(convolved) = &self.convolved else {
            return vec![Some(self.unpool(&above).corner(self.atlas.cells, gradient.shape[2]))];
        };
        let cells = wanted[0].then(|| convolved.cell_gradients(&self.unpool(&above), &self.atlas));
        let [weight, bias] = convolved.filter_gradients(&above, &self.winners, &self.atlas);
        vec![cells, Some(weight), Some(bias)]
    }
}

/// The ends of the host's `span`.
#[cube]
fn span_start(index: usize, parts: usize, length: usize) -> usize {
    index * length / parts
}

#[cube]
#[allow(clippy::manual_div_ceil, reason = "this is shader code")]
fn span_end(index: usize, parts: usize, length: usize) -> usize {
    ((index + 1) * length + parts - 1) / parts
}

#[cube(launch_unchecked)]
fn find_maxima(
    features: &[Quad],
    atlas: &[Entry],
    out: &mut [Quad],
    winners: &mut [Winners],
    parts: usize,
    quads: usize,
    down: usize,
    across: usize,
    with_relu: u32,
) {
    let at = position();
    if at < parts * quads {
        let quad = at % quads;
        let part = at / quads;
        let entry = atlas[part / across / down];
        let rows = field(entry, 1usize);
        let columns = field(entry, 2usize);
        let top = span_start(part / across % down, down, rows);
        let bottom = span_end(part / across % down, down, rows);
        let left = span_start(part % across, across, columns);
        let right = span_end(part % across, across, columns);

        // Starting the maximum from zero is the ReLU.
        let mut best = zero();
        let mut winner = Winners::new(NO_WINNER);
        if with_relu == 0 && rows * columns > 0 {
            let cell = field(entry, 0usize) + top * columns + left;
            best = features[cell * quads + quad];
            winner = Winners::new(cell as u32);
        }
        for row in top..bottom {
            let first = field(entry, 0usize) + row * columns;
            for cell in first + left..first + right {
                let value = features[cell * quads + quad];
                winner = select_many(value.greater_than(&best), Winners::new(cell as u32), winner);
                best = larger(best, value);
            }
        }
        out[at] = best;
        winners[at] = winner;
    }
}

#[cube(launch_unchecked)]
fn collect_wins(
    above: &[Quad],
    winners: &[Winners],
    atlas: &[Entry],
    out: &mut [Quad],
    grids: usize,
    cells: usize,
    quads: usize,
    down: usize,
    across: usize,
) {
    let at = position();
    if at < cells * quads {
        let cell = at / quads;
        let place = locate(atlas, grids, cell);
        let mut sum = zero();
        // The parts that cover a row are that row's span of the parts.
        let left = span_start(place.column, place.columns, across);
        let right = span_end(place.column, place.columns, across);
        for band in span_start(place.row, place.rows, down)..span_end(place.row, place.rows, down) {
            let first = (place.grid * down + band) * across;
            for part in first + left..first + right {
                let source = part * quads + at % quads;
                sum += select_many(winners[source].equal(&Winners::new(cell as u32)), above[source], zero());
            }
        }
        out[at] = sum;
    }
}
