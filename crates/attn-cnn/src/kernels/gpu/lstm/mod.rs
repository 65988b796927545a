//! The LSTM. A launch takes every sequence through many steps.

mod steps;
mod stretches;

use std::cmp::Reverse;
use std::sync::Arc;

use burn::tensor::Tensor;

use self::steps::{run_backward, run_forward};
use self::stretches::{MOST_WORK, Stretch, stretches};
use super::device::{Buffer, Gpu, UNITS, cubes, narrowed, units};
use super::groups::Reaches;
use super::matrix::Matrix;
use super::product::Finish;
use super::sent::{List, send_forward};
use super::table::{Gradients, Table};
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
    Some(apply(operands, |operands, tracked| Pass::forward(&operands, items.clone(), kept, tracked)))
}

fn output_rows(items: &Windows, kept: States) -> usize {
    match kept {
        States::Last => items.sequences(),
        States::Every => items.count(),
    }
}

/// A watchdog may time a whole submission, so a long launch gets one of its own.
fn submit_if_long(gpu: &Gpu, steps: usize, size: usize) {
    if steps * size * size >= MOST_WORK / 16 {
        gpu.submit();
    }
}

struct Pass {
    items: Arc<Windows>,
    kept: States,
    table: Table,
    recurrent: View,
    /// As [`steps`] reads it.
    plan: Buffer,
    stretches: Vec<Stretch>,
    /// For each item, its four gates side by side, and the hidden state and the cell before it.
    gates: Matrix,
    hiddens: Matrix,
    cells: Matrix,
}

impl Pass {
    /// The operands are the rows, the input weights, the recurrent weights and the bias.
    fn forward(operands: &[View], items: Arc<Windows>, kept: States, tracked: bool) -> (View, Self) {
        let (gpu, recurrent, bias) = (&operands[0].gpu, operands[2].clone(), operands[3].rows());
        let (size, quads) = (recurrent.shape[2], bias.quads);
        assert!(recurrent.shape == [4, size, size] && quads == size.div_ceil(4) && 4 * quads <= UNITS);
        let mut order = Vec::from_iter(0..items.sequences());
        order.sort_by_key(|&sequence| Reverse(items.range(sequence).len()));
        let stretches =
            stretches(&Vec::from_iter(order.iter().map(|&sequence| items.range(sequence).len())), size);
        let plan = [&narrowed(&items.offsets)[..], &narrowed(&order), &items.slots().of_items].concat();
        let ([distinct], plan) = send_forward(gpu, &items, [List::Distinct], Some(&plan), tracked);
        let plan = plan.expect("it was sent");
        let table = Table { rows: operands[0].rows(), weight: operands[1].clone(), distinct };
        let products = table.products(&items, Finish::Add(&bias.reshaped(1, 4 * quads)));
        let [gates, hiddens, cells] =
            [4 * quads, quads, quads].map(|quads| Matrix::stale(gpu, items.count(), quads));
        let output = Matrix::stale(gpu, output_rows(&items, kept), quads);
        let side_by_side = recurrent.side_by_side();
        for Stretch { steps, running } in &stretches {
            // SAFETY: the sizes are checked above, and the plan names sequences, items and rows of `products`.
            unsafe {
                run_forward::launch_unchecked(
                    &gpu.client,
                    cubes(*running),
                    units(),
                    products.arg(),
                    side_by_side.arg(),
                    plan.arg(),
                    gates.arg(),
                    hiddens.arg(),
                    cells.arg(),
                    output.arg(),
                    items.sequences(),
                    *running,
                    steps.start,
                    steps.end,
                    quads,
                    u32::from(kept == States::Every),
                );
            }
            submit_if_long(gpu, *running * steps.len(), size);
        }
        let output = output.corner(output.rows, size);
        (output, Self { items, kept, table, recurrent, plan, stretches, gates, hiddens, cells })
    }
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let above = gradient.rows();
        let gpu = &above.gpu;
        let quads = self.cells.quads;
        let [_, inputs, size] = self.table.weight.shape;
        assert_eq!((above.rows, above.quads), (output_rows(&self.items, self.kept), quads));
        let transposed = self.recurrent.permuted([0, 2, 1]).stacked();
        let carried = Matrix::stale(gpu, self.items.sequences(), 2 * quads);
        for Stretch { steps, running } in self.stretches.iter().rev() {
            // SAFETY: as in the forward pass, whose output has the shape of `above`. Each sequence has a row of
            // `carried`.
            unsafe {
                run_backward::launch_unchecked(
                    &gpu.client,
                    cubes(*running),
                    units(),
                    above.arg(),
                    transposed.arg(),
                    self.plan.arg(),
                    self.cells.arg(),
                    self.gates.arg(),
                    carried.arg(),
                    self.items.sequences(),
                    *running,
                    steps.start,
                    steps.end,
                    quads,
                    u32::from(self.kept == States::Every),
                );
            }
            submit_if_long(gpu, *running * steps.len(), size);
        }
        let (recurrent, bias) = self.hiddens.whole().weight_gradient(&self.gates, self.recurrent.shape);
        let Gradients { rows, weight, .. } =
            self.table.backward(&self.gates, &self.items, Reaches::From(0), wanted[0]);
        let rows = rows.map(|rows| rows.corner(rows.rows, inputs));
        vec![rows, Some(weight), Some(recurrent), Some(bias.reshaped(4, quads).corner(4, size))]
    }
}
