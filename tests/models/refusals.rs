//! Bad settings, bad parameters and the documented panics.

use std::fmt::{Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use attn_cnn::{
    AcnnConfig, ConvConfig, EmbeddingConfig, Init, LstmConfig, ParamSource, PoolingConfig, Ragged,
};
use burn::tensor::{Device, Tensor};
use mhcnn::{Flat, FlatKind, FlatLexicon, Mhcnn, MhcnnConfig};
use paper_corpus::Section;
use paper_train::{DeviceChoice, TrainConfig};
use serde_json::json;

use crate::support::papers::{flat_config, mhcnn_config};
use crate::support::{Backend, settings, values};

fn refusal<T: Debug>(result: Result<T, impl Display>) -> String {
    result.unwrap_err().to_string()
}

#[track_caller]
fn assert_names<T: Debug>(setting: &str, result: Result<T, impl Display>) {
    let message = refusal(result);
    assert!(message.starts_with(&format!("setting `{setting}` must be")), "{message}");
}

#[track_caller]
fn assert_panics<T: Debug>(expected: &str, call: impl FnOnce() -> T) {
    let message = *catch_unwind(AssertUnwindSafe(call)).unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains(expected), "{message}");
}

fn misfit_input_panics_as_documented(backend: Backend) {
    let device = &backend.device();
    let (matrix, padded) = (|| Tensor::zeros([3, 2], device), || Tensor::zeros([2, 3, 2], device));
    let ids = || [[0, 3]].into_iter().collect();
    assert_panics("the lengths add up to 4, but there are 3 rows", || Ragged::new(matrix(), [2, 2]));
    assert_panics("lengths [1] do not fit 2 sequences", || Ragged::from_padded(padded(), &[1]));
    assert_panics("[1, 4] do not fit 2 sequences padded to 3", || Ragged::from_padded(padded(), &[1, 4]));
    assert_panics("id 3 is outside a table of 3 rows", || Ragged::lookup(matrix(), ids()));
    assert_panics("id 3 is outside", || EmbeddingConfig::new(3, 2).init(0, device).unwrap().forward(&ids()));

    let (input, misfit) = (&Ragged::new(matrix(), [3]), "expected vectors of 5 features, got 2");
    assert_panics(misfit, || ConvConfig::new(5, 2, 1).init(0, device).unwrap().forward(input));
    assert_panics(misfit, || PoolingConfig::new(5).init(0, device).unwrap().forward(input));
    assert_panics(misfit, || AcnnConfig::new(5, 2).init(0, device).unwrap().forward(input));
    assert_panics(misfit, || LstmConfig::new(5, 2).init(0, device).unwrap().forward(input));
}

fn a_parameter_depends_on_its_seed_and_name_alone(backend: Backend) {
    let draw = |seed, names: &[&str], device: &Device| {
        let mut source = ParamSource::seeded(seed, device);
        let params = names.iter().map(|name| source.param(name, [50], Init::FanIn(16)).unwrap());
        values(params.collect::<Vec<_>>().pop().unwrap().val())
    };
    let (first, device) = (draw(1, &["a"], &Device::flex()), &backend.device());
    assert!(first.iter().all(|value| value.abs() <= 0.25));
    assert!(first.iter().any(|&value| value > 0.2) && first.iter().any(|&value| value < -0.2));
    assert_eq!(draw(1, &["b", "a"], device), first);
    assert_ne!(draw(1, &["b"], device), first);
    assert_ne!(draw(2, &["a"], device), first);
}

on_each_backend!(misfit_input_panics_as_documented, a_parameter_depends_on_its_seed_and_name_alone);

#[test]
fn bad_parameters_are_named() {
    let stored = || ParamSource::stored([("w".into(), [[1.0f32, 2.0]].into())].into(), &Device::flex());
    let zero = Init::Constant(0.0);
    assert_eq!(refusal(stored().param("v", [1, 2], zero)), "parameter `v` is missing");
    assert_eq!(
        refusal(stored().param("w", [2, 1], zero)),
        "parameter `w` has shape [1, 2], where [2, 1] is needed"
    );
    assert_eq!(
        refusal(stored().param("w", [2], zero)),
        "parameter `w` has shape [1, 2], where [2] is needed"
    );
    assert_eq!(refusal(stored().finish()), "parameter `w` belongs to no layer of this model");
    for shape in [[0, 2], [1 << 20, 1 << 20], [usize::MAX, 2]] {
        assert!(refusal(stored().param("w", shape, zero)).contains("must hold between 1 and"));
    }
    let mut source = stored();
    assert_eq!(values(source.param("w", [1, 2], zero).unwrap().val()), [1.0, 2.0]);
    assert_eq!(refusal(source.param("w", [1, 2], zero)), "parameter `w` is made twice");
}

/// A model file may hold `u32` tensors, and pretrained vectors may come as `f64`.
#[test]
fn stored_values_of_another_type_become_floats() {
    let mut source = ParamSource::seeded(0, &Device::flex())
        .with_values("whole", [1u32, 2].into())
        .with_values("double", [1.0f64, 2.0].into());
    for name in ["whole", "double"] {
        let param = source.param(name, [2], Init::Constant(0.0)).unwrap();
        assert_eq!(param.val().into_data(), [1.0f32, 2.0].into());
    }
}

#[test]
fn bad_layer_settings_are_named() {
    let device = &Device::flex();
    assert_names("inputs", ConvConfig::new(0, 1, 1).init(0, device));
    assert_names("filters", ConvConfig::new(1, 0, 1).init(0, device));
    assert_names("width", ConvConfig::new(1, 1, 0).init(0, device));
    assert_names("vocabulary", EmbeddingConfig::new(0, 1).init(0, device));
    assert_names("features", EmbeddingConfig::new(1, 0).init(0, device));
    assert_names("features", PoolingConfig::new(0).init(0, device));
    assert_names("inputs", LstmConfig::new(0, 1).init(0, device));
    assert_names("hidden", LstmConfig::new(1, 0).init(0, device));
    for widths in [vec![], vec![2, 0], vec![3, 4, 3]] {
        assert_names("widths", AcnnConfig::new(1, 1).with_widths(widths).init(0, device));
    }
}

/// No number that a configuration has may be negative, and no count zero.
fn bad_values(config: serde_json::Value) -> impl Iterator<Item = (String, serde_json::Value)> {
    let numbers = config.as_object().unwrap().clone().into_iter().filter(|(_, value)| value.is_number());
    numbers.map(|(name, value)| {
        (name.clone(), if value.is_u64() { json!({name: 0}) } else { json!({name: -0.5}) })
    })
}

#[test]
fn bad_model_settings_are_named() {
    let build =
        |changes| Mhcnn::new(&mhcnn_config(changes), &[] as &[paper_corpus::Paper], 0, &Device::flex());
    let build_flat = |changes| {
        let config = flat_config(FlatKind::CLstm, changes);
        Flat::build(
            &config,
            FlatLexicon::new(&[] as &[paper_corpus::Paper], &Section::ALL, &config),
            ParamSource::seeded(0, &Device::flex()),
        )
    };
    for (name, changes) in bad_values(json!(MhcnnConfig::paper())) {
        assert_names(&name, build(changes));
    }
    for (name, changes) in bad_values(json!(flat_config(FlatKind::CLstm, json!({})))) {
        assert_names(&name, build_flat(changes));
    }
    assert_names("dropout", build(json!({"dropout": 1.0})));
    assert_names("widths", build(json!({"widths": []})));
    assert_names("widths", build_flat(json!({"widths": [2, 3]})));
    for huge in ["embedding", "filters", "max_authors"] {
        assert!(refusal(build(json!({huge: usize::MAX}))).contains("must hold between 1 and"));
    }
    assert!(refusal(serde_json::from_str::<MhcnnConfig>(r#"{"fliters": 3}"#)).contains("`fliters`"));
}

#[test]
fn bad_training_settings_are_named() {
    for (name, changes) in bad_values(json!(TrainConfig::default())).filter(|(name, _)| name != "patience") {
        assert_names(&name, settings::<TrainConfig>(json!({}), changes).check());
    }
    for rate in [0.0, f64::NAN, f64::INFINITY] {
        let mut config = TrainConfig::default();
        config.learning_rate = rate;
        assert_names("learning_rate", config.check());
    }
    assert!(refusal("gpu".parse::<DeviceChoice>()).ends_with("one of auto, cpu, ndarray, wgpu"));
}
