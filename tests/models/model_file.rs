//! Saving and loading.

use burn::tensor::TensorData;
use mhcnn::{Flat, Mhcnn, ParamSource};
use paper_corpus::Paper;
use paper_train::{ModelFile, ModelFileError, Precision, probability};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::Serialize;
use serde_json::json;

use crate::support::papers::{FLAT_KINDS, Model, corpus, flat, flat_config, mhcnn, mhcnn_config};
use crate::support::{Backend, Named, assert_within};

fn saved(
    config: &impl Serialize,
    lexicon: &impl Serialize,
    weights: Named,
    precision: Precision,
) -> ModelFile {
    let mut file = ModelFile::default();
    file.put("config", config).unwrap();
    file.put("lexicon", lexicon).unwrap();
    file.put_tensors("model", weights);
    ModelFile::from_bytes(&file.to_bytes(precision).unwrap()).unwrap()
}

fn assert_same_model<M: Model>(loaded: &M, original: &M, papers: &[Paper], precision: Precision) {
    let exact = precision == Precision::F32;
    assert_eq!(loaded.named_weights() == original.named_weights(), exact);
    let [actual, expected] = [loaded, original].map(|model| {
        Vec::from_iter(model.rate(papers).into_iter().map(|odds| probability(odds.into()) as f32))
    });
    assert_within("probabilities", &actual, &expected, if exact { 1e-6 } else { 1e-3 });
}

fn a_saved_model_rates_alike_on_another_backend(backend: Backend) {
    let papers = corpus(4, 4, 20, 0);
    let ways = [(backend, backend.rival(), Precision::F32), (backend.rival(), backend, Precision::F32)];
    for (from, to, precision) in ways.into_iter().chain([(backend.rival(), backend, Precision::F16)]) {
        let source =
            |file: &mut ModelFile| ParamSource::stored(file.take_tensors("model"), &to.device().inner());

        let model = mhcnn(from, &mhcnn_config(json!({})), &papers[..2], 1);
        let file = &mut saved(model.config(), model.lexicon(), model.weights(), precision);
        let loaded = Mhcnn::build(&file.take("config").unwrap(), file.take("lexicon").unwrap(), source(file));
        assert_same_model(&loaded.unwrap().with_kernels(to.kernels()), &model, &papers, precision);

        for kind in FLAT_KINDS {
            let model = flat(from, &flat_config(kind, json!({"max_tokens": 12})), &papers[..2], 1);
            let file = &mut saved(model.config(), model.lexicon(), model.weights(), precision);
            let loaded =
                Flat::build(&file.take("config").unwrap(), file.take("lexicon").unwrap(), source(file));
            assert_same_model(&loaded.unwrap().with_kernels(to.kernels()), &model, &papers, precision);
        }
    }
}

on_each_backend!(a_saved_model_rates_alike_on_another_backend);

fn tensors(small: [f32; 2]) -> Named {
    let all: [(_, TensorData); 4] = [
        ("small", [small].into()),
        ("large", [0.1f32, 1e6].into()),
        ("whole", [7, u32::MAX].into()),
        ("none", TensorData::new(Vec::<f32>::new(), [0, 3])),
    ];
    all.into_iter().map(|(name, data)| (name.to_owned(), data)).collect()
}

fn sample(precision: Precision) -> Vec<u8> {
    let mut file = ModelFile::default();
    file.put("note", &"“quoted” \"text\"\n").unwrap();
    file.put_tensors("a", tensors([0.1, -2.0]));
    file.put_tensors("ab", [("other".to_owned(), [1.0f32].into())]);
    file.to_bytes(precision).unwrap()
}

#[test]
fn fields_and_tensors_come_back() {
    // The nearest half-precision number to 0.1 is 1638 / 2^14.
    for (precision, tenth) in [(Precision::F32, 0.1), (Precision::F16, 1638.0 / 16384.0)] {
        let bytes = sample(precision);
        let mut file = ModelFile::from_bytes(&bytes).unwrap();
        assert_eq!(file.to_bytes(precision).unwrap(), bytes);
        assert_eq!(file.take_tensors("a"), tensors([tenth, -2.0]));
        assert!(file.clone().take::<u32>("note").unwrap_err().to_string().contains("field `note`"));
        assert_eq!(file.take::<String>("note").unwrap(), "“quoted” \"text\"\n");
        assert_eq!(file.take::<Option<u32>>("absent"), Ok(None));
    }
}

#[test]
fn a_file_cut_at_any_length_is_said_to_be_cut_short() {
    let bytes = sample(Precision::F32);
    for length in 0..bytes.len() {
        let message = ModelFile::from_bytes(&bytes[..length]).unwrap_err().to_string();
        assert!(message.contains("cut short"), "at {length} bytes: {message}");
    }
    assert!(matches!(ModelFile::from_bytes(&[&bytes[..], b"\n"].concat()), Err(ModelFileError::Damaged(_))));
}

#[test]
fn every_flipped_bit_is_noticed() {
    let bytes = sample(Precision::F16);
    for bit in 0..8 * bytes.len() {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(ModelFile::from_bytes(&changed).is_err(), "bit {} of byte {}", bit % 8, bit / 8);
    }
}

/// A safetensors file with this metadata.
fn written_elsewhere(key: &str, value: &str) -> Vec<u8> {
    let tensor = TensorView::new(Dtype::F32, vec![1], &[0; 4]).unwrap();
    safetensors::serialize([("weight", tensor)], Some([(key.into(), value.into())].into())).unwrap()
}

#[test]
fn other_files_are_told_apart() {
    let refusal = |bytes: &[u8]| ModelFile::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(
        refusal(&written_elsewhere("format", "pt")),
        "not a Paperlens model: it is another program's safetensors file"
    );
    for bytes in [&b"\\documentclass{article}"[..], b"{\"id\": \"a paper\"}\n", &[0; 64], &[0xff; 64]] {
        assert_eq!(refusal(bytes), "not a Paperlens model: it is not a safetensors file");
    }
    assert_eq!(
        refusal(&written_elsewhere("paperlens", r#"{"format_version": 2, "layout": "new"}"#)),
        "the model file has format version 2, and this release reads up to 1; upgrade Paperlens"
    );
}

#[test]
fn a_file_serves_only_its_own_task_and_preprocessing() {
    let bytes = ModelFile::for_task("rating", 3).to_bytes(Precision::F32).unwrap();
    let open = |task, version| ModelFile::from_bytes(&bytes).unwrap().require_task(task, version);
    assert!(open("rating", 3).is_ok());
    assert_eq!(open("linking", 3).unwrap_err().to_string(), "this file is for rating, not for linking");
    assert_eq!(
        open("rating", 2).unwrap_err().to_string(),
        "the model needs preprocessing version 3, and this release has 2"
    );
}

/// Otherwise a save would replace a good file with one that cannot be loaded.
#[test]
fn what_could_not_be_read_back_is_not_written() {
    for value in [f32::NAN, f32::INFINITY] {
        let mut file = ModelFile::default();
        file.put_tensors("a", tensors([value, 0.0]));
        let message = file.to_bytes(Precision::F16).unwrap_err().to_string();
        assert!(message.contains("tensor `a.small` holds a value that is not finite"), "{message}");
    }
}
