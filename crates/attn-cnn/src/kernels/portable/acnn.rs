//! Convolution and pooling.

use burn::tensor::activation::relu;
use burn::tensor::{Tensor, TensorData};

use super::rows::{owners, project, segment_sum, select_rows, with_zero_rows};
use crate::kernels::operands::{Attention, Filters, Reduce, Weights};
use crate::kernels::precision::{in_precision, widened};
use crate::kernels::windows::Windows;
use crate::plan::Slots;

pub(crate) fn encode(
    rows: &Tensor<2>,
    windows: &Windows,
    filters: Option<Filters>,
    reduce: Reduce<Attention>,
) -> (Tensor<2>, Weights) {
    let features = match filters {
        Some(filters) => convolve(rows, windows, filters),
        None => select_rows(rows.clone(), windows.ids.values().iter().map(|&id| id as usize)),
    };
    let offsets = &windows.offsets;
    let scale = |pooled: Tensor<2>, factor: fn(usize) -> f32| {
        let factors: Vec<f32> = windows.lengths().map(factor).collect();
        let factors = TensorData::new(factors, [windows.sequences(), 1]);
        let factors = Tensor::<2>::from_data(factors, (&pooled.device(), pooled.dtype()));
        pooled * factors
    };
    match reduce {
        Reduce::Keep => (features, Weights::Equal),
        Reduce::Mean => {
            let means = scale(segment_sum(widened(features), offsets), |n| 1.0 / n.max(1) as f32);
            (in_precision(means, rows.dtype()), Weights::Equal)
        }
        Reduce::Max => (scale(segment_max(features, offsets), |n| n.min(1) as f32), Weights::Equal),
        Reduce::Attend(attention) => attend(features, offsets, attention),
    }
}

fn convolve(rows: &Tensor<2>, windows: &Windows, filters: Filters) -> Tensor<2> {
    let [width, _, count] = filters.weight.dims();
    let Slots { distinct, of_items } = windows.slots();
    let table = with_zero_rows(project(rows, distinct, filters.weight), 1);
    let table = table.reshape([(distinct.len() + 1) * width, count]);
    let sum = (0..width).fold(filters.bias.unsqueeze(), |sum: Tensor<2>, tap| {
        let all = (0..windows.sequences()).flat_map(|sequence| windows.of(sequence, of_items));
        let slots = all.map(|slots| slots.get(tap).map_or(distinct.len(), |&slot| slot as usize));
        select_rows(table.clone(), slots.map(|slot| slot * width + tap)) + sum
    });
    relu(sum)
}

fn attend(features: Tensor<2>, offsets: &[usize], attention: Attention) -> (Tensor<2>, Weights) {
    let hidden = (features.matmul(attention.weight) + attention.bias.unsqueeze()).tanh();
    let scores = (hidden.clone() * attention.context.unsqueeze()).sum_dim(1);
    // The shift keeps `exp` in range and leaves the softmax as it is, so it needs no gradient.
    let shift = select_rows(segment_max(scores.clone().detach(), offsets), owners(offsets));
    let raised = (scores - shift).exp();
    let weights = raised.clone() / select_rows(segment_sum(raised, offsets), owners(offsets));
    (segment_sum(hidden * weights.clone(), offsets), Weights::Device(weights.detach()))
}

/// Each segment's largest values. An empty segment gets those of row 0.
fn segment_max(values: Tensor<2>, offsets: &[usize]) -> Tensor<2> {
    let (segments, [_, features]) = (offsets.len() - 1, values.dims());
    let longest = offsets.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
    // Repeating a segment's last row pads it without a mask.
    let padded = offsets.windows(2).flat_map(|ends| {
        (0..longest).map(|place| if ends[0] == ends[1] { 0 } else { (ends[0] + place).min(ends[1] - 1) })
    });
    select_rows(values, padded)
        .reshape([segments, longest, features])
        .max_dim(1)
        .reshape([segments, features])
}
