//! Paperlens's side of `peers/compare.py`: the measurements of `peers/mhcnn_torch.py`, as one line of JSON.
//!
//! `cargo bench --bench peer -- kernel`, or `cargo bench --bench peer -- train CORPUS`.

mod workload;

use std::time::Instant;

use attn_cnn::Kernels;
use burn::tensor::Device;
use mhcnn::{EncodedPaper, Mhcnn};
use paper_train::Classifier;
use paperlens::{Corpus, DeviceChoice, Rater, RaterConfig, RaterKind};
use serde_json::{Value, json};
use workload::{WordLevel, finish, standard_batch};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// As in the peer, the first run is a warm-up.
fn median_seconds<T>(repeats: usize, mut run: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let started = Instant::now();
        std::hint::black_box(run());
        started.elapsed().as_secs_f64()
    };
    let mut times = (0..=repeats).map(time).collect::<Vec<_>>().split_off(1);
    times.sort_by(f64::total_cmp);
    times[repeats / 2]
}

fn kernel(device: &Device) -> Value {
    let sentences = standard_batch();
    let [forward, both] = [device.clone(), device.clone().autodiff()].map(|device| {
        let model = WordLevel::new(Kernels::Auto, &device);
        1e3 * median_seconds(15, || finish(model.forward(&sentences)))
    });
    json!({ "tokens": sentences.values().len(), "forward_ms": forward, "forward_backward_ms": both })
}

/// One real epoch of the published model, and then inference on the test papers.
fn train(path: &str, device: &Device) -> Outcome<Value> {
    let (corpus, mut config) = (Corpus::read(path)?, RaterConfig::new(RaterKind::Mhcnn));
    config.train.epochs = 1;
    let (rater, parts) = (Rater::train(&corpus, &config, device, |_| ())?, corpus.round(0)?);
    let model = Mhcnn::new(&config.mhcnn, &parts.train, 0, device)?;
    let encoded: Vec<_> = parts.test.iter().map(|paper| model.encode(paper)).collect();
    let tokens = encoded.iter().map(EncodedPaper::tokens).sum::<usize>() as f64;
    Ok(json!({
        "words": model.lexicon().words.len(),
        "authors": model.lexicon().authors.len(),
        "train_tokens_per_s": rater.record().train_tokens_per_s(),
        "infer_tokens_per_s": tokens / median_seconds(3, || model.log_odds(&encoded)),
        "infer_from_text_tokens_per_s": tokens / median_seconds(3, || rater.probabilities(&parts.test)),
    }))
}

fn main() -> Outcome<()> {
    let (arguments, device): (Vec<String>, _) = (std::env::args().collect(), DeviceChoice::Cpu.open()?);
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[1..] {
        ["kernel", ..] => println!("{}", kernel(&device)),
        ["train", corpus, ..] => println!("{}", train(corpus, &device)?),
        // A plain `cargo bench` comes here.
        _ => eprintln!("peers/compare.py runs this benchmark"),
    }
    Ok(())
}
