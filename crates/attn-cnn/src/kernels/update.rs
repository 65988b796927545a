//! What the three implementations of Adam's update share.

use burn::tensor::Tensor;

pub(crate) const MEAN_DECAY: f64 = 0.9;
pub(crate) const SQUARE_DECAY: f64 = 0.999;
pub(super) const EPSILON: f32 = 1e-8;
/// Added to the norm before dividing by it, as in PyTorch.
pub(super) const NORM_EPSILON: f64 = 1e-6;
/// Stands for no clipping on a device, because a shader may mishandle infinity.
pub(super) const LARGEST_NORM: f64 = 1e30;

/// What [`Adam`](crate::Adam) remembers of one parameter. Both tensors are flat and without autodiff.
#[derive(Debug, Clone)]
pub struct Moments {
    /// The updates that the parameter has had.
    pub steps: i32,
    /// The running mean of its gradient.
    pub mean: Tensor<1>,
    /// The running mean of its gradient's square.
    pub square: Tensor<1>,
}

/// How one parameter is updated.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    pub step: f32,
    pub root: f32,
    /// The length of its rows, if those whose gradient is all zeros are left alone.
    pub sparse_rows: Option<usize>,
}

pub(crate) struct Clipping {
    /// That of all the gradients, before they were scaled.
    pub norm: Tensor<1>,
    pub gradients: Box<dyn Clipped>,
}

/// One step's gradients and their scale, which stay where the norm was computed.
pub(crate) trait Clipped {
    /// Moves a parameter by gradient number `index`. Its values and moments have that gradient's precision.
    fn update(
        &self,
        index: usize,
        value: Tensor<1>,
        moments: Moments,
        factors: Factors,
    ) -> (Tensor<1>, Moments);
}
