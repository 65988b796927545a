//! What all objectives share.

use burn::tensor::{DType, Shape, Tensor, TensorData};
use serde::Serialize;

use crate::config::Selection;
use crate::error::Error;

/// A kind of target, with its loss and its measures. A checkpoint stores it, and resumes only the same one.
pub trait Objective: Serialize + Sync {
    /// The right answer for one example.
    type Target: Sync;

    /// The `[rows, columns]` of a model's output for an example with this target.
    fn shape(&self, target: &Self::Target) -> [usize; 2];

    /// How much an example counts in the mean that [`loss`](Self::loss) takes. It must be positive.
    fn weight(&self, _target: &Self::Target) -> f64 {
        1.0
    }

    /// Names the first target that cannot be used, or why nothing can be learned from them all. `part` is
    /// "training" or "validation".
    fn check(&self, part: &'static str, targets: &[Self::Target]) -> Result<(), Error>;

    /// The weighted mean of the examples' losses.
    ///
    /// # Shapes
    /// - `outputs`: each example's rows in turn, as [`shape`](Self::shape) gives them
    /// - output: `[1]`
    ///
    /// # Panics
    /// If the outputs have another shape, or [`check`](Self::check) would refuse a target.
    fn loss(&self, outputs: Tensor<2>, targets: &[&Self::Target]) -> Tensor<1>;

    /// The measure `select` of these rows of output, signed so that more is better.
    fn score(&self, select: Selection, outputs: &[Vec<f64>], targets: &[Self::Target]) -> Result<f64, Error>;
}

/// The outputs in `f32`, since a sum of losses overflows half precision.
#[track_caller]
pub(super) fn widened(outputs: Tensor<2>, shape: [usize; 2]) -> Tensor<2> {
    assert_eq!(outputs.dims(), shape, "loss: the outputs' shape does not fit the targets");
    if outputs.dtype() == DType::F32 { outputs } else { outputs.cast(DType::F32) }
}

/// `values` in the shape of `outputs`, and on its device.
pub(super) fn beside(outputs: &Tensor<2>, values: Vec<f32>) -> Tensor<2> {
    let shape: Shape = outputs.shape();
    Tensor::from_data(TensorData::new(values, shape), (&outputs.device(), DType::F32))
}

/// Names the first target in which `fault` finds one.
pub(super) fn check_each<T>(
    part: &'static str,
    targets: &[T],
    fault: impl Fn(&T) -> Option<String>,
) -> Result<(), Error> {
    match (1..).zip(targets).find_map(|(position, target)| Some((position, fault(target)?))) {
        Some((position, cause)) => Err(Error::Target { part, position, cause }),
        None => Ok(()),
    }
}

pub(super) fn require_variety<T: PartialEq>(
    part: &'static str,
    targets: &[T],
    cause: &'static str,
) -> Result<(), Error> {
    if targets.iter().all(|target| *target == targets[0]) {
        return Err(Error::Examples { part, cause });
    }
    Ok(())
}

pub(super) fn check_weights(weights: &[f64], count: usize) -> Result<(), Error> {
    let cause = if weights.len() != count {
        format!("must be {count} numbers, but are {}", weights.len())
    } else if let Some(weight) = weights.iter().find(|&&weight| !(weight > 0.0 && weight.is_finite())) {
        format!("must be positive numbers, but one is {weight}")
    } else {
        return Ok(());
    };
    Err(Error::Setting { name: "weights", cause })
}
