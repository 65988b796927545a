//! The norm and the update on Flex, each in one pass and in place.

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::{DType, Tensor};
use pulp::Arch;
use rayon::prelude::*;

use crate::kernels::update::{
    Clipped, Clipping, EPSILON, Factors, MEAN_DECAY, Moments, NORM_EPSILON, SQUARE_DECAY,
};

/// Values that a thread takes at a time. It is fixed, so that sums do not depend on the threads.
const PIECE: usize = 1 << 15;
/// The moments of a word that does not recur fade into subnormal numbers, which are very slow.
const NEGLIGIBLE: f32 = 1e-30;

/// The fused twin of the portable clipping, or `None` if the tensors are not ours to read.
pub(crate) fn clip(gradients: &[Tensor<1>], largest: f64) -> Option<Clipping> {
    let device = gradients[0].device();
    let gradients: Vec<_> = gradients.iter().cloned().map(owned).collect::<Option<_>>()?;
    let norm = gradients.iter().map(sum_of_squares).sum::<f64>().sqrt();
    let scale = (largest / (norm + NORM_EPSILON)).min(1.0) as f32;
    let norm = Tensor::from_data([norm as f32], (&device, DType::F32));
    Some(Clipping {
        norm,
        gradients: Box::new(Scaled { gradients: gradients.into_iter().map(Some).collect(), scale }),
    })
}

struct Scaled {
    /// Each is freed as it is used. Freed together, large ones go back to the system, and every step then pays
    /// for their pages again.
    gradients: Vec<Option<FlexTensor>>,
    scale: f32,
}

/// The tensor as exactly its storage. It is not copied if it already is that.
fn owned(tensor: Tensor<1>) -> Option<FlexTensor> {
    let tensor = tensor.try_into_primitive::<Flex>().ok().filter(|tensor| tensor.dtype() == DType::F32)?;
    let whole = tensor.as_slice::<f32>().is_some_and(|values| values.len() == tensor.storage::<f32>().len());
    Some(if whole { tensor } else { FlexTensor::from_data(tensor.into_data()) })
}

fn sum_of_squares(gradient: &FlexTensor) -> f64 {
    let piece = |values: &[f32]| {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let ((lines, rest), mut sums) = (values.as_chunks::<64>(), [0.0f32; 64]);
                for line in lines {
                    for (sum, value) in sums.iter_mut().zip(line) {
                        *sum += value * value;
                    }
                }
                sums.into_iter().chain(rest.iter().map(|value| value * value)).map(f64::from).sum::<f64>()
            },
        )
    };
    let sums: Vec<f64> = gradient.storage::<f32>().par_chunks(PIECE).map(piece).collect();
    sums.iter().sum()
}

impl Clipped for Scaled {
    fn update(
        &mut self,
        index: usize,
        value: Tensor<1>,
        moments: Moments,
        factors: Factors,
    ) -> (Tensor<1>, Moments) {
        let [mut value, mut mean, mut square] = [value, moments.mean, moments.square]
            .map(|tensor| owned(tensor).expect("a parameter and its moments are on the gradient's device"));
        let gradient = self.gradients[index].take().expect("a parameter is updated once");
        let pieces = (
            value.storage_mut::<f32>().par_chunks_mut(PIECE),
            mean.storage_mut::<f32>().par_chunks_mut(PIECE),
            square.storage_mut::<f32>().par_chunks_mut(PIECE),
            gradient.storage::<f32>().par_chunks(PIECE),
        );
        pieces.into_par_iter().for_each(|(values, means, squares, gradients)| {
            Arch::new().dispatch(
                #[inline(always)]
                || update_piece(values, means, squares, gradients, self.scale, factors),
            );
        });
        let [value, mean, square] = [value, mean, square].map(Tensor::from_primitive::<Flex>);
        (value, Moments { steps: moments.steps, mean, square })
    }
}

#[inline(always)]
fn update_piece(
    values: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    gradients: &[f32],
    scale: f32,
    factors: Factors,
) {
    let flush = |x: f32| if x.abs() < NEGLIGIBLE { 0.0 } else { x };
    for (((value, mean), square), gradient) in values.iter_mut().zip(means).zip(squares).zip(gradients) {
        let gradient = gradient * scale;
        *mean = flush(*mean * MEAN_DECAY as f32 + gradient * (1.0 - MEAN_DECAY) as f32);
        *square = flush(*square * SQUARE_DECAY as f32 + gradient * gradient * (1.0 - SQUARE_DECAY) as f32);
        *value -= *mean * factors.step / (square.sqrt() * factors.root + EPSILON);
    }
}
