//! A [`Predictor`] with its objective and data.

use burn::module::ParamId;
use burn::tensor::Tensor;
use serde_json::Value;

use super::contract::{Course, Part, finite, require_shape};
use crate::config::Selection;
use crate::error::Error;
use crate::history::Validation;
use crate::labelled::Labelled;
use crate::limit::BufferLimit;
use crate::noise::Noise;
use crate::objectives::Objective;
use crate::predictor::{Predictor, output_rows_within};

pub(in crate::trainer) struct AnyTarget<'a, M: Predictor, O: Objective> {
    pub objective: &'a O,
    pub train: Labelled<'a, M::Example, O::Target>,
    pub validation: Labelled<'a, M::Example, O::Target>,
}

impl<M: Predictor, O: Objective> AnyTarget<'_, M, O> {
    fn weight_of(&self, targets: &[&O::Target]) -> f64 {
        targets.iter().map(|target| self.objective.weight(target)).sum()
    }
}

impl<'a, M: Predictor, O: Objective> Course for AnyTarget<'a, M, O> {
    type Model = M;
    type Content = (M::Batch, Vec<&'a O::Target>);

    fn sizes(&self) -> [usize; 2] {
        [self.train.labels.len(), self.validation.labels.len()]
    }

    fn objective(&self) -> Result<Option<Value>, Error> {
        let stored = serde_json::to_value(self.objective);
        stored
            .map(Some)
            .map_err(|cause| Error::Setting { name: "objective", cause: format!("fails: {cause}") })
    }

    fn check(&self, model: &M, select: Selection) -> Result<(), Error> {
        for (part, data) in [("training", self.train), ("validation", self.validation)] {
            data.check_lengths(part)?;
            if data.labels.is_empty() {
                return Err(Error::Examples { part, cause: "are none" });
            }
            self.objective.check(part, data.labels)?;
        }
        let Labelled { examples, labels } = self.validation;
        let model = model.valid();
        let noise = &mut Noise::none();
        let outputs = model.outputs(&model.batch(&[&examples[0]], noise), noise);
        require_shape(&outputs, self.objective.shape(&labels[0]), "")?;

        // Scoring any outputs shows whether the measure suits the objective.
        let shapes = labels.iter().map(|target| self.objective.shape(target));
        let widths = shapes.flat_map(|[rows, columns]| std::iter::repeat_n(columns, rows));
        let rows = Vec::from_iter(widths.enumerate().map(|(row, columns)| vec![row as f64; columns]));
        self.objective.score(select, &rows, labels).map(drop)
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
        let targets = Vec::from_iter(chosen.iter().map(|&at| &self.train.labels[at]));
        let whole_weight = self.weight_of(&targets);
        let mut targets = targets.into_iter();
        let lay_out = |part: &[_]| {
            let targets = Vec::from_iter(targets.by_ref().take(part.len()));
            let share = self.weight_of(&targets) / whole_weight;
            Part { content: (model.batch(part, noise), targets), share }
        };
        limit.split_by(&examples, &|part| model.largest_tensor(part)).into_iter().map(lay_out).collect()
    }

    fn loss(&self, model: &M, (batch, targets): &Self::Content, noise: &mut Noise) -> Tensor<1> {
        model.loss(batch, self.objective, targets, noise)
    }

    fn validate(
        &self,
        model: &M,
        select: Selection,
        limit: BufferLimit,
        validation: Validation,
    ) -> Result<Validation, Error> {
        let outputs = output_rows_within(model, self.validation.examples, limit);
        for &value in outputs.iter().flatten() {
            finite(validation.step, "validation score", value)?;
        }
        let score = self.objective.score(select, &outputs, self.validation.labels)?;
        Ok(Validation { score: Some(score), ..validation })
    }

    fn parameter_name(model: &M, id: ParamId) -> Option<&str> {
        model.parameter_name(id)
    }
}
