//! A run from its first update to its last.

use std::time::Instant;

use burn::module::Module;

use super::checkpoint::{Checkpoint, CheckpointSink, Setup};
use super::course::{AnyTarget, Course, TwoClasses};
use super::feed::{Feed, Updates};
use super::parameters::require_distinct_names;
use super::run::Run;
use crate::device::is_cpu;
use crate::{BufferLimit, Classifier, Error, History, Labelled, Objective, Predictor, Progress, TrainConfig};

/// Long enough that waiting for a GPU costs little, and short enough that progress stays lively.
const GPU_LOOKAHEAD: usize = 15;

/// One run of Adam with clipping by the global norm, which validates every few updates and keeps the best model.
///
/// On the CPU the same seed gives the same model, with any number of threads, and whether or not the run
/// was resumed. Adam and the loss use the fused kernels where the device has them, whatever the model's
/// layers use. The [crate's page](crate) has an example.
#[must_use = "nothing is trained until `fit` is called"]
pub struct Trainer<'a> {
    config: TrainConfig,
    seed: u64,
    lookahead: Option<usize>,
    limit: Option<BufferLimit>,
    report: Box<dyn FnMut(Progress) + 'a>,
    sink: Option<&'a mut dyn CheckpointSink>,
    resumed: Option<Checkpoint>,
}

impl<'a> Trainer<'a> {
    /// A run with seed 0, which reports and stores nothing.
    pub fn new(config: &TrainConfig) -> Self {
        let (config, report) = (config.clone(), Box::new(drop));
        Self { config, seed: 0, lookahead: None, limit: None, report, sink: None, resumed: None }
    }

    /// The seed decides the order of the examples and the [`Noise`](crate::Noise).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Calls `report` for each update, in order. With a lookahead the calls come in bursts.
    pub fn with_progress(self, report: impl FnMut(Progress) + 'a) -> Self {
        Self { report: Box::new(report), ..self }
    }

    /// How many updates may follow one whose loss has not been read back. Above 0, batches are also laid out
    /// ahead on another thread. It changes no result; the default is 0 on the CPU and 15 elsewhere.
    pub fn with_lookahead(self, updates: usize) -> Self {
        Self { lookahead: Some(updates), ..self }
    }

    /// Splits batches by this limit, and not by the device's. The gradients are the same but for rounding.
    pub fn with_buffer_limit(self, limit: BufferLimit) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Hands checkpoints to `sink`.
    pub fn with_checkpoints(self, sink: &'a mut dyn CheckpointSink) -> Self {
        Self { sink: Some(sink), ..self }
    }

    /// Goes on from a checkpoint, if there is one. [`fit`](Self::fit) refuses one of another seed, other
    /// settings, another model or another number of examples. It cannot tell whether the examples are the same.
    pub fn resuming(self, checkpoint: impl Into<Option<Checkpoint>>) -> Self {
        Self { resumed: checkpoint.into(), ..self }
    }

    /// Trains a model of two classes, and returns it as it was at its best validation, without autodiff.
    ///
    /// # Errors
    /// If a setting is out of range, either part lacks a class, the model has not two logits, a value stops
    /// being finite, or a checkpoint cannot be resumed or saved.
    pub fn fit<M: Classifier>(
        self,
        model: M,
        train: Labelled<M::Example>,
        validation: Labelled<M::Example>,
    ) -> Result<(M, History), Error> {
        self.follow(&TwoClasses::<M> { train, validation }, model)
    }

    /// Trains a model for any of the [`objectives`](crate::objectives), and returns it as it was at its best
    /// validation, without autodiff.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a target, the model's outputs or the setting `select` does not suit
    /// the objective.
    pub fn fit_to<M: Predictor, O: Objective>(
        self,
        model: M,
        objective: &O,
        train: Labelled<M::Example, O::Target>,
        validation: Labelled<M::Example, O::Target>,
    ) -> Result<(M, History), Error> {
        self.follow(&AnyTarget::<M, O> { objective, train, validation }, model)
    }

    fn follow<C: Course>(mut self, course: &C, model: C::Model) -> Result<(C::Model, History), Error> {
        self.config.check()?;
        course.check(&model, self.config.select)?;
        require_distinct_names::<C>(&model)?;
        let [training_examples, validation_examples] = course.sizes();
        let setup = Setup {
            config: self.config.clone(),
            seed: self.seed,
            training_examples,
            validation_examples,
            objective: course.objective()?,
        };
        let mut limit = self.limit.unwrap_or_else(|| BufferLimit::of_model(&model));
        if self.config.pass_memory_mb > 0 {
            limit = limit.at_most(BufferLimit::for_pass(self.config.pass_memory_mb.saturating_mul(1 << 20)));
        }
        let on_cpu = model.devices().iter().all(is_cpu);
        let lookahead = self.lookahead.unwrap_or(if on_cpu { 0 } else { GPU_LOOKAHEAD });

        let finished = self.resumed.as_ref().is_some_and(Checkpoint::is_finished);
        let mut run = Run::<C>::new(model, training_examples, &self.config);
        if let Some(checkpoint) = self.resumed.take() {
            run = checkpoint.restore(run, &setup).map_err(Error::Resume)?;
        }
        if !finished {
            let batch_size = self.config.batch_size;
            let order = run.order.clone();
            let feed = Feed { course, batch_size, seed: self.seed, limit, step: run.step, order };
            run = std::thread::scope(|scope| {
                let updates =
                    if lookahead > 0 { feed.ahead(scope, run.model.valid()) } else { feed.on_demand() };
                self.finish(run, updates, course, &setup, limit, lookahead)
            })?;
        }
        // Made even with nowhere to put it, since that checks the weights.
        self.save(Checkpoint::of(&run, &setup, true)?)?;
        Ok((run.best.unwrap_or(run.model), run.history))
    }

    fn finish<C: Course>(
        &mut self,
        mut run: Run<C>,
        mut updates: Updates<C>,
        course: &C,
        setup: &Setup,
        limit: BufferLimit,
        lookahead: usize,
    ) -> Result<Run<C>, Error> {
        let config = &setup.config;
        let steps = setup.steps();
        let interval = config.updates_between_validations(setup.training_examples);
        let mut started = Instant::now();
        loop {
            let update = updates(&run.model);
            run = run.update(course, update);
            if run.step == 1 {
                course.check_updated(&run.model)?;
            }
            let validates = run.step.is_multiple_of(interval) || run.step == steps;
            let saves = self.sink.as_mut().is_some_and(|sink| sink.is_due(run.step));
            if !validates && !saves && run.unread.len() <= lookahead {
                continue;
            }
            let losses = run.read()?;
            run.history.update_time = run.history.update_time.saturating_add(started.elapsed());
            let result = validates.then(|| run.validate(course, config, limit)).transpose()?;
            for (step, loss) in losses {
                (self.report)(Progress {
                    step,
                    steps,
                    loss,
                    validation: result.filter(|_| step == run.step),
                });
            }
            if run.step == steps || (1..=run.history.validations_since_best()).contains(&config.patience) {
                return Ok(run);
            }
            if saves {
                self.save(Checkpoint::of(&run, setup, false)?)?;
            }
            started = Instant::now();
        }
    }

    fn save(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        self.sink.as_mut().map_or(Ok(()), |sink| sink.save(checkpoint).map_err(Error::Checkpoint))
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer")
            .field("config", &self.config)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
