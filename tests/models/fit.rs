//! The training loop's decisions, on a model whose every score is known beforehand.

use std::sync::{Arc, Mutex};

use burn::module::{Module, Param};
use burn::tensor::{Tensor, TensorData};
use paper_train::{Classifier, Error, History, Labelled, Noise, Progress, TrainConfig, Trainer};
use serde_json::{Value, json};

use crate::support::{Backend, assert_close, settings, values};

const LABELS: [bool; 4] = [true, true, true, false];
/// The examples' log-odds after each update.
const SCORES: [[f32; 4]; 6] = [
    [-1.0, -1.0, -1.0, 1.0],
    [1.0, 1.0, 1.0, 2.0],
    [-1.0, -1.0, -1.0, -2.0],
    [1.0, 1.0, -3.0, -2.0],
    [1.0, -1.0, -1.0, 0.5],
    [2.0, -3.0, -3.0, -2.0],
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    Loss,
    Gradient,
    Score,
}

/// Its loss has a constant slope, so Adam at a learning rate of 1 makes its one parameter count the updates.
#[derive(Module, Debug)]
struct Counter {
    count: Param<Tensor<1>>,
    /// What goes wrong in the third update.
    #[module(skip)]
    fault: Option<Fault>,
    #[module(skip)]
    batches: Arc<Mutex<Vec<Vec<usize>>>>,
}

impl Counter {
    fn new(backend: Backend, fault: Option<Fault>) -> Self {
        let count = Param::from_tensor(Tensor::zeros([1], &backend.device()));
        Self { count, fault, batches: Arc::default() }
    }

    fn updates(&self) -> usize {
        values(self.count.val())[0].round() as usize
    }

    fn fit(self, changes: Value, seed: u64) -> Result<(Self, History, Vec<Progress>), Error> {
        self.fit_ahead(changes, seed, 0)
    }

    fn fit_ahead(
        self,
        changes: Value,
        seed: u64,
        lookahead: usize,
    ) -> Result<(Self, History, Vec<Progress>), Error> {
        let base = json!({"learning_rate": 1.0, "epochs": 3, "batch_size": 3, "validate_every": 1});
        let (data, mut reports) = (Labelled::new(&[0, 1, 2, 3], &LABELS), Vec::new());
        let trainer = Trainer::new(&settings(base, changes)).with_seed(seed).with_lookahead(lookahead);
        let (model, history) = trainer.with_progress(|p| reports.push(p)).fit(self, data, data)?;
        Ok((model, history, reports))
    }
}

impl Classifier for Counter {
    type Example = usize;
    type Batch = Vec<usize>;

    fn batch(&self, examples: &[&usize], _: &mut Noise) -> Vec<usize> {
        examples.iter().map(|&&example| example).collect()
    }

    fn logits(&self, batch: &Vec<usize>, _: &mut Noise) -> Tensor<2> {
        let broken = self.fault == Some(Fault::Score) && self.updates() == 3;
        let scores = if broken { [f32::NAN; 4] } else { SCORES[self.updates() - 1] };
        let logits = batch.iter().flat_map(|&example| [0.0, scores[example]]).collect();
        Tensor::from_data(TensorData::new(logits, [batch.len(), 2]), &self.count.device())
    }

    fn loss(&self, batch: &Vec<usize>, labels: &[bool], _: &mut Noise) -> Tensor<1> {
        assert!(batch.iter().map(|&example| &LABELS[example]).eq(labels));
        self.batches.lock().unwrap().push(batch.clone());
        match self.fault.filter(|_| self.updates() == 2) {
            Some(Fault::Loss) => self.count.val() * f32::NAN,
            Some(Fault::Gradient) => (self.count.val() - self.count.val().detach()) * 1e30,
            _ => -self.count.val(),
        }
    }

    fn tokens(example: &usize) -> usize {
        *example
    }
}

fn the_first_best_model_is_kept(backend: Backend) {
    for (select, best) in [("accuracy", 2), ("auc", 3)] {
        let (model, history, _) = Counter::new(backend, None).fit(json!({"select": select}), 0).unwrap();
        assert_eq!((model.updates(), history.best_step), (best, best), "by {select}");
        assert!(!model.count.val().is_autodiff());
        let scores = history.validations.iter().map(|v| (v.accuracy * 4.0, (v.auc * 3.0).round()));
        assert_eq!(Vec::from_iter(scores), [(0., 0.), (3., 0.), (1., 3.), (3., 2.), (1., 1.), (2., 1.)]);
    }
}

fn divergence_stops_with_its_step_and_cause(backend: Backend) {
    let causes = [
        (Fault::Loss, "loss is NaN"),
        (Fault::Gradient, "gradient's norm is inf"),
        (Fault::Score, "validation score is NaN"),
    ];
    for (fault, cause) in causes {
        let error = Counter::new(backend, Some(fault)).fit(json!({}), 0).unwrap_err();
        assert_eq!(error.to_string(), format!("step 3: the {cause}; try a lower `learning_rate`"));
    }
}

/// The fault is found three updates later, and those have run on weights that are not finite.
fn divergence_that_is_read_late_names_its_own_step(backend: Backend) {
    for (fault, cause) in [(Fault::Loss, "loss is NaN"), (Fault::Gradient, "gradient's norm is inf")] {
        let model = Counter::new(backend, Some(fault));
        let batches = model.batches.clone();
        let error = model.fit_ahead(json!({"validate_every": 6}), 0, 9).unwrap_err();
        assert_eq!(error.to_string(), format!("step 3: the {cause}; try a lower `learning_rate`"));
        assert_eq!(batches.lock().unwrap().len(), 6);
    }
}

on_each_backend!(
    the_first_best_model_is_kept,
    divergence_stops_with_its_step_and_cause,
    divergence_that_is_read_late_names_its_own_step
);

#[test]
fn patience_counts_validations_since_the_best() {
    let runs = [
        ("accuracy", 1, 1, 3),
        ("accuracy", 2, 1, 4),
        ("auc", 1, 1, 2),
        ("auc", 2, 1, 5),
        ("accuracy", 1, 2, 4),
    ];
    for (select, patience, every, last) in runs {
        let changes = json!({"select": select, "patience": patience, "validate_every": every});
        let (model, history, reports) = Counter::new(Backend::Fused, None).fit(changes.clone(), 0).unwrap();
        assert_eq!((reports.len(), model.updates()), (last, history.best_step), "{changes}");
    }
}

#[test]
fn every_update_is_reported_and_the_last_is_validated() {
    [0, 2, 100].into_iter().for_each(check_reports);
}

fn check_reports(lookahead: usize) {
    let (_, history, reports) =
        Counter::new(Backend::Fused, None).fit_ahead(json!({"validate_every": 4}), 0, lookahead).unwrap();
    let losses = Vec::from_iter(reports.iter().map(|report| report.loss as f32));
    assert_close("the losses", &losses, &[0.0, -1.0, -2.0, -3.0, -4.0, -5.0]);
    assert!(reports.iter().map(|report| (report.step, report.steps)).eq((1..=6).map(|step| (step, 6))));
    assert!(reports.iter().filter_map(|report| report.validation).eq(history.validations.clone()));
    let (steps, losses): (Vec<_>, Vec<_>) =
        history.validations.iter().map(|v| (v.step, v.train_loss as f32)).unzip();
    assert_eq!((steps, history.tokens), (vec![4, 6], 3 * (1 + 2 + 3)));
    assert_close("the mean losses", &losses, &[-1.5, -4.5]);
}

#[test]
fn each_epoch_sees_each_example_once_in_an_order_of_its_own() {
    let epochs = |seed| {
        let (model, ..) = Counter::new(Backend::Fused, None).fit(json!({}), seed).unwrap();
        let batches = model.batches.lock().unwrap();
        assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [3, 1, 3, 1, 3, 1]);
        Vec::from_iter(batches.chunks(2).map(<[_]>::concat))
    };
    let orders = epochs(1);
    assert!(orders.iter().all(|order| (0..4).all(|example| order.contains(&example))));
    assert!(orders.iter().any(|order| *order != orders[0]));
    assert_ne!(orders, epochs(2));
}

#[test]
fn unusable_examples_and_settings_are_refused() {
    let refusal = |train, validation| {
        let model = Counter::new(Backend::Fused, None);
        Trainer::new(&TrainConfig::default()).fit(model, train, validation).unwrap_err().to_string()
    };
    let (good, both) = (|| Labelled::new(&[0, 3], &[true, false]), "examples must include both classes");
    assert_eq!(refusal(Labelled::new(&[], &[]), good()), format!("the training {both}"));
    assert_eq!(refusal(good(), Labelled::new(&[0, 1], &[true, true])), format!("the validation {both}"));
    assert_eq!(
        refusal(Labelled::new(&[0], &[true, false]), good()),
        "the training examples are not as many as their labels"
    );
    let error = Counter::new(Backend::Fused, None).fit(json!({"batch_size": 0}), 0).unwrap_err();
    assert_eq!(error.to_string(), "setting `batch_size` must be at least 1, but is 0");
}
