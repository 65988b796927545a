//! Batches that are laid out ahead, or split to fit a device's buffers.

use std::sync::{Arc, Mutex};

use burn::module::{Module, Param};
use burn::tensor::{Tensor, TensorData};
use paper_corpus::Paper;
use paper_train::{BufferLimit, Classifier, Labelled, Noise, Trainer};
use serde_json::json;

use crate::support::papers::{FLAT_KINDS, Model, corpus, flat, flat_config, labels, mhcnn, mhcnn_config};
use crate::support::{Backend, Named, assert_close, assert_within, floats, settings, values};

/// Each update's loss, and the last weights.
fn train<M: Model>(
    model: &M,
    papers: &[Paper],
    adjust: impl FnOnce(Trainer) -> Trainer,
) -> (Vec<f32>, Named) {
    let config = settings(json!({"epochs": 2, "batch_size": 7, "learning_rate": 0.02}), json!({}));
    let (examples, labels, mut losses) = (model.read(papers), labels(papers), Vec::new());
    let data = Labelled::new(&examples, &labels);
    let trainer = Trainer::new(&config).with_progress(|progress| losses.push(progress.loss as f32));
    let (model, _) = adjust(trainer).fit(model.clone(), data, data).unwrap();
    (losses, model.named_weights())
}

fn noisy_mhcnn(backend: Backend, papers: &[Paper]) -> mhcnn::Mhcnn {
    let noise = json!({"dropout": 0.5, "word_dropout": 0.2, "sentence_dropout": 0.3, "sentence_loss": 2.0});
    mhcnn(backend, &mhcnn_config(noise), papers, 0)
}

fn a_split_batch_trains_and_rates_as_a_whole_one(backend: Backend) {
    fn check<M: Model>(model: M, papers: &[Paper]) {
        let examples = model.read(papers);
        let batch = Vec::from_iter(&examples[..7]);
        let limit = BufferLimit::bytes(size_of::<f32>() * model.largest_tensor(&batch) - 1);
        let sizes = Vec::from_iter(limit.split(&model, &batch).iter().map(|part| part.len()));
        assert!(sizes.len() > 1 && sizes.iter().sum::<usize>() == 7, "{sizes:?}");

        let (losses, weights) = train(&model, papers, |trainer| trainer);
        let (in_parts, weights_in_parts) = train(&model, papers, |trainer| trainer.with_buffer_limit(limit));
        assert_close("losses", &in_parts, &losses);
        // A twentieth of one step. Adam enlarges the rounding of a gradient that all but cancels out.
        weights.iter().for_each(|(name, whole)| {
            assert_within(name, &floats(&weights_in_parts[name]), &floats(whole), 1e-3)
        });
        let scores = model.log_odds_within(&examples, limit).into_iter().map(|score| score as f32);
        assert_close("scores", &Vec::from_iter(scores), &model.rate(papers));
    }
    let mut papers = corpus(10, 3, 20, 0);
    papers[4] = Paper::new("empty");
    check(noisy_mhcnn(backend, &papers), &papers);
    for kind in FLAT_KINDS {
        check(flat(backend, &flat_config(kind, json!({"max_tokens": 10})), &papers, 0), &papers);
    }
}

on_each_backend!(a_split_batch_trains_and_rates_as_a_whole_one);

#[test]
fn running_ahead_changes_no_bit() {
    let papers = corpus(20, 3, 20, 0);
    let model = noisy_mhcnn(Backend::Fused, &papers);
    assert_eq!(
        train(&model, &papers, |trainer| trainer.with_lookahead(4)),
        train(&model, &papers, |trainer| trainer)
    );
}

/// Records what each of its two dropout layers lets through.
#[derive(Module, Debug)]
struct TwoLayers {
    weight: Param<Tensor<2>>,
    #[module(skip)]
    masks: Arc<Mutex<[Vec<f32>; 2]>>,
}

impl Classifier for TwoLayers {
    type Example = ();
    type Batch = usize;

    fn batch(&self, examples: &[&()], _: &mut Noise) -> usize {
        examples.len()
    }

    fn logits(&self, &rows: &usize, noise: &mut Noise) -> Tensor<2> {
        let ones = Tensor::<2>::from_data(TensorData::ones::<f32, _>([rows, 16]), &self.weight.device());
        for masks in self.masks.lock().unwrap().iter_mut() {
            masks.extend(values(noise.dropout(ones.clone(), 0.5)));
        }
        ones.matmul(self.weight.val())
    }

    fn largest_tensor(&self, examples: &[&()]) -> usize {
        16 * examples.len()
    }
}

#[test]
fn each_dropout_layer_has_its_own_noise_however_the_batch_is_split() {
    let [whole, halves, singles] =
        [BufferLimit::NONE, BufferLimit::bytes(200), BufferLimit::bytes(0)].map(|limit| {
            let weight = Param::from_tensor(Tensor::zeros([16, 2], &Backend::Fused.device()));
            let data = Labelled::new(&[(); 5], &[true, false, true, false, true]);
            let trainer = Trainer::new(&settings(json!({"epochs": 2}), json!({}))).with_buffer_limit(limit);
            let (model, _) = trainer.fit(TwoLayers { weight, masks: Arc::default() }, data, data).unwrap();
            model.masks.lock().unwrap().clone()
        });
    assert!(whole == halves && whole == singles && whole[0] != whole[1]);
}

#[test]
fn a_bound_on_memory_splits_batches() {
    let papers = corpus(7, 12, 50, 0);
    let mut config = mhcnn_config(json!({}));
    config.filters = 256;
    let model = mhcnn(Backend::Fused, &config, &papers, 0);
    let examples = model.read(&papers);
    let labels = labels(&papers);
    let data = Labelled::new(&examples, &labels);
    let weights = |megabytes: usize, limit| {
        let config = settings(json!({"epochs": 1}), json!({"pass_memory_mb": megabytes}));
        Trainer::new(&config)
            .with_buffer_limit(limit)
            .fit(model.clone(), data, data)
            .unwrap()
            .0
            .named_weights()
    };
    // A pass holds eight tensors, and splitting shows in the rounding.
    let bounded = weights(1, BufferLimit::NONE);
    assert!(bounded == weights(0, BufferLimit::bytes(1 << 17)));
    assert!(bounded != weights(0, BufferLimit::NONE));
}

#[test]
fn only_an_adapter_has_a_limit() {
    assert_eq!(BufferLimit::of(&Backend::Fused.device()), BufferLimit::NONE);
    #[cfg(feature = "wgpu")]
    assert_ne!(BufferLimit::of(&Backend::Wgpu.device()), BufferLimit::NONE);
}
