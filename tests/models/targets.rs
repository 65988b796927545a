//! Classes, labels, numbers and rankings through the trainer. PyTorch's side is `tests/fixtures/targets.py`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use attn_cnn::{Dense, DenseConfig, ParamSource};
use burn::module::Module;
use burn::tensor::{Device, Tensor, TensorData};
use paper_train::objectives::{Classes, Labels, Numbers, Ranking};
use paper_train::{
    BufferLimit, CheckpointFile, Classifier, Error, History, Labelled, Noise, Objective, Predictor,
    Selection, TrainConfig, Trainer,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{Backend, assert_close, values};

pub fn fixture<T: DeserializeOwned>(case: &str, key: &str) -> T {
    let all: Value = serde_json::from_str(include_str!("../fixtures/targets.json")).unwrap();
    T::deserialize(&all[case][key]).unwrap()
}

fn assert_as_pytorch<O: Objective<Target: DeserializeOwned>>(case: &str, objective: &O, device: &Device) {
    let data = TensorData::new(fixture::<Vec<f32>>(case, "outputs"), fixture::<[usize; 2]>(case, "shape"));
    let outputs = Tensor::<2>::from_data(data, device).require_grad();
    let targets: Vec<O::Target> = fixture(case, "targets");
    objective.check("training", &targets).unwrap();
    let loss = objective.loss(outputs.clone(), &Vec::from_iter(&targets));
    let gradient = outputs.grad(&loss.backward()).unwrap();
    assert_close(case, &values(loss), &[fixture(case, "loss")]);
    assert_close(case, &values(gradient), &fixture::<Vec<f32>>(case, "gradient"));
}

fn each_loss_and_its_gradient_are_pytorchs(backend: Backend) {
    let device = backend.device();
    let weights: Vec<f64> = fixture("classes", "weights");
    assert_as_pytorch("classes", &Classes::new(3).with_weights(weights.clone()), &device);
    assert_as_pytorch("labels", &Labels::new(3).with_weights(weights), &device);
    assert_as_pytorch("numbers", &Numbers::new(), &device);
    assert_as_pytorch("ranking", &Ranking::new(), &device);
}

type Point = [f32; 2];

/// A linear layer with dropout. An example is one point, or for a ranking several.
#[derive(Module, Debug)]
struct Line {
    layer: Dense,
}

impl Line {
    fn new(outputs: usize, backend: Backend) -> Self {
        let source = &mut ParamSource::seeded(1, &backend.device());
        Self {
            layer: DenseConfig::new(2, outputs)
                .build("line", source)
                .unwrap()
                .with_kernels(backend.kernels()),
        }
    }

    /// The layer's outputs at three points fix all its parameters.
    fn fingerprint(&self) -> Vec<f32> {
        let rows = self.output_rows(&[vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]]);
        rows.concat().into_iter().map(|value| value as f32).collect()
    }
}

impl Predictor for Line {
    type Example = Vec<Point>;
    type Batch = Vec<Point>;

    fn batch(&self, examples: &[&Vec<Point>], _: &mut Noise) -> Vec<Point> {
        examples.iter().copied().flatten().copied().collect()
    }

    fn outputs(&self, points: &Vec<Point>, noise: &mut Noise) -> Tensor<2> {
        let data = TensorData::new(points.concat(), [points.len(), 2]);
        self.layer.forward(noise.dropout(Tensor::from_data(data, &self.devices()[0]), 0.05))
    }

    fn largest_tensor(&self, examples: &[&Vec<Point>]) -> usize {
        examples.len()
    }
}

const KINDS: [&str; 4] = ["classes", "labels", "numbers", "ranking"];

/// Points on the unit circle, in an order that is not their angles'.
fn point(index: usize) -> Point {
    let (y, x) = (index as f32 * 2.4 + 0.3).sin_cos();
    [x, y]
}

fn config() -> TrainConfig {
    TrainConfig::default().with_epochs(10).with_batch_size(7).with_learning_rate(0.1).with_validate_every(4)
}

/// Trains for a target that a line can learn.
fn fit(kind: &str, backend: Backend, trainer: Trainer) -> Result<(Line, History), Error> {
    fn run<O: Objective>(
        model: Line,
        objective: O,
        examples: &[Vec<Point>],
        target: impl Fn(&[Point]) -> O::Target,
        trainer: Trainer,
    ) -> Result<(Line, History), Error> {
        let targets = Vec::from_iter(examples.iter().map(|points| target(points)));
        let data = Labelled::new(examples, &targets);
        trainer.fit_to(model, &objective, data, data)
    }
    let single = Vec::from_iter((0..24).map(|index| vec![point(index)]));
    match kind {
        "classes" => {
            let nearest =
                |at: &[Point]| Classes::choose(&[at[0][0], at[0][1], -at[0][0] - at[0][1]].map(f64::from));
            run(
                Line::new(3, backend),
                Classes::new(3).with_weights([1.0, 3.0, 0.5]),
                &single,
                nearest,
                trainer,
            )
        }
        "labels" => {
            let signs = |at: &[Point]| vec![at[0][0] > 0.0, at[0][1] > 0.0];
            run(Line::new(2, backend), Labels::new(2), &single, signs, trainer)
        }
        "numbers" => {
            let height = |at: &[Point]| f64::from(at[0][0] - 0.5 * at[0][1]);
            run(Line::new(1, backend), Numbers::new(), &single, height, trainer)
        }
        _ => {
            let queries = Vec::from_iter(
                (0..24).map(|query| Vec::from_iter((query..query + 2 + query % 3).map(point))),
            );
            let on_the_left = |at: &[Point]| at.iter().map(|[x, _]| f64::from(*x < 0.0)).collect();
            run(Line::new(1, backend), Ranking::new(), &queries, on_the_left, trainer)
        }
    }
}

fn each_kind_of_target_is_learned_and_the_best_model_kept(backend: Backend) {
    for (kind, least) in KINDS.into_iter().zip([0.8, 0.9, -0.15, 0.95]) {
        let (_, history) = fit(kind, backend, Trainer::new(&config())).unwrap();
        let best = history.best().unwrap().score.unwrap();
        assert!(best > least, "{kind}: {best}");
        assert!(history.validations.iter().all(|validation| validation.score.unwrap() <= best));
        assert_eq!(
            serde_json::from_value::<History>(serde_json::to_value(&history).unwrap()).unwrap().validations,
            history.validations
        );
    }
}

fn a_split_batch_trains_as_a_whole_one_whatever_its_examples_weigh(backend: Backend) {
    let config = config().with_epochs(2).with_validate_every(100);
    for kind in KINDS {
        let [whole, split] = [BufferLimit::NONE, BufferLimit::bytes(8)]
            .map(|limit| fit(kind, backend, Trainer::new(&config).with_buffer_limit(limit)).unwrap());
        let loss = |history: &History| [history.validations[0].train_loss as f32];
        assert_close(kind, &loss(&split.1), &loss(&whole.1));
        // A ranking's bias has no gradient but rounding, which Adam blows up; its slopes are what counts.
        let slopes =
            |line: &Line| Vec::from_iter(line.fingerprint().windows(2).map(|pair| pair[1] - pair[0]));
        assert_close(kind, &slopes(&split.0), &slopes(&whole.0));
    }
}

on_each_backend!(
    each_loss_and_its_gradient_are_pytorchs,
    each_kind_of_target_is_learned_and_the_best_model_kept,
    a_split_batch_trains_as_a_whole_one_whatever_its_examples_weigh,
);

#[test]
fn patience_stops_each_kind_of_run_early() {
    // So small a step changes no `f32`, so the first validation stays the best.
    let config = config().with_learning_rate(1e-20).with_patience(2);
    for kind in KINDS {
        let (_, history) = fit(kind, Backend::Fused, Trainer::new(&config)).unwrap();
        assert_eq!((history.best_step, history.steps()), (4, 12), "{kind}");
    }
}

fn averaged() -> TrainConfig {
    config().with_averaging(0.25)
}

#[test]
fn averaging_keeps_the_weighted_mean_of_the_validated_models() {
    let after = |config: TrainConfig| {
        let (model, history) = fit("numbers", Backend::Fused, Trainer::new(&config)).unwrap();
        assert_eq!(history.best_step, history.steps());
        model.fingerprint()
    };
    let first = after(config().with_epochs(1));
    let second = after(config().with_epochs(2));
    let expected =
        Vec::from_iter(first.iter().zip(second).map(|(first, second)| 0.25 * first + 0.75 * second));
    assert_close("outputs", &after(averaged().with_epochs(2)), &expected);
}

const DOOMED: &str = "PAPERLENS_TEST_DOOMED_RUN";
const LAST_STEP: usize = 11;

/// Trains with a checkpoint after each update, and gives the steps that it made.
fn fit_with_file(path: &Path, dies: bool) -> (Line, History, Vec<usize>) {
    let kind = path.file_name().unwrap().to_str().unwrap();
    let mut file = CheckpointFile::at(path).every(Duration::ZERO);
    let mut steps = Vec::new();
    let trainer = Trainer::new(&averaged()).resuming(file.read().unwrap()).with_checkpoints(&mut file);
    let trainer = trainer.with_progress(|progress| {
        if dies && progress.step == LAST_STEP {
            std::process::abort();
        }
        steps.push(progress.step);
    });
    let (model, history) = fit(kind, Backend::Fused, trainer).unwrap();
    (model, history, steps)
}

#[test]
fn a_killed_run_of_each_kind_resumes_to_the_same_bits() {
    if let Some(path) = std::env::var_os(DOOMED) {
        fit_with_file(path.as_ref(), true);
    }
    let folder = tempfile::tempdir().unwrap();
    for kind in KINDS {
        let path = folder.path().join(kind);
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "targets::a_killed_run_of_each_kind_resumes_to_the_same_bits"]);
        assert!(!child.env(DOOMED, &path).current_dir(&folder).output().unwrap().status.success());

        let (resumed, history, steps) = fit_with_file(&path, false);
        let (unbroken, expected) = fit(kind, Backend::Fused, Trainer::new(&averaged())).unwrap();
        assert_eq!(steps, Vec::from_iter(LAST_STEP..=40), "{kind}");
        assert_eq!(resumed.fingerprint(), unbroken.fingerprint(), "{kind}");
        assert_eq!(history.validations, expected.validations, "{kind}");
    }
}

#[test]
fn a_checkpoint_of_another_objective_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("numbers");
    fit_with_file(&path, false);
    let trainer = Trainer::new(&averaged()).resuming(CheckpointFile::at(path).read().unwrap());
    let refusal = fit("ranking", Backend::Fused, trainer).unwrap_err().to_string();
    assert!(refusal.ends_with(r#"`objective.kind` was "numbers" and is now "ranking""#), "{refusal}");
}

#[test]
fn balancing_gives_scikit_learns_weights() {
    // `compute_class_weight("balanced", classes=[0, 1, 2], y=[0, 0, 0, 1, 2, 2])`
    let balanced = Classes::new(3).balanced_on(&[0, 0, 0, 1, 2, 2]);
    assert_eq!(balanced, Classes::new(3).with_weights([2.0 / 3.0, 2.0, 1.0]));
    let targets = [vec![true, true], vec![false, true], vec![false, false], vec![false, true]];
    assert_eq!(Labels::new(2).balanced_on(&targets), Labels::new(2).with_weights([3.0, 1.0 / 3.0]));
}

#[test]
fn what_does_not_suit_the_objective_is_named() {
    fn refusal<O: Objective>(
        outputs: usize,
        objective: O,
        targets: &[O::Target],
        select: Selection,
    ) -> String {
        let examples = vec![vec![point(0)]; targets.len()];
        let data = Labelled::new(&examples, targets);
        let trainer = Trainer::new(&config().with_select(select));
        trainer.fit_to(Line::new(outputs, Backend::Fused), &objective, data, data).unwrap_err().to_string()
    }
    let usual = Selection::Accuracy;
    let cases = [
        (
            refusal(3, Classes::new(3), &[0, 3], usual),
            "training example 2 has class 3, but there are 3 from 0",
        ),
        (refusal(3, Classes::new(3), &[1, 1], usual), "training examples must include at least two classes"),
        (refusal(3, Classes::new(3), &[], usual), "the training examples are none"),
        (refusal(2, Classes::new(3), &[0, 1], usual), "outputs of shape [1, 2], where [1, 3] is needed"),
        (refusal(2, Classes::new(2).with_weights([1.0]), &[0, 1], usual), "`weights` must be 2 numbers"),
        (refusal(2, Classes::new(2).with_weights([1.0, 0.0]), &[0, 1], usual), "but one is 0"),
        (refusal(2, Classes::new(2), &[0, 1], Selection::Map), r#"macro_f1 for classes, but is "map""#),
        (refusal(2, Labels::new(2), &[vec![true]], usual), "example 1 answers for 1 labels, but there are 2"),
        (refusal(1, Numbers::new(), &[0.0, 1.0, f64::NAN], usual), "example 3 is NaN"),
        (refusal(1, Numbers::new(), &[0.0, 1e300], usual), "example 2 is 1e300"),
        (refusal(1, Numbers::new(), &[2.0, 2.0], usual), "all have the same number"),
        (refusal(1, Ranking::new(), &[vec![1.0], vec![]], usual), "example 2 has no candidate"),
        (refusal(1, Ranking::new(), &[vec![-1.0]], usual), "example 1 has a relevance of -1"),
        (refusal(1, Ranking::new(), &[vec![1.0], vec![0.0]], usual), "both a relevant and an irrelevant"),
    ];
    for (refusal, expected) in cases {
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[derive(Module, Debug)]
struct ThreeLogits {
    line: Line,
}

impl Classifier for ThreeLogits {
    type Example = Point;
    type Batch = Vec<Point>;

    fn batch(&self, points: &[&Point], _: &mut Noise) -> Vec<Point> {
        points.iter().map(|&&point| point).collect()
    }

    fn logits(&self, points: &Vec<Point>, noise: &mut Noise) -> Tensor<2> {
        self.line.outputs(points, noise)
    }
}

#[test]
fn a_classifier_of_three_logits_is_not_trained() {
    let points = [point(0), point(1)];
    let data = Labelled::new(&points, &[true, false]);
    let model = ThreeLogits { line: Line::new(3, Backend::Fused) };
    let refusal = Trainer::new(&config()).fit(model, data, data).unwrap_err().to_string();
    assert!(refusal.contains("shape [1, 3], where [1, 2] is needed; a `Classifier` has two"), "{refusal}");
}

#[test]
#[should_panic = "log-odds need two logits, but there are 3"]
fn three_logits_have_no_log_odds() {
    ThreeLogits { line: Line::new(3, Backend::Fused) }.log_odds(&[point(0), point(1)]);
}
