//! The norm and the update on Flex, each in one pass and in place. Of an embedding's gradient they read only the
//! rows that it is known to fill, which gives the same bits as reading all of it.

use std::ops::Range;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{DType, Tensor};
use pulp::Arch;
use rayon::prelude::*;

use super::row_gradient::{Filled, filled};
use super::simd::prefetch;
use crate::kernels::update::{
    Clipped, Clipping, EPSILON, Factors, MEAN_DECAY, Moments, NORM_EPSILON, SQUARE_DECAY,
};

/// Values that a thread takes at a time. It is fixed, so that sums do not depend on the threads.
const PIECE: usize = 1 << 15;
/// Squares are summed in this many running sums.
const SUMS: usize = 64;
/// The moments of a word that does not recur fade into subnormal numbers, which are very slow.
const NEGLIGIBLE: f32 = 1e-30;

/// The fused twin of the portable clipping, or `None` if the tensors are not ours to read.
pub(crate) fn clip(gradients: &[Tensor<1>], largest: f64) -> Option<Clipping> {
    let device = gradients[0].device();
    let gradients: Vec<_> = gradients.iter().cloned().map(Gradient::new).collect::<Option<_>>()?;
    let sums: Vec<f64> = gradients.par_iter().map(Gradient::sum_of_squares).collect();
    let norm = sums.iter().sum::<f64>().sqrt();
    let scale = (largest / (norm + NORM_EPSILON)).min(1.0) as f32;
    let norm = Tensor::from_data([norm as f32], (&device, DType::F32));
    Some(Clipping { norm, gradients: Box::new(Scaled { gradients, scale }) })
}

/// The tensor as exactly its storage. It is not copied if it already is that.
fn owned(tensor: Tensor<1>) -> Option<FlexTensor> {
    let tensor = tensor.try_into_primitive::<Flex>().ok().filter(|tensor| tensor.dtype() == DType::F32)?;
    let whole = tensor.as_slice::<f32>().is_some_and(|values| values.len() == tensor.storage::<f32>().len());
    Some(if whole { tensor } else { FlexTensor::from_data(tensor.into_data()) })
}

struct Gradient {
    tensor: FlexTensor,
    filled: Option<Filled>,
}

impl Gradient {
    fn new(tensor: Tensor<1>) -> Option<Self> {
        let tensor = owned(tensor)?;
        Some(Self { filled: filled(tensor.storage()), tensor })
    }

    /// The parts of `piece` outside which the gradient is zero, in order. Each starts a multiple of `unit` into
    /// the piece, and ends at such a place or with the piece.
    fn spans(&self, piece: Range<usize>, unit: usize) -> Vec<Range<usize>> {
        let Some(filled) = &self.filled else { return std::iter::once(0..piece.len()).collect() };
        let features = filled.features;
        let mut spans: Vec<Range<usize>> = Vec::new();
        for &row in filled.within(piece.start / features..piece.end.div_ceil(features)) {
            let start = (row as usize * features).saturating_sub(piece.start) / unit * unit;
            let end = ((row as usize + 1) * features - piece.start).next_multiple_of(unit).min(piece.len());
            match spans.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => spans.push(start..end),
            }
        }
        spans
    }

    fn sum_of_squares(&self) -> f64 {
        let piece = |(index, values): (usize, &[f32])| {
            let spans = self.spans(index * PIECE..index * PIECE + values.len(), SUMS);
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    let mut sums = [0.0f32; SUMS];
                    for span in spans {
                        for line in values[span].as_chunks::<SUMS>().0 {
                            for (sum, value) in sums.iter_mut().zip(line) {
                                *sum += value * value;
                            }
                        }
                    }
                    let rest = values.as_chunks::<SUMS>().1.iter().map(|value| value * value);
                    sums.into_iter().chain(rest).map(f64::from).sum::<f64>()
                },
            )
        };
        let sums: Vec<f64> = self.tensor.storage::<f32>().par_chunks(PIECE).enumerate().map(piece).collect();
        sums.iter().sum()
    }
}

struct Scaled {
    gradients: Vec<Gradient>,
    scale: f32,
}

impl Clipped for Scaled {
    fn update(
        &self,
        index: usize,
        value: Tensor<1>,
        moments: Moments,
        factors: Factors,
    ) -> (Tensor<1>, Moments) {
        let [mut value, mut mean, mut square] = [value, moments.mean, moments.square]
            .map(|tensor| owned(tensor).expect("a parameter and its moments are on the gradient's device"));
        let gradient = &self.gradients[index];
        let unit = factors.sparse_rows.unwrap_or(SUMS);
        let size = (2 * PIECE).next_multiple_of(unit);
        let pieces = (
            value.storage_mut::<f32>().par_chunks_mut(size),
            mean.storage_mut::<f32>().par_chunks_mut(size),
            square.storage_mut::<f32>().par_chunks_mut(size),
            gradient.tensor.storage::<f32>().par_chunks(size),
        );
        pieces.into_par_iter().enumerate().for_each(|(index, (values, means, squares, gradients))| {
            let spans = gradient.spans(index * size..index * size + values.len(), unit);
            let mut piece = Piece { values, means, squares, scale: self.scale, factors };
            Arch::new().dispatch(
                #[inline(always)]
                || match factors.sparse_rows {
                    Some(features) => piece.update_seen(&spans, gradients, features),
                    None => piece.update_all(&spans, gradients),
                },
            );
        });
        let [value, mean, square] = [value, mean, square].map(Tensor::from_primitive::<Flex>);
        (value, Moments { steps: moments.steps, mean, square })
    }
}

/// One thread's part of a parameter.
struct Piece<'a> {
    values: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
    scale: f32,
    factors: Factors,
}

impl Piece<'_> {
    #[inline(always)]
    fn update_all(&mut self, spans: &[Range<usize>], gradients: &[f32]) {
        let mut done = 0;
        for span in spans {
            self.update(done..span.start, |_| 0.0);
            self.update_by(span.clone(), gradients);
            done = span.end;
        }
        self.update(done..gradients.len(), |_| 0.0);
    }

    #[inline(always)]
    fn update_seen(&mut self, spans: &[Range<usize>], gradients: &[f32], features: usize) {
        // The rows lie far apart, so all are asked for before the first is needed.
        for span in spans.iter().filter(|span| span.len() <= 4 * features) {
            for all in [&*self.values, &*self.means, &*self.squares] {
                prefetch(&all[span.clone()]);
            }
        }
        for span in spans {
            for start in span.clone().step_by(features) {
                let row = start..start + features;
                if gradients[row.clone()].iter().any(|&gradient| gradient != 0.0) {
                    self.update_by(row, gradients);
                }
            }
        }
    }

    #[inline(always)]
    fn update_by(&mut self, range: Range<usize>, gradients: &[f32]) {
        let own = &gradients[range.clone()];
        self.update(range, |at| own[at]);
    }

    /// `gradient` counts from the start of `range`.
    #[inline(always)]
    fn update(&mut self, range: Range<usize>, gradient: impl Fn(usize) -> f32) {
        let Factors { step, root, .. } = self.factors;
        let scale = self.scale;
        let values = &mut self.values[range.clone()];
        let means = &mut self.means[range.clone()];
        let squares = &mut self.squares[range];
        let flush = |x: f32| if x.abs() < NEGLIGIBLE { 0.0 } else { x };
        for (at, ((value, mean), square)) in values.iter_mut().zip(means).zip(squares).enumerate() {
            let gradient = gradient(at) * scale;
            *mean = flush(*mean * MEAN_DECAY as f32 + gradient * (1.0 - MEAN_DECAY) as f32);
            *square =
                flush(*square * SQUARE_DECAY as f32 + gradient * gradient * (1.0 - SQUARE_DECAY) as f32);
            *value -= *mean * step / (square.sqrt() * root + EPSILON);
        }
    }
}
