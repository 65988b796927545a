//! What the loop asks of a model and its data.

use burn::module::{Module, ParamId};
use burn::tensor::Tensor;
use serde_json::Value;

use crate::config::Selection;
use crate::error::Error;
use crate::history::Validation;
use crate::limit::BufferLimit;
use crate::noise::Noise;

/// As much of a batch as the device holds.
pub(in crate::trainer) struct Part<B> {
    pub content: B,
    /// Its weight in the batch's loss.
    pub share: f64,
}

pub(in crate::trainer) trait Course: Sync {
    type Model: Module;
    /// Examples laid out, with their targets.
    type Content: Send;

    /// The numbers of training and of validation examples.
    fn sizes(&self) -> [usize; 2];

    /// What a checkpoint must know of the objective.
    fn objective(&self) -> Result<Option<Value>, Error>;

    /// Finds, before any training, a fault in the data, in the measure or in the model's outputs.
    fn check(&self, model: &Self::Model, select: Selection) -> Result<(), Error>;

    /// Finds a fault that [`check`](Self::check) had to leave until the model had been updated once.
    fn check_updated(&self, _model: &Self::Model) -> Result<(), Error> {
        Ok(())
    }

    fn tokens(&self, example: usize) -> usize;

    fn lay_out(
        &self,
        model: &Self::Model,
        chosen: &[usize],
        limit: BufferLimit,
        noise: &mut Noise,
    ) -> Vec<Part<Self::Content>>;

    fn loss(&self, model: &Self::Model, content: &Self::Content, noise: &mut Noise) -> Tensor<1>;

    /// Fills in the measures of `validation`.
    fn validate(
        &self,
        model: &Self::Model,
        select: Selection,
        limit: BufferLimit,
        validation: Validation,
    ) -> Result<Validation, Error>;

    fn parameter_name(model: &Self::Model, id: ParamId) -> Option<&str>;
}

pub(in crate::trainer) fn finite(step: usize, quantity: &'static str, value: f64) -> Result<f64, Error> {
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite { step, quantity, value }) }
}

pub(super) fn require_shape(outputs: &Tensor<2>, needed: [usize; 2], advice: &str) -> Result<(), Error> {
    let found = outputs.dims();
    if found != needed {
        let cause =
            format!("gives an example outputs of shape {found:?}, where {needed:?} is needed{advice}");
        return Err(Error::Model { cause });
    }
    Ok(())
}
