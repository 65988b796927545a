//! A model that was trained on one backend gives the same probabilities on each of the others.

use std::path::Path;

use burn::tensor::Device;
use matchpyramid::{MatchPyramid, MatchPyramidConfig, TrainConfig, Trainer};
use paper_corpus::{Section, Split};
use paperlens::{Corpus, DeviceChoice, Rater, RaterConfig, RaterKind};
use serde_json::json;

use crate::support::papers::{FLAT_KINDS, corpus, flat_config, mhcnn_config};
use crate::support::{assert_within, settings};

const DEVICES: &[DeviceChoice] = &[
    DeviceChoice::Cpu,
    #[cfg(feature = "ndarray")]
    DeviceChoice::NdArray,
    #[cfg(feature = "wgpu")]
    DeviceChoice::Wgpu,
];

fn training() -> TrainConfig {
    settings(json!({"epochs": 1, "batch_size": 4, "learning_rate": 0.02}), json!({}))
}

/// `train` saves a model and gives its probabilities; `load` gives those of the saved one.
fn check(what: &str, train: impl Fn(&Device, &Path) -> Vec<f64>, load: impl Fn(&Device, &Path) -> Vec<f64>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let narrow = |values: Vec<f64>| Vec::from_iter(values.into_iter().map(|value| value as f32));
    for from in DEVICES {
        let expected = narrow(train(&from.open().unwrap(), &path));
        // Otherwise any model would pass.
        assert!(expected.iter().any(|value| (value - expected[0]).abs() > 2e-3), "{what}: {expected:?}");
        for to in DEVICES.iter().filter(|&to| to != from) {
            let actual = narrow(load(&to.open().unwrap(), &path));
            assert_within(&format!("{what}, from {from} to {to}"), &actual, &expected, 1e-5);
        }
    }
}

#[test]
fn raters_move_between_all_backends() {
    let mut papers = corpus(20, 3, 20, 0);
    for (index, paper) in papers.iter_mut().enumerate() {
        paper.split = Some([Split::Test, Split::Validation].get(index / 4).copied().unwrap_or(Split::Train));
    }
    let corpus = Corpus::new("made up", papers).unwrap();
    let test = corpus.round(0).unwrap().test;
    for kind in FLAT_KINDS.map(RaterKind::Flat).into_iter().chain([RaterKind::Mhcnn, RaterKind::Stacked]) {
        let mut config = RaterConfig::new(kind);
        (config.mhcnn, config.train, config.folds) = (mhcnn_config(json!({})), training(), 2);
        if let RaterKind::Flat(kind) = kind {
            config.flat = flat_config(kind, json!({"max_tokens": 8}));
        }
        let train = |device: &Device, path: &Path| {
            let rater = Rater::train(&corpus, &config, device, drop).unwrap();
            rater.save(path).unwrap();
            rater.probabilities(&test).unwrap()
        };
        check(kind.name(), train, |device, path| {
            Rater::load(path, device).unwrap().probabilities(&test).unwrap()
        });
    }
}

#[test]
fn matchpyramid_moves_between_all_backends() {
    let papers = corpus(12, 1, 20, 0);
    let texts = Vec::from_iter(
        papers.iter().map(|paper| [Section::Title, Section::Methods].map(|at| paper.section(at).join(" "))),
    );
    let pairs = Vec::from_iter(texts.iter().map(|[left, right]| (left.as_str(), right.as_str())));
    let labelled =
        Vec::from_iter(pairs.iter().enumerate().map(|(index, &(left, right))| (left, right, index % 2 == 0)));
    for mut config in [MatchPyramidConfig::iiith(), MatchPyramidConfig::pang()] {
        (config.embedding, config.hidden) = (7, config.hidden.min(9));
        let train = |device: &Device, path: &Path| {
            let model = MatchPyramid::new(&config, &pairs, 0, device).unwrap();
            let (model, _) =
                model.train_to_classify(&labelled, &labelled, Trainer::new(&training())).unwrap();
            model.save(path).unwrap();
            model.probabilities(&pairs)
        };
        check("MatchPyramid", train, |device, path| {
            MatchPyramid::load(path, device).unwrap().probabilities(&pairs)
        });
    }
}
