//! The real models under the training loop.

use burn::tensor::TensorData;
use mhcnn::{Mhcnn, ParamSource, WORD_VECTORS};
use paper_corpus::Paper;
use paper_train::{Error, History, Labelled, Trainer};
use serde_json::{Value, json};

use crate::support::papers::{FLAT_KINDS, Model, corpus, flat, flat_config, labels, mhcnn, mhcnn_config};
use crate::support::{Backend, Named, assert_close, floats, settings};

fn train<M: Model>(model: M, papers: &[Paper], changes: Value, seed: u64) -> Result<(M, History), Error> {
    let config = settings(json!({"epochs": 1, "batch_size": 8, "learning_rate": 0.02}), changes);
    let (examples, labels) = (model.read(papers), labels(papers));
    let data = Labelled::new(&examples, &labels);
    Trainer::new(&config).with_seed(seed).fit(model, data, data)
}

fn noisy() -> Value {
    json!({"dropout": 0.5, "word_dropout": 0.1, "sentence_dropout": 0.1, "sentence_loss": 1.0})
}

fn every_parameter_moves(backend: Backend) {
    fn check<M: Model>(model: M, papers: &[Paper]) {
        // As after loading: without autodiff.
        let (before, model) = (model.named_weights(), model.valid());
        assert_eq!(before.values().map(|data| data.num_elements()).sum::<usize>(), model.num_params());
        let after = train(model.clone(), papers, json!({}), 0).unwrap().0.named_weights();
        before.iter().for_each(|(name, before)| assert_ne!(*before, after[name], "{name}"));
        // Adam works in place, but not on a copy that someone else holds.
        assert_eq!(model.named_weights(), before);
    }
    let papers = corpus(10, 5, 20, 0);
    check(mhcnn(backend, &mhcnn_config(json!({"widths": [2, 3]})), &papers, 0), &papers);
    for kind in FLAT_KINDS {
        check(flat(backend, &flat_config(kind, json!({"max_tokens": 12})), &papers, 0), &papers);
    }
}

fn a_batch_of_empty_papers_trains_the_bias_alone(backend: Backend) {
    let mut papers = vec![Paper::new("empty"); 3];
    papers[0].accepted = Some(true);
    let model = mhcnn(backend, &mhcnn_config(noisy()), &papers, 0);
    let (before, after) = (model.weights(), train(model, &papers, json!({}), 0).unwrap().0.weights());
    assert_eq!(Vec::from_iter(before.keys().filter(|&name| before[name] != after[name])), ["head.bias"]);
}

fn training_under_gradient_checkpointing_gives_the_same_losses(backend: Backend) {
    let papers = corpus(6, 3, 20, 0);
    let [plain, checkpointed] = [backend.device(), backend.device().gradient_checkpointing()].map(|device| {
        let model = Mhcnn::new(&mhcnn_config(noisy()), &Vec::from_iter(&papers), 0, &device).unwrap();
        let changes = json!({"batch_size": 2, "validate_every": 1});
        let (_, history) = train(model.with_kernels(backend.kernels()), &papers, changes, 0).unwrap();
        Vec::from_iter(history.validations.iter().map(|validation| validation.train_loss as f32))
    });
    assert_close("losses", &checkpointed, &plain);
}

on_each_backend!(
    every_parameter_moves,
    a_batch_of_empty_papers_trains_the_bias_alone,
    training_under_gradient_checkpointing_gives_the_same_losses,
);

#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn every_model_learns_a_planted_word() {
    fn check<M: Model>(model: M, papers: &[Paper]) {
        let (model, history) = train(model, papers, json!({"epochs": 12}), 0).unwrap();
        let unseen = corpus(40, 2, 12, 1);
        let right = model
            .rate(&unseen)
            .into_iter()
            .zip(labels(&unseen))
            .filter(|&(odds, label)| (odds > 0.0) == label);
        assert!(right.count() >= 38, "{history:?}");
    }
    let papers = corpus(64, 2, 12, 0);
    check(mhcnn(Backend::Fused, &mhcnn_config(noisy()), &papers, 0), &papers);
    for kind in FLAT_KINDS {
        check(flat(Backend::Fused, &flat_config(kind, json!({})), &papers, 0), &papers);
    }
}

/// The batches and the word table are large enough for the kernels and Adam to share them among threads.
#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn a_seed_repeats_a_run_bit_for_bit_with_any_number_of_threads() {
    fn check<M: Model>(papers: &[Paper], build: impl Fn(u64) -> M + Sync) {
        let run = |threads, model_seed, training_seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let weights: Named = pool.install(|| {
                train(build(model_seed), papers, json!({"clip_norm": 0.01}), training_seed)
                    .unwrap()
                    .0
                    .named_weights()
            });
            assert!(weights[WORD_VECTORS].num_elements() > 1 << 15);
            Vec::from_iter(weights.values().flat_map(floats).map(f32::to_bits))
        };
        let first = run(1, 1, 1);
        assert!(run(1, 1, 1) == first && run(3, 1, 1) == first);
        assert!(run(1, 2, 1) != first && run(1, 1, 2) != first);
    }
    let papers = corpus(24, 20, 3000, 0);
    for backend in [Backend::Fused, Backend::Portable] {
        let mut config = mhcnn_config(noisy());
        config.embedding = 35;
        check(&papers, |seed| mhcnn(backend, &config, &papers, seed));
        for kind in FLAT_KINDS {
            let config = flat_config(kind, json!({"embedding": 35, "max_tokens": 80}));
            check(&papers, |seed| flat(backend, &config, &papers, seed));
        }
    }
}

/// A ReLU or a maximum that swallowed NaN would let a broken model train on, and rate papers.
#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn a_model_that_is_not_finite_stops_the_run() {
    let papers = corpus(8, 5, 20, 0);
    for backend in [Backend::Fused, Backend::Portable] {
        let model = mhcnn(backend, &mhcnn_config(json!({})), &papers, 0);
        for name in model.weights().into_keys() {
            let mut weights = model.weights();
            let nan = vec![f32::NAN; weights[&name].num_elements()];
            weights.insert(name.clone(), TensorData::new(nan, weights[&name].shape().clone()));
            let source = ParamSource::stored(weights, &backend.device());
            let broken = Mhcnn::build(model.config(), model.lexicon().clone(), source).unwrap();
            let outcome =
                train(broken.with_kernels(backend.kernels()), &papers, json!({}), 0).map(|run| run.1);
            assert!(
                matches!(outcome, Err(Error::NotFinite { step: 1, .. })),
                "{backend:?}, {name}: {outcome:?}"
            );
        }
    }
}
