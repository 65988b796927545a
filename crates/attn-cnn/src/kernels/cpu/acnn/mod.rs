//! Convolution and pooling, fused tile by tile.

mod backward;
mod forward;
mod layer;

use std::sync::Arc;

use burn::tensor::Tensor;

use self::forward::Pass;
use self::layer::Layer;
use super::pieces::on_workers;
use crate::kernels::bridge::{Operand, apply};
use crate::kernels::operands::{Attention, Filters, Reduce, Weights};
use crate::kernels::windows::Windows;

/// The fused twin of [`crate::kernels::portable::encode`], or `None` if the tensors are not ours to read.
pub(crate) fn encode(
    rows: &Tensor<2>,
    windows: &Arc<Windows>,
    filters: Option<&Filters>,
    reduce: &Reduce<Attention>,
) -> Option<(Tensor<2>, Weights)> {
    let kept = filters.map(|filters| &filters.kept.taps);
    let filters = match filters {
        Some(filters) => Some([Operand::new(&filters.weight)?, Operand::new(&filters.bias)?]),
        None => None,
    };
    let (kind, attention) = match reduce {
        Reduce::Keep => (Reduce::Keep, None),
        Reduce::Mean => (Reduce::Mean, None),
        Reduce::Max => (Reduce::Max, None),
        Reduce::Attend(Attention { weight, bias, context }) => {
            (Reduce::Attend(()), Some([Operand::new(weight)?, Operand::new(bias)?, Operand::new(context)?]))
        }
    };
    let mut weights = Weights::Equal;
    let forward = |operands, tracked| {
        let run = || Pass::forward(Layer::new(operands, windows.clone(), kept, kind, tracked), tracked);
        let (output, mut pass) = on_workers(windows.count(), run);
        if kind == Reduce::Attend(()) {
            weights =
                Weights::Host(if tracked { pass.weights.clone() } else { std::mem::take(&mut pass.weights) });
        }
        (output, pass)
    };
    let input = Operand::new(rows)?;
    let output = match (filters, attention) {
        (None, None) => apply([input], forward),
        (Some([a, b]), None) => apply([input, a, b], forward),
        (None, Some([c, d, e])) => apply([input, c, d, e], forward),
        (Some([a, b]), Some([c, d, e])) => apply([input, a, b, c, d, e], forward),
    };
    Some((output, weights))
}
