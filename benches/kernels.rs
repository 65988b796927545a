//! The fused kernels beside the portable path and burn's `conv1d`, and whole training steps.
//!
//! criterion owns the command line, so `PAPERLENS_DEVICE` stands for `--device`. The default is `cpu`.

mod grids;
mod workload;

use std::time::Duration;

use attn_cnn::{ConvConfig, Kernels, LstmConfig, PoolingConfig, Ragged, Sequences};
use burn::tensor::{Device, Distribution, Tensor};
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use paper_train::DeviceChoice;
use workload::{FEATURES, Padded, Training, WIDTH, WordLevel, embedding, finish, standard_batch};

const PATHS: [(&str, Kernels); 2] = [("fused", Kernels::Auto), ("portable", Kernels::Portable)];

fn passes() -> [(&'static str, Device); 2] {
    let choice = std::env::var("PAPERLENS_DEVICE").map_or(Ok(DeviceChoice::Cpu), |name| name.parse());
    let device = choice.and_then(DeviceChoice::open).unwrap_or_else(|cause| {
        eprintln!("error: {cause}");
        std::process::exit(1)
    });
    [("forward", device.clone()), ("with_backward", device.autodiff())]
}

fn group<'a>(criterion: &'a mut Criterion, name: &str, tokens: usize) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(tokens as u64));
    group
}

/// Convolution alone, and convolution with attentive pooling, from token ids.
fn word_level(criterion: &mut Criterion) {
    let sentences = standard_batch();
    for (name, pools) in [("acnn", true), ("conv", false)] {
        let mut group = group(criterion, name, sentences.values().len());
        for (pass, device) in passes() {
            for (path, kernels) in PATHS {
                let (model, words) = (WordLevel::new(kernels, &device), embedding(&device));
                let conv = ConvConfig::new(FEATURES, FEATURES, WIDTH)
                    .init(0, &device)
                    .unwrap()
                    .with_kernels(kernels);
                group.bench_function(BenchmarkId::new(pass, path), |bencher| match pools {
                    true => bencher.iter(|| finish(model.forward(&sentences))),
                    false => bencher.iter(|| finish(conv.forward(&words.forward(&sentences)).values())),
                });
            }
            let padded = Padded::new(&sentences, &device);
            group.bench_function(BenchmarkId::new(pass, "burn_conv1d"), |bencher| {
                bencher
                    .iter(|| finish(if pools { padded.forward() } else { padded.convolve().flatten(1, 2) }))
            });
        }
    }
}

/// Attentive pooling of dense vectors.
fn pooling(criterion: &mut Criterion) {
    let sentences = standard_batch();
    let mut group = group(criterion, "pooling", sentences.values().len());
    for (pass, device) in passes() {
        let values = Tensor::random([sentences.values().len(), FEATURES], Distribution::Default, &device);
        let input =
            Ragged::new(values.set_require_grad(device.is_autodiff()), sentences.iter().map(<[u32]>::len));
        for (path, kernels) in PATHS {
            let pooling = PoolingConfig::new(FEATURES).init(0, &device).unwrap().with_kernels(kernels);
            group.bench_function(BenchmarkId::new(pass, path), |bencher| {
                bencher.iter(|| finish(pooling.forward(&input)))
            });
        }
    }
}

/// 32 sequences at two lengths, with backward. Equal throughput means time linear in the length.
fn lstm(criterion: &mut Criterion) {
    let ([_, (_, device)], words) = (passes(), standard_batch());
    let embedding = embedding(&device);
    for length in [100, 1000] {
        let batch: Sequences<u32> =
            words.values().chunks(length).take(32).map(|ids| ids.iter().copied()).collect();
        let mut group = group(criterion, "lstm", 32 * length);
        for (path, kernels) in PATHS {
            let lstm = LstmConfig::new(FEATURES, FEATURES).init(0, &device).unwrap().with_kernels(kernels);
            group.bench_function(BenchmarkId::new(path, length), |bencher| {
                bencher.iter(|| finish(lstm.forward(&embedding.forward(&batch))));
            });
        }
    }
}

/// Batching, forward, backward, clipping and Adam, on the standard batch dealt out to 32 synthetic papers.
fn training_step(criterion: &mut Criterion) {
    let (sentences, [_, (_, device)]) = (standard_batch(), passes());
    let mut group = group(criterion, "training_step", sentences.values().len());
    for (path, kernels) in PATHS {
        let mut training = Training::of_sentences(&sentences, kernels, &device);
        group.bench_function(path, |bencher| bencher.iter(|| training.step()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = word_level, pooling, lstm, training_step, grids::matching, grids::convolution, grids::pooling
}
criterion_main!(benches);
