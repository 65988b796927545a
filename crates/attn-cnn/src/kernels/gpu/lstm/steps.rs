//! The LSTM's steps, forward and backward. One cube takes one sequence through a [stretch](super::stretches).
//!
//! The plan holds the sequences' offsets, then the sequences from the longest down, and then the items' slots.
//! Each loop with a barrier runs to a bound that is a scalar, because DirectX's older compiler refuses one that
//! was loaded from a buffer.

use cubecl::prelude::*;

use crate::kernels::gpu::device::UNITS;
use crate::kernels::gpu::matrix::{Quad, sigmoid, tanh, zero};

/// The `quads` of `vector` from `first` on, times the column of `matrix` that starts at `top`.
#[cube]
fn times_column(
    vector: &Shared<[Quad]>,
    first: usize,
    quads: usize,
    matrix: &[Quad],
    top: usize,
    pitch: usize,
) -> Quad {
    let mut sum = zero();
    for quad in 0..quads {
        let factors = vector[first + quad];
        #[unroll]
        for lane in 0..4usize {
            sum = fma(Quad::new(factors.extract(lane)), matrix[top + (quad * 4 + lane) * pitch], sum);
        }
    }
    sum
}

/// The state before each item is stored, and so that is how it passes to the next stretch.
#[cube(launch_unchecked)]
pub(super) fn run_forward(
    products: &[Quad],
    recurrent: &[Quad],
    plan: &[u32],
    gates: &mut [Quad],
    hiddens: &mut [Quad],
    cells: &mut [Quad],
    out: &mut [Quad],
    sequences: usize,
    running: usize,
    first_step: usize,
    end_step: usize,
    quads: usize,
    every_state: u32,
) {
    let mut hidden = Shared::<[Quad]>::new_slice(UNITS);
    let mut opened = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let sequence = plan[sequences + 1 + min(CUBE_POS, running - 1)] as usize;
    let start = plan[sequence] as usize;
    // A spare cube gets an empty sequence.
    let end = select(CUBE_POS < running, plan[sequence + 1] as usize, start);
    let mut cell = zero();
    hidden[unit] = zero();
    if first_step > 0 && start < end && unit < quads {
        hidden[unit] = hiddens[(start + first_step) * quads + unit];
        cell = cells[(start + first_step) * quads + unit];
    }
    sync_cube();
    for step in first_step..end_step {
        let item = start + step;
        if item < end && unit < 4 * quads {
            let own = products[plan[2 * sequences + 1 + item] as usize * 4 * quads + unit];
            let sum = own + times_column(&hidden, 0usize, quads, recurrent, unit, 4 * quads);
            let mut gate = sigmoid(sum);
            if unit / quads == 2 {
                gate = tanh(sum);
            }
            opened[unit] = gate;
            gates[item * 4 * quads + unit] = gate;
        }
        sync_cube();
        if item < end && unit < quads {
            hiddens[item * quads + unit] = hidden[unit];
            cells[item * quads + unit] = cell;
            cell = opened[quads + unit] * cell + opened[unit] * opened[2 * quads + unit];
            hidden[unit] = opened[3 * quads + unit] * tanh(cell);
            if every_state != 0 {
                out[item * quads + unit] = hidden[unit];
            }
        }
        sync_cube();
    }
    if CUBE_POS < running && unit < quads {
        let next = start + end_step;
        if next < end {
            hiddens[next * quads + unit] = hidden[unit];
            cells[next * quads + unit] = cell;
        } else if every_state == 0 {
            out[sequence * quads + unit] = hidden[unit];
        }
    }
}

/// Replaces each gate by the gradient of the sum that it was made from. The gradients of the hidden state and
/// the cell are `carried` to the stretch before.
#[cube(launch_unchecked)]
pub(super) fn run_backward(
    above: &[Quad],
    transposed: &[Quad],
    plan: &[u32],
    cells: &[Quad],
    gates: &mut [Quad],
    carried: &mut [Quad],
    sequences: usize,
    running: usize,
    first_step: usize,
    end_step: usize,
    quads: usize,
    every_state: u32,
) {
    let mut of_sums = Shared::<[Quad]>::new_slice(UNITS);
    // Each gate's share of the hidden state's gradient.
    let mut shares = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let one = Quad::new(1.0f32);
    let sequence = plan[sequences + 1 + min(CUBE_POS, running - 1)] as usize;
    let start = plan[sequence] as usize;
    let end = select(CUBE_POS < running, plan[sequence + 1] as usize, start);
    let mut of_cell = zero();
    let mut of_hidden = zero();
    if unit < quads {
        if start + end_step < end {
            of_hidden = carried[sequence * 2 * quads + unit];
            of_cell = carried[(sequence * 2 + 1) * quads + unit];
        } else if every_state == 0 {
            of_hidden = above[sequence * quads + unit];
        }
    }
    for done in 0..end_step - first_step {
        let item = start + end_step - 1 - done;
        let row = item * 4 * quads;
        if item < end && unit < quads {
            if every_state != 0 {
                of_hidden += above[item * quads + unit];
            }
            let input = gates[row + unit];
            let forget = gates[row + quads + unit];
            let fresh = gates[row + 2 * quads + unit];
            let output = gates[row + 3 * quads + unit];
            let before = cells[item * quads + unit];
            let squashed = tanh(forget * before + input * fresh);
            of_cell += of_hidden * output * (one - squashed * squashed);
            of_sums[unit] = of_cell * fresh * input * (one - input);
            of_sums[quads + unit] = of_cell * before * forget * (one - forget);
            of_sums[2 * quads + unit] = of_cell * input * (one - fresh * fresh);
            of_sums[3 * quads + unit] = of_hidden * squashed * output * (one - output);
            of_cell *= forget;
            #[unroll]
            for gate in 0..4usize {
                gates[row + gate * quads + unit] = of_sums[gate * quads + unit];
            }
        }
        sync_cube();
        if item < end && unit < 4 * quads {
            let first = unit / quads * quads;
            shares[unit] =
                times_column(&of_sums, first, quads, transposed, first * 4 * quads + unit % quads, quads);
        }
        sync_cube();
        if item < end && unit < quads {
            of_hidden =
                (shares[unit] + shares[quads + unit]) + (shares[2 * quads + unit] + shares[3 * quads + unit]);
        }
    }
    if CUBE_POS < running && unit < quads {
        carried[sequence * 2 * quads + unit] = of_hidden;
        carried[(sequence * 2 + 1) * quads + unit] = of_cell;
    }
}
