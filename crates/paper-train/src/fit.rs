//! The training loop.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{Adam, Classifier, Error, Noise, Selection, TrainConfig, metrics, probability};

/// Examples with their labels.
#[derive(Debug)]
pub struct Labelled<'a, E> {
    examples: &'a [E],
    labels: &'a [bool],
}

impl<'a, E> Labelled<'a, E> {
    /// Pairs each example with its label.
    pub fn new(examples: &'a [E], labels: &'a [bool]) -> Self {
        Self { examples, labels }
    }

    fn check(&self, part: &'static str) -> Result<(), Error> {
        let cause = if self.examples.len() != self.labels.len() {
            "are not as many as their labels"
        } else if !self.labels.contains(&true) || !self.labels.contains(&false) {
            "must include both classes"
        } else {
            return Ok(());
        };
        Err(Error::Examples { part, cause })
    }
}

/// The model's scores on the validation examples after some update.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// The update, counted from 1.
    pub step: usize,
    /// The mean training loss since the validation before.
    pub train_loss: f64,
    /// The share of right answers.
    pub accuracy: f64,
    /// The area under the ROC curve.
    pub auc: f64,
}

/// Where a run stands after an update.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The update, counted from 1.
    pub step: usize,
    /// The updates planned.
    pub steps: usize,
    /// This update's loss.
    pub loss: f64,
    /// The validation that followed it, if one did.
    pub validation: Option<Validation>,
}

/// What happened in a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct History {
    /// The update whose model was kept.
    pub best_step: usize,
    /// Every validation, in order.
    pub validations: Vec<Validation>,
    /// The tokens in all updates together.
    pub tokens: usize,
    /// The time spent in updates, batching included. It is not stored, so that a seed repeats a file.
    #[serde(skip)]
    pub update_time: Duration,
}

/// Trains `model`, and returns it as it was at its best validation, without autodiff.
///
/// On the CPU the same seed gives the same model, with any number of threads.
pub fn fit<M: Classifier>(
    model: M,
    train: Labelled<M::Example>,
    validation: Labelled<M::Example>,
    config: &TrainConfig,
    seed: u64,
    mut report: impl FnMut(Progress),
) -> Result<(M, History), Error> {
    config.check()?;
    train.check("training")?;
    validation.check("validation")?;
    let per_epoch = train.examples.len().div_ceil(config.batch_size);
    let steps = per_epoch.saturating_mul(config.epochs);

    let (mut model, mut adam) = (model.train(), Adam::new(config.learning_rate, config.clip_norm));
    let mut order: Vec<usize> = (0..train.examples.len()).collect();
    let (mut history, mut best, mut losses) = (History::default(), None::<(f64, M)>, Vec::new());
    for step in 1..=steps {
        let (started, mut noise) = (Instant::now(), Noise::new(seed, step as u64));
        let place = (step - 1) % per_epoch * config.batch_size;
        if place == 0 {
            noise.shuffle(&mut order);
        }
        let chosen = order[place..].iter().take(config.batch_size);
        let (batch, labels): (Vec<_>, Vec<_>) =
            chosen.map(|&at| (&train.examples[at], train.labels[at])).unzip();
        let loss = model.loss(&batch, &labels, &mut noise);
        let gradients = loss.backward();
        let loss = finite(step, "loss", loss.into_scalar())?;
        let norm;
        (model, norm) = adam.step(model, gradients);
        finite(step, "gradient's norm", norm)?;
        history.tokens += batch.into_iter().map(M::tokens).sum::<usize>();
        history.update_time += started.elapsed();
        losses.push(loss);

        let mut progress = Progress { step, steps, loss, validation: None };
        if step % config.validate_every == 0 || step == steps {
            let result = validate(&model, &validation, step, &std::mem::take(&mut losses))?;
            let score = match config.select {
                Selection::Accuracy => result.accuracy,
                Selection::Auc => result.auc,
            };
            if best.as_ref().is_none_or(|(best, _)| score > *best) {
                (best, history.best_step) = (Some((score, model.valid())), step);
            }
            history.validations.push(result);
            progress.validation = Some(result);
        }
        report(progress);
        let since_best = history.validations.iter().rev().take_while(|v| v.step > history.best_step).count();
        if config.patience > 0 && since_best >= config.patience {
            break;
        }
    }
    Ok((best.map_or(model, |(_, best)| best), history))
}

fn validate<M: Classifier>(
    model: &M,
    data: &Labelled<M::Example>,
    step: usize,
    losses: &[f64],
) -> Result<Validation, Error> {
    let log_odds = model.log_odds(data.examples);
    let probabilities =
        log_odds.iter().map(|&value| finite(step, "validation score", value).map(probability));
    let probabilities = probabilities.collect::<Result<Vec<_>, _>>()?;
    Ok(Validation {
        step,
        train_loss: losses.iter().sum::<f64>() / losses.len() as f64,
        accuracy: metrics::accuracy(&probabilities, data.labels)?,
        auc: metrics::auc(&log_odds, data.labels)?,
    })
}

fn finite(step: usize, quantity: &'static str, value: f64) -> Result<f64, Error> {
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite { step, quantity, value }) }
}
