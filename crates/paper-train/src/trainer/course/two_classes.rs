//! A [`Classifier`] with its data.

use burn::module::ParamId;
use burn::tensor::Tensor;
use serde_json::Value;

use super::contract::{Course, Part, finite, require_shape};
use crate::classifier::{Classifier, probability};
use crate::config::Selection;
use crate::error::Error;
use crate::history::Validation;
use crate::labelled::Labelled;
use crate::limit::BufferLimit;
use crate::metrics;
use crate::noise::Noise;

pub(in crate::trainer) struct TwoClasses<'a, M: Classifier> {
    pub train: Labelled<'a, M::Example>,
    pub validation: Labelled<'a, M::Example>,
}

impl<M: Classifier> Course for TwoClasses<'_, M> {
    type Model = M;
    type Content = (M::Batch, Vec<bool>);

    fn sizes(&self) -> [usize; 2] {
        [self.train.labels.len(), self.validation.labels.len()]
    }

    fn objective(&self) -> Result<Option<Value>, Error> {
        Ok(None)
    }

    fn check(&self, _: &M, select: Selection) -> Result<(), Error> {
        for (part, data) in [("training", self.train), ("validation", self.validation)] {
            data.check_lengths(part)?;
            if !data.labels.contains(&true) || !data.labels.contains(&false) {
                return Err(Error::Examples { part, cause: "must include both classes" });
            }
        }
        if !matches!(select, Selection::Accuracy | Selection::Auc) {
            return Err(select.unfit("a `Classifier`", "accuracy or auc"));
        }
        Ok(())
    }

    /// A `Classifier` may rely on never being scored before its first update.
    fn check_updated(&self, model: &M) -> Result<(), Error> {
        let model = model.valid();
        let noise = &mut Noise::none();
        let logits = model.logits(&model.batch(&[&self.validation.examples[0]], noise), noise);
        require_shape(&logits, [1, 2], "; a `Classifier` has two logits, and a `Predictor` any number")
    }

    fn tokens(&self, example: usize) -> usize {
        M::tokens(&self.train.examples[example])
    }

    fn lay_out(
        &self,
        model: &M,
        chosen: &[usize],
        limit: BufferLimit,
        noise: &mut Noise,
    ) -> Vec<Part<Self::Content>> {
        let examples = Vec::from_iter(chosen.iter().map(|&at| &self.train.examples[at]));
        let mut labels = chosen.iter().map(|&at| self.train.labels[at]);
        let lay_out = |part: &[_]| Part {
            content: (model.batch(part, noise), labels.by_ref().take(part.len()).collect()),
            share: part.len() as f64 / chosen.len() as f64,
        };
        limit.split(model, &examples).into_iter().map(lay_out).collect()
    }

    fn loss(&self, model: &M, (batch, labels): &Self::Content, noise: &mut Noise) -> Tensor<1> {
        model.loss(batch, labels, noise)
    }

    fn validate(
        &self,
        model: &M,
        _: Selection,
        limit: BufferLimit,
        validation: Validation,
    ) -> Result<Validation, Error> {
        let Labelled { examples, labels } = self.validation;
        let log_odds = model.log_odds_within(examples, limit);
        let probabilities =
            log_odds.iter().map(|&value| finite(validation.step, "validation score", value).map(probability));
        let probabilities = probabilities.collect::<Result<Vec<_>, _>>()?;
        Ok(Validation {
            accuracy: metrics::accuracy(&probabilities, labels)?,
            auc: metrics::auc(&log_odds, labels)?,
            ..validation
        })
    }

    fn parameter_name(model: &M, id: ParamId) -> Option<&str> {
        model.parameter_name(id)
    }
}
