//! Paperlens's side of `peers/compare.py`: the measurements of the PyTorch peers, as one line of JSON.
//!
//! `cargo bench --bench peer -- --help` lists them. One more times our kernels beside burn's stock ones.

mod pairs;
mod stock;
mod workload;

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use attn_cnn::{Kernels, Sequences};
use burn::tensor::Device;
use clap::{Parser, Subcommand};
use mhcnn::{EncodedPaper, Mhcnn};
use paper_train::Classifier;
use paperlens::{Corpus, DeviceChoice, Rater, RaterConfig, RaterKind};
use serde_json::{Value, json};
use workload::{FEATURES, Training, WIDTH, WordLevel, finish, standard_batch};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    job: Option<Job>,
    /// Where to compute: auto, cpu, ndarray or wgpu
    #[arg(long, global = true, default_value = "cpu")]
    device: DeviceChoice,
    /// `cargo bench` passes this
    #[arg(long = "bench", global = true, hide = true)]
    _bench: bool,
    /// What a plain `cargo bench` passes to every benchmark
    #[arg(hide = true)]
    _filter: Option<String>,
}

#[derive(Subcommand)]
enum Job {
    /// The word-level ACNN on the standard batch
    Kernel,
    /// The first training step, a whole epoch with each kind of Adam, and inference
    Train { corpus: PathBuf },
    /// Training and scoring MatchPyramid on the folder that `data fetch msrp` wrote
    Pairs { msrp: PathBuf },
    /// Our kernels beside burn's stock operations
    Stock {
        /// How much of the standard batch to take
        #[arg(long, default_value_t = 4096, value_parser = clap::value_parser!(u16).range(64..=4096))]
        sentences: u16,
        #[arg(long, default_value = "5")]
        repeats: NonZero<usize>,
    },
}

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
    json!({
        "tokens": sentences.values().len(),
        "forward_ms": forward,
        "forward_backward_ms": both,
        "forward_backward_flop": 3 * forward_flop(&sentences),
    })
}

/// The operations in the forward pass's two matrix products. The backward pass has twice as many.
fn forward_flop(sentences: &Sequences<u32>) -> usize {
    let distinct = HashSet::<&u32>::from_iter(sentences.values()).len();
    let windows: usize = sentences.iter().map(|words| words.len() + 1 - WIDTH).sum();
    2 * FEATURES * FEATURES * (WIDTH * distinct + windows)
}

/// The published model's first step, one real epoch with each kind of Adam, and then inference on the test papers.
fn train(path: &Path, device: &Device) -> Outcome<Value> {
    let (corpus, mut config) = (Corpus::read(path)?, RaterConfig::new(RaterKind::Mhcnn));
    config.train.epochs = 1;
    let parts = corpus.round(0)?;
    let model = Mhcnn::new(&config.mhcnn, &parts.train, 0, device)?;
    let batch = parts.train.iter().take(config.train.batch_size).map(|paper| model.encode(paper));
    let (mut first, started) = (Training::new(model.clone(), batch.collect()), Instant::now());
    first.step();
    let first_step = started.elapsed().as_secs_f64();
    drop(first);

    let rater = Rater::train(&corpus, &config, device, |_| ())?;
    config.train.sparse_embeddings = true;
    let sparse = Rater::train(&corpus, &config, device, |_| ())?;
    let encoded: Vec<_> = parts.test.iter().map(|paper| model.encode(paper)).collect();
    let tokens = encoded.iter().map(EncodedPaper::tokens).sum::<usize>() as f64;
    Ok(json!({
        "words": model.lexicon().words.len(),
        "authors": model.lexicon().authors.len(),
        "first_step_s": first_step,
        "train_tokens_per_s": rater.record().train_tokens_per_s(),
        "train_sparse_tokens_per_s": sparse.record().train_tokens_per_s(),
        "infer_tokens_per_s": tokens / median_seconds(3, || model.log_odds(&encoded)),
        "infer_from_text_tokens_per_s": tokens / median_seconds(3, || rater.probabilities(&parts.test)),
    }))
}

fn adapter(device: &Device) -> Option<String> {
    #[cfg(feature = "wgpu")]
    return device.identity().map(|identity| identity.name);
    #[cfg(not(feature = "wgpu"))]
    {
        let _ = device;
        None
    }
}

fn run(job: Job, choice: DeviceChoice) -> Outcome<()> {
    let started = Instant::now();
    let device = choice.open()?;
    let (opening, name) = (started.elapsed().as_secs_f64(), adapter(&device).unwrap_or("CPU".into()));
    let mut result = match job {
        Job::Kernel => kernel(&device),
        Job::Train { corpus } => train(&corpus, &device)?,
        Job::Pairs { msrp } => pairs::measure(&msrp, &device)?,
        Job::Stock { sentences, repeats } => {
            println!("On {name}, with {sentences} sentences; medians of {repeats} rounds.\n");
            let batch = standard_batch();
            let batch = batch.iter().take(sentences.into()).map(|ids| ids.iter().copied());
            stock::compare(&batch.collect(), repeats.get(), &device);
            return Ok(());
        }
    };
    (result["device"], result["opening_s"]) = (name.into(), opening.into());
    println!("{result}");
    Ok(())
}

fn main() -> ExitCode {
    let Arguments { job, device, .. } = Arguments::parse();
    // A plain `cargo bench` names no job.
    match job.map(|job| run(job, device)) {
        None => eprintln!("peers/compare.py runs this benchmark"),
        Some(Ok(())) => {}
        Some(Err(error)) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
