//! The LSTM, one time step after another over the sequences that are still running.

use std::cmp::Reverse;

use burn::tensor::Tensor;
use burn::tensor::activation::sigmoid;

use super::rows::{project, select_rows, side_by_side, with_zero_rows, zeros_as};
use crate::kernels::operands::{Gates, States};
use crate::kernels::windows::Windows;
use crate::sequences::offsets_of;

/// The hidden states that are `kept`. `items` has width 1 and at least one item.
pub(crate) fn lstm(rows: &Tensor<2>, items: &Windows, gates: Gates, kept: States) -> Tensor<2> {
    let [_, _, size] = gates.recurrent.dims();
    let mut order: Vec<usize> = (0..items.sequences()).collect();
    order.sort_by_key(|&sequence| Reverse(items.ids[sequence].len()));
    let running: Vec<usize> = (0..items.ids[order[0]].len())
        .map(|time| order.partition_point(|&sequence| items.ids[sequence].len() > time))
        .collect();

    let table = project(rows, items.distinct(), gates.input) + gates.bias.reshape([1, 4 * size]);
    let slots = &items.slots().of_items;
    let time_major = running.iter().enumerate().flat_map(|(time, &count)| {
        order[..count].iter().map(move |&sequence| slots[items.offsets[sequence] + time] as usize)
    });
    let mut steps = Vec::with_capacity(running.len());
    split(select_rows(table, time_major), &running, &mut steps);

    let recurrent = side_by_side(gates.recurrent);
    let mut hidden = zeros_as(rows, [running[0], size]);
    let mut cell = hidden.clone();
    let mut finished = Vec::new();
    let mut every = Vec::new();
    for (step, &count) in steps.into_iter().zip(&running) {
        let [before, _] = hidden.dims();
        if count < before {
            finished.extend((kept == States::Last).then(|| hidden.clone().narrow(0, count, before - count)));
            (hidden, cell) = (hidden.narrow(0, 0, count), cell.narrow(0, 0, count));
        }
        let sums = step + hidden.matmul(recurrent.clone());
        let gate = |index: usize| sums.clone().narrow(1, index * size, size);
        cell = sigmoid(gate(1)) * cell + sigmoid(gate(0)) * gate(2).tanh();
        hidden = sigmoid(gate(3)) * cell.clone().tanh();
        every.extend((kept == States::Every).then(|| hidden.clone()));
    }

    let mut row_of = vec![running[0]; order.len()];
    order[..running[0]].iter().enumerate().for_each(|(row, &sequence)| row_of[sequence] = row);
    match kept {
        States::Last => {
            finished.push(hidden);
            finished.reverse();
            select_rows(with_zero_rows(Tensor::cat(finished, 0), 1), row_of.into_iter())
        }
        States::Every => {
            let starts = offsets_of(running);
            let rows = items
                .lengths()
                .zip(row_of)
                .flat_map(|(length, row)| starts[..length].iter().map(move |start| start + row));
            select_rows(Tensor::cat(every, 0), rows)
        }
    }
}

/// Cuts `rows` into pieces by halving. The gradient of a slice is as large as what it was cut from,
/// so cutting every step from the whole would take quadratic time.
fn split(rows: Tensor<2>, sizes: &[usize], pieces: &mut Vec<Tensor<2>>) {
    if sizes.len() == 1 {
        return pieces.push(rows);
    }
    let (first, second) = sizes.split_at(sizes.len() / 2);
    let (middle, rest) = (first.iter().sum::<usize>(), second.iter().sum::<usize>());
    split(rows.clone().narrow(0, 0, middle), first, pieces);
    split(rows.narrow(0, middle, rest), second, pieces);
}
