//! The LSTM, a few sequences at a time from their first item to their last.

use std::ops::Range;
use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::matmul::{Left, ROWS, Right, multiply, multiply_add};
use super::matrix::{Matrix, blocks_of, padded};
use super::pieces::{Cutter, TILE, rows_of};
use super::readers::WindowGradients;
use super::simd::{add, lanes, lanes_mut, sigmoid, tanh, tanh_slope, vectorized};
use super::table::Table;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::operands::{Gates, States};
use crate::kernels::windows::Windows;

/// Gradients fade over a long sequence, and arithmetic on subnormal numbers is a hundred times slower.
const NEGLIGIBLE: f32 = 1e-24;

/// The fused twin of [`crate::kernels::portable::lstm`], or `None` if the tensors are not ours to read.
pub(crate) fn lstm(rows: &Tensor<2>, items: &Arc<Windows>, gates: &Gates, kept: States) -> Option<Tensor<2>> {
    let operands = [
        Operand::new(rows)?,
        Operand::new(&gates.input)?,
        Operand::new(&gates.recurrent)?,
        Operand::new(&gates.bias)?,
    ];
    Some(apply(operands, |operands, _| Pass::forward(operands, items.clone(), kept)))
}

#[derive(Debug)]
struct Pass {
    /// The rows, the input weights, the recurrent weights and the bias.
    operands: Vec<FlexTensor>,
    items: Arc<Windows>,
    kept: States,
    table: Table,
    recurrent: Matrix,
    /// For each item, its four gates side by side.
    gates: Matrix,
    /// For each item, the hidden state and the cell before it, side by side.
    states: Matrix,
}

/// Runs of sequences that take their steps together, as many as one block of a product has rows.
fn groups(items: &Windows) -> impl Iterator<Item = Range<usize>> {
    (0..items.sequences()).step_by(ROWS).map(|first| first..items.sequences().min(first + ROWS))
}

/// A group's sequences, longest first, so that those still running are always at the front.
fn longest_first(items: &Windows, group: Range<usize>) -> Vec<usize> {
    let mut order: Vec<usize> = group.collect();
    order.sort_by_key(|&sequence| std::cmp::Reverse(items.range(sequence).len()));
    order
}

fn running<'a>(items: &Windows, order: &'a [usize], time: usize) -> &'a [usize] {
    &order[..order.partition_point(|&sequence| items.range(sequence).len() > time)]
}

/// The bias as `[4, 1, hidden]`, whose blocks are the gates.
fn bias_blocks(bias: &FlexTensor) -> FlexTensor {
    bias.reshape([4, 1, blocks_of(bias)[2]].into())
}

impl Pass {
    fn forward(operands: Vec<FlexTensor>, items: Arc<Windows>, kept: States) -> (FlexTensor, Self) {
        let table = Table::new(&operands[0], items.distinct(), Some(&operands[1]));
        let (recurrent, bias) =
            (Matrix::side_by_side(&operands[2]), Matrix::side_by_side(&bias_blocks(&operands[3])));
        let (size, columns) = (recurrent.rows, padded(recurrent.rows));
        let (mut gates, mut states) =
            (Matrix::stale(items.count(), 4 * columns), Matrix::stale(items.count(), 2 * columns));
        let output_rows = |group: &Range<usize>| match kept {
            States::Last => group.len(),
            States::Every => rows_of(&items.offsets, group).len(),
        };
        let mut output = Matrix::stale(output_rows(&(0..items.sequences())), columns);
        let mut all_outputs = Cutter(&mut output.data);

        let (mut all_gates, mut all_states) = (Cutter(&mut gates.data), Cutter(&mut states.data));
        let share = |group| {
            let rows = rows_of(&items.offsets, &group).len();
            let output = all_outputs.take(output_rows(&group) * columns);
            (group, all_gates.take(rows * 4 * columns), all_states.take(rows * 2 * columns), output)
        };
        let shares: Vec<_> = groups(&items).map(share).collect();
        let slots = table.rows_of_items(&items);
        shares.into_par_iter().with_max_len(1).for_each(|(group, gates, states, output)| {
            let (order, first) = (longest_first(&items, group.clone()), items.offsets[group.start]);
            let (mut state, mut sums) = (Matrix::zeros(ROWS, 2 * columns), Matrix::stale(ROWS, 4 * columns));
            for time in 0..items.range(order[0]).len() {
                let running = running(&items, &order, time);
                multiply(&mut sums.data, state.left(running.len(), size), recurrent.right());
                for (lane, &sequence) in running.iter().enumerate() {
                    let item = items.offsets[sequence] + time - first;
                    let input = table.taps.row(slots[first + item] as usize);
                    states[item * 2 * columns..][..2 * columns].copy_from_slice(state.row(lane));
                    step(sums.row_mut(lane), input, bias.row(0), state.row_mut(lane));
                    gates[item * 4 * columns..][..4 * columns].copy_from_slice(sums.row(lane));
                    if kept == States::Every {
                        output[item * columns..][..columns].copy_from_slice(&state.row(lane)[..columns]);
                    }
                }
            }
            if kept == States::Last {
                for (lane, &sequence) in order.iter().enumerate() {
                    output[(sequence - group.start) * columns..][..columns]
                        .copy_from_slice(&state.row(lane)[..columns]);
                }
            }
        });
        (output.to_tensor(size), Self { operands, items, kept, table, recurrent, gates, states })
    }
}

impl Tape<FlexTensor> for Pass {
    fn backward(self, gradient: FlexTensor, _: &[bool]) -> Vec<Option<FlexTensor>> {
        let Self { operands, items, kept, table, recurrent, mut gates, states } = self;
        let (upstream, transposed) = (Matrix::from_tensor(&gradient), recurrent.transposed());
        let (size, columns, wide) = (recurrent.rows, upstream.columns, gates.columns);

        let mut all_gates = Cutter(&mut gates.data);
        let share = |group| (all_gates.take(rows_of(&items.offsets, &group).len() * wide), group);
        let shares: Vec<_> = groups(&items).map(share).collect();
        // Each item's gates give way to the gradient of their sums.
        let run = |(gates, group): (&mut [f32], Range<usize>)| {
            let (order, rows) = (longest_first(&items, group.clone()), rows_of(&items.offsets, &group));
            let (mut hidden, mut cell) = (Matrix::zeros(ROWS, columns), Matrix::zeros(ROWS, columns));
            if kept == States::Last {
                for (lane, &sequence) in order.iter().enumerate() {
                    hidden.row_mut(lane).copy_from_slice(upstream.row(sequence));
                }
            }
            let (mut sums, mut bias) = (Matrix::stale(ROWS, wide), Matrix::zeros(1, wide));
            for time in (0..items.range(order[0]).len()).rev() {
                let running = running(&items, &order, time);
                for (lane, &sequence) in running.iter().enumerate() {
                    let item = items.offsets[sequence] + time;
                    if kept == States::Every {
                        hidden
                            .row_mut(lane)
                            .iter_mut()
                            .zip(upstream.row(item))
                            .for_each(|(sum, own)| *sum += own);
                    }
                    let gates = &mut gates[(item - rows.start) * wide..][..wide];
                    step_back(
                        gates,
                        &states.row(item)[columns..],
                        hidden.row(lane),
                        cell.row_mut(lane),
                        &mut bias.data,
                    );
                    sums.row_mut(lane).copy_from_slice(gates);
                }
                multiply(&mut hidden.data, sums.left(running.len(), wide), transposed.right());
            }
            let mut weights = Matrix::zeros(size, wide);
            for (index, sums) in gates.chunks(TILE * wide).enumerate() {
                let before = &states.data[(rows.start + index * TILE) * states.columns..];
                let before = Left::new(before, sums.len() / wide, size, states.columns).transposed();
                multiply_add(&mut weights.data, before, Right { data: sums, columns: wide, stride: wide });
            }
            (weights, bias)
        };
        let (weights, biases): (Vec<_>, Vec<_>) = shares.into_par_iter().with_max_len(1).map(run).unzip();
        let recurrent = weights.into_iter().fold(Matrix::zeros(size, wide), Matrix::plus);
        let bias = biases.into_iter().fold(Matrix::zeros(1, wide), Matrix::plus);

        let gradients = WindowGradients { rows: &gates, live: None };
        let way_back = table.way_back(&items);
        let (rows, input) = table.backward(items.distinct(), way_back, gradients);
        let input = input.map(|input| input.into_shape_of(&operands[1]));
        let bias = bias.into_shape_of(&bias_blocks(&operands[3])).reshape([4, size].into());
        std::iter::once(rows)
            .chain(input)
            .chain([recurrent.into_shape_of(&operands[2]), bias])
            .map(Some)
            .collect()
    }
}

vectorized! {
    /// Turns the recurrent `sums` into the gates, and moves `state` on by one item.
    fn step<'a>(simd: S, sums: &'a mut [f32], input: &'a [f32], bias: &'a [f32], state: &'a mut [f32]) {
        add(simd, sums, input);
        add(simd, sums, bias);
        let (gates, state) = (lanes_mut::<S>(sums), lanes_mut::<S>(state));
        let size = state.len() / 2;
        for at in 0..size {
            let (admit, forget) = (sigmoid(simd, gates[at]), sigmoid(simd, gates[size + at]));
            let (proposal, emit) = (tanh(simd, gates[2 * size + at]), sigmoid(simd, gates[3 * size + at]));
            (gates[at], gates[size + at], gates[2 * size + at], gates[3 * size + at]) = (admit, forget, proposal, emit);
            state[size + at] = simd.mul_add_e_f32s(forget, state[size + at], simd.mul_f32s(admit, proposal));
            state[at] = simd.mul_f32s(emit, tanh(simd, state[size + at]));
        }
    }
}

vectorized! {
    /// From the gradients of the `hidden` state and the `cell` after an item, turns its `gates` into the
    /// gradient of their sums, and moves the cell's gradient back to before it.
    fn step_back<'a>(
        simd: S,
        gates: &'a mut [f32],
        cell_before: &'a [f32],
        hidden: &'a [f32],
        cell: &'a mut [f32],
        bias_sum: &'a mut [f32],
    ) {
        let (before, hidden, cell) = (lanes::<S>(cell_before), lanes::<S>(hidden), lanes_mut::<S>(cell));
        let (all, size) = (lanes_mut::<S>(gates), cell.len());
        for at in 0..size {
            let (admit, forget, proposal, emit) = (all[at], all[size + at], all[2 * size + at], all[3 * size + at]);
            let squashed = tanh(simd, simd.mul_add_e_f32s(forget, before[at], simd.mul_f32s(admit, proposal)));
            let through_hidden = flush(simd, hidden[at]);
            let total = simd.mul_add_e_f32s(simd.mul_f32s(through_hidden, emit), tanh_slope(simd, squashed), cell[at]);
            all[at] = through_sigmoid(simd, simd.mul_f32s(total, proposal), admit);
            all[size + at] = through_sigmoid(simd, simd.mul_f32s(total, before[at]), forget);
            all[2 * size + at] = flush(simd, simd.mul_f32s(simd.mul_f32s(total, admit), tanh_slope(simd, proposal)));
            all[3 * size + at] = through_sigmoid(simd, simd.mul_f32s(through_hidden, squashed), emit);
            cell[at] = flush(simd, simd.mul_f32s(total, forget));
        }
        add(simd, bias_sum, gates);
    }
}

#[inline(always)]
fn through_sigmoid<S: pulp::Simd>(simd: S, gradient: S::f32s, value: S::f32s) -> S::f32s {
    flush(simd, simd.mul_f32s(gradient, simd.negate_mul_add_e_f32s(value, value, value)))
}

#[inline(always)]
fn flush<S: pulp::Simd>(simd: S, x: S::f32s) -> S::f32s {
    simd.select_f32s(
        simd.less_than_f32s(simd.abs_f32s(x), simd.splat_f32s(NEGLIGIBLE)),
        simd.splat_f32s(0.0),
        x,
    )
}
