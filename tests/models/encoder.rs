//! The pretrained encoder against `transformers`, whose side is `tests/fixtures/tiny_bert.py`.

use std::fs;
use std::path::{Path, PathBuf};

use attn_cnn::{AcnnConfig, Matching};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};
use text_encoder::Encoder;

use crate::support::{Backend, assert_within, largest, values};

on_each_backend!(a_tiny_bert_gives_the_tokens_and_vectors_of_transformers, the_vectors_feed_the_layers);

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn load(folder: impl AsRef<Path>, backend: Backend) -> Result<Encoder, text_encoder::Error> {
    Encoder::load_with(folder, &backend.device(), backend.kernels())
}

/// Returns the texts that were cut.
fn assert_as_transformers(encoder: &Encoder, expected: &str, slack: f32) -> Vec<usize> {
    let bytes = fs::read(fixture(expected)).unwrap();
    let header = SafeTensors::read_metadata(&bytes).unwrap().1;
    let cases: Vec<(String, Vec<u32>)> =
        serde_json::from_str(&header.metadata().as_ref().unwrap()["cases"]).unwrap();
    let vectors = SafeTensors::deserialize(&bytes).unwrap().tensor("vectors").unwrap();
    let vectors = Vec::from_iter(vectors.data().as_chunks().0.iter().copied().map(f32::from_le_bytes));
    let (texts, ids): (Vec<String>, Vec<Vec<u32>>) = cases.into_iter().unzip();

    let mut reports = Vec::new();
    let encoding = encoder.encode_with_progress(&texts, |progress| reports.push(progress.done)).unwrap();
    assert_eq!(Vec::from_iter(encoding.tokens.iter()), ids);
    assert!(encoding.vectors.lengths().eq(ids.iter().map(Vec::len)));
    assert_within("vectors", &values(encoding.vectors.values()), &vectors, slack);
    assert!(reports.is_sorted() && reports.last() == Some(&texts.len()), "{reports:?}");
    encoding.cut
}

fn a_tiny_bert_gives_the_tokens_and_vectors_of_transformers(backend: Backend) {
    let encoder = load(fixture("tiny-bert"), backend).unwrap();
    assert_eq!(assert_as_transformers(&encoder, "tiny-bert.safetensors", 1e-4), [6]);
    assert!(encoder.encode(&[""; 0]).unwrap().vectors.is_empty());
}

#[test]
#[ignore = "needs intfloat/e5-small-v2 in the folder that PAPERLENS_ENCODER names"]
fn the_pretrained_encoder_gives_the_vectors_of_transformers() {
    let folder = std::env::var_os("PAPERLENS_ENCODER").expect("PAPERLENS_ENCODER is not set");
    for backend in [Backend::Fused, Backend::Portable] {
        assert_as_transformers(&load(&folder, backend).unwrap(), "e5-small-v2.safetensors", 1e-4);
    }
}

fn the_vectors_feed_the_layers(backend: Backend) {
    let encoder = load(fixture("tiny-bert"), backend).unwrap();
    let vectors = encoder.encode(&["the sea"]).unwrap().vectors;
    let cosines = values(Matching::cosine().forward(&vectors, &vectors).cells());
    assert_within("diagonal", &Vec::from_iter(cosines.iter().copied().step_by(5)), &[1.0; 4], 1e-5);
    assert!(cosines[1] < 0.99);

    let acnn = AcnnConfig::new(encoder.width(), 4).init(0, &backend.device()).unwrap();
    assert!(largest(&values(acnn.forward(&vectors))) > 0.0);
}

#[test]
fn a_text_has_the_same_vectors_in_any_batch() {
    let encoder = load(fixture("tiny-bert"), Backend::Fused).unwrap();
    let texts = Vec::from_iter((0..90).map(|count| "gulls nest ".repeat(count * 7 % 30)));
    let alone = texts.iter().flat_map(|text| values(encoder.encode(&[text]).unwrap().vectors.values()));
    assert_eq!(values(encoder.encode(&texts).unwrap().vectors.values()), Vec::from_iter(alone));
}

/// The tiny model, with one file changed.
fn changed(file: &str, change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> Result<Encoder, text_encoder::Error> {
    let folder = tempfile::tempdir().unwrap();
    for name in Encoder::FILES {
        fs::copy(fixture("tiny-bert").join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join(file);
    fs::write(&path, change(fs::read(&path).unwrap())).unwrap();
    load(&folder, Backend::Fused)
}

#[test]
fn older_names_half_precision_and_a_byte_order_mark_are_read() {
    let halved = changed("model.safetensors", |bytes| {
        let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
        let upper_halves =
            |view: &TensorView| Vec::from_iter(view.data().chunks(4).flat_map(|word| [word[2], word[3]]));
        let data = Vec::from_iter(tensors.iter().map(|(_, view)| upper_halves(view)));
        let renamed = tensors.iter().zip(&data).map(|((name, view), data)| {
            let name = format!(
                "bert.{}",
                name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
            );
            (name, TensorView::new(Dtype::BF16, view.shape().into(), data).unwrap())
        });
        safetensors::serialize(renamed, None).unwrap()
    });
    assert_as_transformers(&halved.unwrap(), "tiny-bert.safetensors", 0.15);
    for file in ["config.json", "tokenizer.json"] {
        let marked = changed(file, |bytes| ["\u{feff}".as_bytes(), &bytes].concat());
        assert_as_transformers(&marked.unwrap(), "tiny-bert.safetensors", 1e-4);
    }
}

#[test]
fn a_model_that_cannot_be_run_is_refused_by_its_file_and_cause() {
    let with_setting = |name: &str, value: Value| {
        changed("config.json", |bytes| {
            let mut config: Value = serde_json::from_slice(&bytes).unwrap();
            config[name] = value;
            config.to_string().into()
        })
    };
    let cases = [
        (with_setting("model_type", json!("roberta")), "config.json: its `model_type` is `roberta`"),
        (with_setting("hidden_act", json!("relu")), "config.json: its `hidden_act` is `relu`"),
        (with_setting("num_attention_heads", json!(0)), "`num_attention_heads` must be at least 1"),
        (with_setting("num_attention_heads", json!(4)), "not a multiple"),
        (with_setting("num_hidden_layers", json!(u64::MAX)), "no tensor `encoder.layer.2."),
        (with_setting("intermediate_size", json!(71)), "is [70, 18], but config.json asks for [71, 18]"),
        (with_setting("vocab_size", json!(9)), "tokenizer.json: it has the token"),
        (changed("tokenizer.json", |_| "<html>".into()), "tokenizer.json: it cannot be read"),
        (changed("model.safetensors", |bytes| bytes[..9000].into()), "model.safetensors: it is cut short"),
        (changed("model.safetensors", |_| "version https://git-lfs.github.com/spec/v1".into()), "Git LFS"),
        (load(fixture("missing"), Backend::Fused), "config.json: "),
    ];
    for (outcome, expected) in cases {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
