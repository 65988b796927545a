//! A run's state as something that can be stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use attn_cnn::Moments;
use burn::module::Module;
use burn::tensor::{DType, TensorData};
use serde::{Deserialize, Serialize};

use super::course::{Course, finite};
use super::parameters::{Named, Parameter, weights_of, with_weights};
use super::run::Run;
use crate::{Error, History, ModelFile, ModelFileError, TrainConfig};

/// Where a [`Trainer`](crate::Trainer) puts its checkpoints.
pub trait CheckpointSink {
    /// Whether to make a checkpoint after update `step`. It is asked once after each update.
    fn is_due(&mut self, step: usize) -> bool;

    /// Takes one that was due, and at the end one that [`is_finished`](Checkpoint::is_finished). An error
    /// stops the run, as [`Error::Checkpoint`].
    fn save(&mut self, checkpoint: Checkpoint) -> Result<(), Box<dyn std::error::Error + Send + Sync>>;
}

/// A run after some update: the weights, Adam's moments, the order of the examples, the best model so far
/// and the history. A finished run needs only the last two. Every value in it is finite.
#[derive(Debug, Clone)]
pub struct Checkpoint {
    header: Header,
    best: Named,
    weights: Named,
    average: Named,
    means: Named,
    squares: Named,
    order: Vec<u32>,
}

/// What a checkpoint must share with the run that resumes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Setup {
    pub config: TrainConfig,
    pub seed: u64,
    pub training_examples: usize,
    pub validation_examples: usize,
    /// A [`Classifier`](crate::Classifier) has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Header {
    setup: Setup,
    step: usize,
    finished: bool,
    history: History,
    update_seconds: f64,
    losses: Vec<f64>,
    /// How often each parameter has been updated.
    adam_steps: BTreeMap<String, i32>,
}

impl Checkpoint {
    /// The updates made.
    pub fn step(&self) -> usize {
        self.header.step
    }

    /// Whether the run has ended, so that resuming it only gives its best model back.
    pub fn is_finished(&self) -> bool {
        self.header.finished
    }

    /// Puts it in the field `name` and the tensors `{name}.*`. Write the file at
    /// [`Precision::F32`](crate::Precision::F32), or the run will not go on exactly.
    pub fn store(self, name: &str, file: &mut ModelFile) -> Result<(), ModelFileError> {
        let groups = [
            ("best", self.best),
            ("average", self.average),
            ("weights", self.weights),
            ("mean", self.means),
            ("square", self.squares),
        ];
        groups.into_iter().for_each(|(group, tensors)| file.put_tensors(&format!("{name}.{group}"), tensors));
        let shape = [self.order.len()];
        let order = (shape != [0]).then(|| ("order".to_owned(), TensorData::new(self.order, shape)));
        file.put_tensors(name, order);
        file.put(name, &self.header)
    }

    /// Takes out what [`store`](Self::store) put in.
    pub fn load(name: &str, file: &mut ModelFile) -> Result<Self, ModelFileError> {
        let [best, average, weights, means, squares] = ["best", "average", "weights", "mean", "square"]
            .map(|group| file.take_tensors(&format!("{name}.{group}")));
        let order = file.take_tensors(name).remove("order").map_or(Ok(Vec::new()), TensorData::try_into_vec);
        let order =
            order.map_err(|_| ModelFileError::damaged(format!("`{name}.order` is not of whole numbers")))?;
        Ok(Self { header: file.take(name)?, best, weights, average, means, squares, order })
    }

    pub(super) fn of<C: Course>(run: &Run<C>, setup: &Setup, finished: bool) -> Result<Self, Error> {
        let header = Header {
            setup: setup.clone(),
            step: run.step,
            finished,
            history: run.history.clone(),
            update_seconds: run.history.update_time.as_secs_f64(),
            losses: run.losses.clone(),
            adam_steps: BTreeMap::new(),
        };
        let [weights, average, means, squares] = Default::default();
        let best = run.best.as_ref().map(weights_of::<C>).unwrap_or_default();
        require_finite(run.history.best_step, "largest weight", &best)?;
        let mut this = Self { header, best, weights, average, means, squares, order: Vec::new() };
        if finished {
            return Ok(this);
        }
        for parameter in Parameter::all_of::<C>(&run.model) {
            this.weights.extend([parameter.to_host(&parameter.values)]);
            if let Some(Moments { steps, mean, square }) = run.adam.moments(parameter.id) {
                this.means.extend([parameter.to_host(mean)]);
                this.squares.extend([parameter.to_host(square)]);
                this.header.adam_steps.insert(parameter.name, *steps);
            }
        }
        this.average = run.average.as_ref().map(weights_of::<C>).unwrap_or_default();
        require_finite(run.step, "largest weight", &this.weights)?;
        require_finite(run.step, "largest squared gradient", &this.squares)?;
        Ok(Self { order: run.order.iter().map(|&at| at as u32).collect(), ..this })
    }

    /// Puts a new run where this checkpoint's stood, or says why that cannot be.
    pub(super) fn restore<C: Course>(mut self, mut run: Run<C>, setup: &Setup) -> Result<Run<C>, String> {
        self.check(setup)?;
        if !self.header.history.validations.is_empty() {
            run.best = Some(with_weights::<C>(&run.model, self.best)?);
        }
        if !self.header.finished {
            if setup.config.averaging > 0.0 && run.best.is_some() {
                run.average = Some(with_weights::<C>(&run.model, self.average)?);
            }
            run.model = with_weights::<C>(&run.model, self.weights)?.train();
            for parameter in Parameter::all_of::<C>(&run.model) {
                let Some(&steps) = self.header.adam_steps.get(&parameter.name) else { continue };
                // Half precision would round the squares to zero.
                let dtype = if parameter.values.dtype() == DType::F64 { DType::F64 } else { DType::F32 };
                let mean = parameter.take_from(&mut self.means, dtype)?;
                let square = parameter.take_from(&mut self.squares, dtype)?;
                run.adam.set_moments(parameter.id, Moments { steps, mean, square });
            }
            if let Some(name) = self.means.keys().chain(self.squares.keys()).next() {
                return Err(format!("its moments of `{name}` belong to no parameter that was updated"));
            }
            run.order = Arc::new(self.order.into_iter().map(|at| at as usize).collect());
        }
        let Header { step, mut history, update_seconds, losses, .. } = self.header;
        history.update_time = Duration::try_from_secs_f64(update_seconds).unwrap_or_default();
        Ok(Run { step, history, losses, ..run })
    }

    fn check(&self, setup: &Setup) -> Result<(), String> {
        let Header { step, finished, history, adam_steps, .. } = &self.header;
        if let Some(difference) = crate::differences(&self.header.setup, setup) {
            return Err(difference);
        }
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        let fault = if *finished && history.validations.is_empty() {
            "it is finished, but has no best model"
        } else if !finished && *step >= setup.steps() {
            "its step lies beyond the end of the run"
        } else if !finished && !sorted.into_iter().map(|at| at as usize).eq(0..setup.training_examples) {
            "its order does not hold each example once"
        } else if adam_steps.values().any(|&steps| steps < 1 || steps as usize > *step) {
            "a parameter's count of updates is out of range"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }
}

impl Setup {
    /// The updates planned.
    pub fn steps(&self) -> usize {
        self.training_examples.div_ceil(self.config.batch_size).saturating_mul(self.config.epochs)
    }
}

/// An update can overflow although its loss and gradients were finite.
fn require_finite(step: usize, quantity: &'static str, tensors: &Named) -> Result<(), Error> {
    let mut values = tensors.values().flat_map(|data| data.as_slice::<f32>().unwrap_or_default());
    values.try_for_each(|&value| finite(step, quantity, value.into()).map(drop))
}
