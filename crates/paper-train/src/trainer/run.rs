//! A run's state, and what changes it.

use std::sync::Arc;

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::{Gradients, Tensor, Transaction};

use super::course::{Course, finite};
use super::feed::Update;
use super::parameters::blend;
use crate::{Adam, BufferLimit, Error, History, TrainConfig, Validation};

/// Everything that the rest of a run depends on, besides its examples and settings.
pub(super) struct Run<C: Course> {
    pub model: C::Model,
    pub adam: Adam,
    /// The updates made.
    pub step: usize,
    pub order: Arc<Vec<usize>>,
    pub best: Option<C::Model>,
    /// The running mean of the weights, from the first validation on, if the settings ask for one.
    pub average: Option<C::Model>,
    pub history: History,
    /// The losses since the last validation.
    pub losses: Vec<f64>,
    /// The loss and the gradients' norm of the latest updates, still on the device.
    pub unread: Vec<[Tensor<1>; 2]>,
}

impl<C: Course> Run<C> {
    pub fn new(model: C::Model, examples: usize, config: &TrainConfig) -> Self {
        Self {
            model: model.train(),
            adam: Adam::new(config.learning_rate, config.clip_norm)
                .with_sparse_embeddings(config.sparse_embeddings),
            step: 0,
            order: Arc::new((0..examples).collect()),
            best: None,
            average: None,
            history: History::default(),
            losses: Vec::new(),
            unread: Vec::new(),
        }
    }

    /// Queues one update on the device, and reads nothing back.
    pub fn update(mut self, course: &C, Update { parts, mut noise, tokens, order }: Update<C>) -> Self {
        let is_whole = parts.len() == 1;
        let passes = parts.into_iter().map(|part| {
            noise.begin_part();
            let mean = course.loss(&self.model, &part.content, &mut noise);
            let loss = if is_whole { mean } else { mean * part.share };
            (loss.backward(), loss.inner())
        });
        let whole = passes.reduce(|(mut total, loss), (part, more)| {
            self.model.visit(&mut Add { total: &mut total, part });
            (total, loss + more)
        });
        let (gradients, loss) = whole.expect("a batch has at least one part");
        let norm;
        (self.model, norm) = self.adam.step(self.model, gradients);
        self.unread.push([loss, norm]);
        self.history.tokens = self.history.tokens.saturating_add(tokens);
        Self { step: self.step + 1, order, ..self }
    }

    /// Waits for the device, and gives each unread update's step and loss. It fails at the first that diverged.
    pub fn read(&mut self) -> Result<Vec<(usize, f64)>, Error> {
        let first = self.step + 1 - self.unread.len();
        let values =
            self.unread.drain(..).flatten().fold(Transaction::default(), Transaction::register).execute();
        let values: Vec<f64> = values.iter().flat_map(|data| data.iter::<f64>()).collect();
        let check = |(step, &[loss, norm]): (usize, &[f64; 2])| {
            self.losses.push(finite(step, "loss", loss)?);
            finite(step, "gradient's norm", norm).map(|_| (step, loss))
        };
        (first..).zip(values.as_chunks().0).map(check).collect()
    }

    /// Scores the model, and keeps it if it is the best so far.
    pub fn validate(
        &mut self,
        course: &C,
        config: &TrainConfig,
        limit: BufferLimit,
    ) -> Result<Validation, Error> {
        let losses = std::mem::take(&mut self.losses);
        let train_loss = losses.iter().sum::<f64>() / losses.len() as f64;
        let unmeasured = Validation::unmeasured(self.step, train_loss);
        if config.averaging > 0.0 {
            let earlier = self.average.as_ref();
            let average = earlier.map(|earlier| blend::<C>(earlier, &self.model, config.averaging));
            self.average = Some(average.unwrap_or_else(|| self.model.valid()));
        }
        let candidate = self.average.as_ref().unwrap_or(&self.model);
        let validation = course.validate(candidate, config.select, limit, unmeasured)?;
        if self.history.add(validation, config.select) {
            self.best = Some(candidate.valid());
        }
        Ok(validation)
    }
}

/// Adds one part's gradients to those of the parts before it.
struct Add<'a> {
    total: &'a mut Gradients,
    part: Gradients,
}

impl ModuleVisitor for Add<'_> {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let value = param.val();
        if let Some(more) = value.grad_remove(&mut self.part) {
            let sum = value.grad_remove(self.total).into_iter().fold(more, |more, total| total + more);
            value.grad_replace(self.total, sum);
        }
    }
}
