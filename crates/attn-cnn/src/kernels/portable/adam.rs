//! Clipping and Adam's update.

use burn::tensor::Tensor;

use crate::kernels::precision::in_precision;
use crate::kernels::update::{
    Clipped, Clipping, EPSILON, Factors, LARGEST_NORM, MEAN_DECAY, Moments, NORM_EPSILON, SQUARE_DECAY,
};

/// Scales one or more gradients together, so that their norm is at most `largest`.
pub(crate) fn clip(gradients: Vec<Tensor<1>>, largest: f64) -> Clipping {
    let dtype = gradients[0].dtype();
    let squares = gradients.iter().map(|gradient| in_precision(gradient.clone().square().sum(), dtype));
    let norm = squares.reduce(|sum, more| sum + more).expect("there is a gradient").sqrt();
    let scale = ((norm.clone() + NORM_EPSILON).recip() * largest.min(LARGEST_NORM)).clamp_max(1.0);
    Clipping { norm, gradients: Box::new(Scaled { gradients, scale }) }
}

struct Scaled {
    gradients: Vec<Tensor<1>>,
    scale: Tensor<1>,
}

impl Clipped for Scaled {
    fn update(
        &self,
        index: usize,
        value: Tensor<1>,
        moments: Moments,
        factors: Factors,
    ) -> (Tensor<1>, Moments) {
        let gradient = self.gradients[index].clone() * in_precision(self.scale.clone(), value.dtype());
        let mean = moments.mean.clone() * MEAN_DECAY + gradient.clone() * (1.0 - MEAN_DECAY);
        let square = moments.square.clone() * SQUARE_DECAY + gradient.square() * (1.0 - SQUARE_DECAY);
        let change = mean.clone() * factors.step / (square.clone().sqrt() * factors.root + EPSILON);
        let moved = value.clone() - change;
        let Some(features) = factors.sparse_rows else {
            return (moved, Moments { steps: moments.steps, mean, square });
        };
        let [count] = value.dims();
        let rows = self.gradients[index].clone().reshape([count / features, features]);
        let is_unseen = rows.abs().max_dim(1).repeat_dim(1, features).reshape([count]).equal_elem(0.0);
        let mean = mean.mask_where(is_unseen.clone(), moments.mean);
        let square = square.mask_where(is_unseen.clone(), moments.square);
        (moved.mask_where(is_unseen, value), Moments { steps: moments.steps, mean, square })
    }
}
