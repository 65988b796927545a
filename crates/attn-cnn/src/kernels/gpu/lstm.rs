//! The LSTM. One cube takes a sequence from its first item to its last, so the launches do not grow with the
//! length.

use std::sync::Arc;

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::device::{Buffer, UNITS, cubes, narrowed, units};
use super::matrix::{Matrix, Quad, sigmoid, tanh, zero};
use super::product::Finish;
use super::table::Table;
use super::view::View;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::operands::{Gates, States};
use crate::kernels::windows::Windows;

/// The GPU's twin of the portable LSTM, or `None` if the tensors are not ours to read or the state is
/// too large for a cube, which has one unit for each quad of the four gates.
pub(crate) fn lstm(rows: &Tensor<2>, items: &Arc<Windows>, gates: &Gates, kept: States) -> Option<Tensor<2>> {
    let input = Operand::new(rows).filter(|_| gates.bias.dims()[1] <= UNITS)?;
    let operands =
        [input, Operand::new(&gates.input)?, Operand::new(&gates.recurrent)?, Operand::new(&gates.bias)?];
    Some(apply(operands, |operands, _| Pass::forward(&operands, items.clone(), kept)))
}

fn output_rows(items: &Windows, kept: States) -> usize {
    match kept {
        States::Last => items.sequences(),
        States::Every => items.count(),
    }
}

struct Pass {
    items: Arc<Windows>,
    kept: States,
    table: Table,
    recurrent: View,
    /// The sequences' offsets, and then the items' slots.
    plan: Buffer,
    /// For each item, its four gates side by side, and the hidden state and the cell before it.
    gates: Matrix,
    hiddens: Matrix,
    cells: Matrix,
}

impl Pass {
    /// The operands are the rows, the input weights, the recurrent weights and the bias.
    fn forward(operands: &[View], items: Arc<Windows>, kept: States) -> (View, Self) {
        let (gpu, recurrent, bias) = (&operands[0].gpu, operands[2].clone(), operands[3].rows());
        let (size, quads) = (recurrent.shape[2], bias.quads);
        assert!(recurrent.shape == [4, size, size] && quads == size.div_ceil(4) && 4 * quads <= UNITS);
        let plan = [&narrowed(&items.offsets), items.slots.values()].concat();
        let [distinct, plan] = gpu.upload([&items.distinct, &plan]);
        let table = Table { rows: operands[0].rows(), weight: operands[1].clone(), distinct };
        let products = table.products(&items, Finish::Add(&bias.reshaped(1, 4 * quads)));
        let [gates, hiddens, cells] =
            [4 * quads, quads, quads].map(|quads| Matrix::stale(gpu, items.count(), quads));
        let output = Matrix::stale(gpu, output_rows(&items, kept), quads);
        // SAFETY: the sizes are checked above, and the plan names items and rows of `products`.
        unsafe {
            run_forward::launch_unchecked(
                &gpu.client,
                cubes(items.sequences()),
                units(),
                products.arg(),
                recurrent.side_by_side().arg(),
                plan.arg(),
                gates.arg(),
                hiddens.arg(),
                cells.arg(),
                output.arg(),
                items.sequences(),
                quads,
                u32::from(kept == States::Every),
            );
        }
        (
            output.corner(output.rows, size),
            Self { items, kept, table, recurrent, plan, gates, hiddens, cells },
        )
    }
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let (above, quads, [_, inputs, size]) = (gradient.rows(), self.cells.quads, self.table.weight.shape);
        assert_eq!((above.rows, above.quads), (output_rows(&self.items, self.kept), quads));
        // SAFETY: as in the forward pass, whose output has the shape of `above`.
        unsafe {
            run_backward::launch_unchecked(
                &above.gpu.client,
                cubes(self.items.sequences()),
                units(),
                above.arg(),
                self.recurrent.permuted([0, 2, 1]).stacked().arg(),
                self.plan.arg(),
                self.cells.arg(),
                self.gates.arg(),
                self.items.sequences(),
                quads,
                u32::from(self.kept == States::Every),
            );
        }
        let recurrent = self.hiddens.whole().transposed_times(&self.gates);
        let (rows, input) = self.table.backward(&self.gates, &self.items, wanted[0]);
        vec![
            rows.map(|rows| rows.corner(rows.rows, inputs)),
            Some(input),
            Some(View::from_side_by_side(recurrent, self.recurrent.shape)),
            Some(self.gates.column_sums().reshaped(4, quads).corner(4, size)),
        ]
    }
}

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

#[cube(launch_unchecked)]
fn run_forward(
    products: &[Quad],
    recurrent: &[Quad],
    plan: &[u32],
    gates: &mut [Quad],
    hiddens: &mut [Quad],
    cells: &mut [Quad],
    out: &mut [Quad],
    sequences: usize,
    quads: usize,
    every_state: u32,
) {
    let mut hidden = Shared::<[Quad]>::new_slice(UNITS);
    let mut opened = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let mut cell = zero();
    hidden[unit] = zero();
    sync_cube();
    // A cube beyond the last sequence gets an empty one.
    for item in plan[min(CUBE_POS, sequences)] as usize..plan[min(CUBE_POS + 1, sequences)] as usize {
        if unit < 4 * quads {
            let own = products[plan[sequences + 1 + item] as usize * 4 * quads + unit];
            let sum = own + times_column(&hidden, 0usize, quads, recurrent, unit, 4 * quads);
            let mut gate = sigmoid(sum);
            if unit / quads == 2 {
                gate = tanh(sum);
            }
            opened[unit] = gate;
            gates[item * 4 * quads + unit] = gate;
        }
        sync_cube();
        if unit < quads {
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
    if every_state == 0 && CUBE_POS < sequences && unit < quads {
        out[CUBE_POS * quads + unit] = hidden[unit];
    }
}

/// Replaces each gate by the gradient of the sum that it was made from.
#[cube(launch_unchecked)]
fn run_backward(
    above: &[Quad],
    transposed: &[Quad],
    plan: &[u32],
    cells: &[Quad],
    gates: &mut [Quad],
    sequences: usize,
    quads: usize,
    every_state: u32,
) {
    let mut of_sums = Shared::<[Quad]>::new_slice(UNITS);
    // Each gate's share of the hidden state's gradient.
    let mut shares = Shared::<[Quad]>::new_slice(UNITS);
    let unit = UNIT_POS as usize;
    let one = Quad::new(1.0f32);
    let start = plan[min(CUBE_POS, sequences)] as usize;
    let end = plan[min(CUBE_POS + 1, sequences)] as usize;
    let mut of_cell = zero();
    let mut of_hidden = zero();
    if every_state == 0 && CUBE_POS < sequences && unit < quads {
        of_hidden = above[CUBE_POS * quads + unit];
    }
    for done in 0..end - start {
        let item = end - 1 - done;
        let row = item * 4 * quads;
        if unit < quads {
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
        if unit < 4 * quads {
            let first = unit / quads * quads;
            shares[unit] =
                times_column(&of_sums, first, quads, transposed, first * 4 * quads + unit % quads, quads);
        }
        sync_cube();
        if unit < quads {
            of_hidden =
                (shares[unit] + shares[quads + unit]) + (shares[2 * quads + unit] + shares[3 * quads + unit]);
        }
    }
}
