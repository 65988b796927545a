//! Lookup or convolution, and then pooling.

mod attention;
mod attention_gradient;
mod convolution;
mod pooling;
mod segments;

use std::sync::Arc;

use burn::tensor::Tensor;

use self::attention::Attended;
use self::convolution::Convolved;
use self::pooling::{Pool, Pooled};
use self::segments::Segments;
use super::groups::sum_by_id;
use super::matrix::Matrix;
use super::sent::List;
use super::view::View;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::operands::{Attention, Filters, Items, Reduce, Weights};
use crate::kernels::windows::Windows;

/// The GPU's twin of [`crate::kernels::portable::encode`], or `None` if the tensors are not ours to read.
pub(crate) fn encode(
    rows: &Tensor<2>,
    windows: &Arc<Windows>,
    filters: Option<&Filters>,
    reduce: &Reduce<Attention>,
) -> Option<(Tensor<2>, Weights)> {
    let input = Operand::new(rows).filter(|_| rows.dims()[1] > 0)?;
    let filters = match filters {
        Some(filters) => Some([Operand::new(&filters.weight)?, Operand::new(&filters.bias)?]),
        None => None,
    };
    let (pool, attention) = match reduce {
        Reduce::Keep => (Some(Pool::Keep), None),
        Reduce::Mean => (Some(Pool::Mean), None),
        Reduce::Max => (Some(Pool::Max), None),
        Reduce::Attend(Attention { weight, bias, context }) => {
            (None, Some([Operand::new(weight)?, Operand::new(bias)?, Operand::new(context)?]))
        }
    };
    let (convolves, mut weights) = (filters.is_some(), Weights::Equal);
    let forward = |operands: Vec<View>, tracked| {
        let (output, pass) = Pass::forward(&operands, windows.clone(), convolves, pool, tracked);
        if let Reduced::Attended(attended) = &pass.reduced {
            weights = Weights::Device(attended.weights().untracked());
        }
        (output, pass)
    };
    let output = match (filters, attention) {
        (None, None) => apply([input], forward),
        (Some([a, b]), None) => apply([input, a, b], forward),
        (None, Some([c, d, e])) => apply([input, c, d, e], forward),
        (Some([a, b]), Some([c, d, e])) => apply([input, a, b, c, d, e], forward),
    };
    Some((output, weights))
}

/// [`crate::Ragged::values`], or `None` if the tensor is not ours to read or there is nothing to read.
pub(crate) fn lookup(input: &Items) -> Option<Tensor<2>> {
    look_up_and(Pool::Keep, input)
}

/// [`crate::Ragged::sum`], likewise.
pub(crate) fn sum(input: &Items) -> Option<Tensor<2>> {
    look_up_and(Pool::Sum, input)
}

fn look_up_and(pool: Pool, input: &Items) -> Option<Tensor<2>> {
    let rows =
        Operand::new(&input.rows).filter(|_| !input.ids.values().is_empty() && input.features() > 0)?;
    let items = Arc::new(Windows::new(input, 1));
    Some(apply([rows], |operands, tracked| Pass::forward(&operands, items, false, Some(pool), tracked)))
}

/// Where the windows' features came from.
enum Source {
    /// They are the input's rows, in order.
    Rows,
    Lookup,
    Convolved(Box<Convolved>),
}

enum Reduced {
    Pooled(Box<Pooled>),
    Attended(Box<Attended>),
}

/// A forward pass.
struct Pass {
    windows: Arc<Windows>,
    /// The input's rows and columns.
    input: [usize; 2],
    source: Source,
    features: Matrix,
    reduced: Reduced,
}

impl Pass {
    /// The operands are the rows, then the convolution's two parameters if it `convolves`, and then the
    /// attention's three if there is no other `pool`.
    fn forward(
        operands: &[View],
        windows: Arc<Windows>,
        convolves: bool,
        pool: Option<Pool>,
        tracked: bool,
    ) -> (View, Self) {
        let (gpu, [_, rows, inputs]) = (&operands[0].gpu, operands[0].shape);
        let (source, features, segments) = if convolves {
            let (features, segments, convolved) = Convolved::forward(operands, &windows, tracked);
            (Source::Convolved(Box::new(convolved)), features, segments)
        } else if windows.ids.values().iter().copied().eq(0..rows as u32) {
            let (segments, _) = Segments::new(gpu, &windows, [List::Offsets], false);
            (Source::Rows, operands[0].rows(), segments)
        } else {
            let (segments, [_, ids]) = Segments::new(gpu, &windows, [List::Offsets, List::Ids], tracked);
            let features = Matrix::stale(gpu, windows.count(), inputs.div_ceil(4));
            operands[0].pick_into(&features, 0..features.rows, &ids);
            (Source::Lookup, features, segments)
        };
        let (output, reduced) = match pool {
            Some(pool) => {
                let (output, pooled) = Pooled::forward(&features, segments, pool);
                (output, Reduced::Pooled(Box::new(pooled)))
            }
            None => {
                let params = operands.last_chunk().expect("attention has three operands");
                let (output, attended) = Attended::forward(&features, segments, params);
                (output, Reduced::Attended(Box::new(attended)))
            }
        };
        gpu.start_after(features.rows * features.quads * 4);
        let output = output.corner(output.rows, operands[usize::from(convolves)].shape[2]);
        (output, Self { windows, input: [rows, inputs], source, features, reduced })
    }
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let (above, [rows, inputs]) = (gradient.rows(), self.input);
        let after_relu = matches!(self.source, Source::Convolved(_));
        let (below, attention) = match self.reduced {
            Reduced::Pooled(pooled) => (pooled.backward(&above, &self.features, after_relu), None),
            Reduced::Attended(attended) => {
                let (below, params) = attended.backward(&above, &self.features, after_relu);
                (below, Some(params))
            }
        };
        drop(self.features);
        let (input, filters) = match self.source {
            Source::Rows => (Some(below), None),
            Source::Lookup => (wanted[0].then(|| sum_by_id(&below, 0, &self.windows, rows)), None),
            Source::Convolved(convolved) => {
                let (input, filters) = convolved.backward(&below, &self.windows, wanted[0]);
                (input, Some(filters))
            }
        };
        let params = filters.into_iter().flatten().chain(attention.into_iter().flatten());
        std::iter::once(input.map(|input| input.corner(rows, inputs))).chain(params.map(Some)).collect()
    }
}
