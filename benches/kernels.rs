//! The fused kernels beside the portable path and burn's `conv1d`, and whole training steps.

mod grids;
mod workload;

use std::time::Duration;

use attn_cnn::{ConvConfig, Kernels, LstmConfig, PoolingConfig, Ragged, Sequences};
use burn::module::Module;
use burn::nn::LinearConfig;
use burn::nn::conv::Conv1dConfig;
use burn::tensor::activation::{relu, softmax};
use burn::tensor::{Bool, Device, Distribution, Int, Tensor, TensorData};
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use mhcnn::{Mhcnn, MhcnnConfig};
use paper_corpus::{Paper, Section};
use paper_train::{Adam, Classifier, DeviceChoice, Noise};
use workload::{FEATURES, WordLevel, finish, standard_batch};

const PATHS: [(&str, Kernels); 2] = [("fused", Kernels::Auto), ("portable", Kernels::Portable)];
const WIDTH: usize = 3;

fn passes() -> [(&'static str, Device); 2] {
    let device = DeviceChoice::Cpu.open().expect("the benchmarks need the feature `flex`");
    [("forward", device.clone()), ("with_backward", device.autodiff())]
}

fn group<'a>(criterion: &'a mut Criterion, name: &str, tokens: usize) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(tokens as u64));
    group
}

/// The batch as `conv1d` needs it: ids padded to the longest sentence, and which windows are padding.
fn padded(sentences: &Sequences<u32>, device: &Device) -> (Tensor<2, Int>, Tensor<3, Bool>) {
    let (count, longest) = (sentences.len(), sentences.iter().map(<[u32]>::len).max().unwrap_or(WIDTH));
    let ids =
        sentences.iter().flat_map(|words| (0..longest).map(|at| words.get(at).map_or(0, |&id| id as i32)));
    let padding = sentences.iter().flat_map(|words| (WIDTH..=longest).map(|end| end > words.len()));
    (
        Tensor::from_data(TensorData::new(ids.collect(), [count, longest]), device),
        Tensor::from_data(TensorData::new(padding.collect(), [count, longest + 1 - WIDTH, 1]), device),
    )
}

/// Convolution alone, and convolution with attentive pooling, from token ids.
fn word_level(criterion: &mut Criterion) {
    let sentences = standard_batch();
    for (name, pools) in [("acnn", true), ("conv", false)] {
        let mut group = group(criterion, name, sentences.values().len());
        for (pass, device) in passes() {
            for (path, kernels) in PATHS {
                let model = WordLevel::new(kernels, &device);
                let conv = ConvConfig::new(FEATURES, FEATURES, WIDTH)
                    .init(0, &device)
                    .unwrap()
                    .with_kernels(kernels);
                group.bench_function(BenchmarkId::new(pass, path), |bencher| match pools {
                    true => bencher.iter(|| finish(model.forward(&sentences))),
                    false => {
                        bencher.iter(|| finish(conv.forward(&model.embedding.forward(&sentences)).values()))
                    }
                });
            }
            let (table, (ids, padding)) =
                (WordLevel::new(Kernels::Auto, &device).embedding.weight, padded(&sentences, &device));
            let conv = Conv1dConfig::new(FEATURES, FEATURES, WIDTH).init(&device);
            let (project, context) = (
                LinearConfig::new(FEATURES, FEATURES).init(&device),
                LinearConfig::new(FEATURES, 1).init(&device),
            );
            group.bench_function(BenchmarkId::new(pass, "burn_conv1d"), |bencher| {
                bencher.iter(|| {
                    let words = burn::tensor::module::embedding(table.val(), ids.clone());
                    let features = relu(conv.forward(words.swap_dims(1, 2)));
                    if !pools {
                        return finish(features.flatten(1, 2));
                    }
                    let hidden = project.forward(features.swap_dims(1, 2)).tanh();
                    let weights =
                        softmax(context.forward(hidden.clone()).mask_fill(padding.clone(), -1e9), 1);
                    finish((hidden * weights).sum_dim(1).flatten(1, 2))
                });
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
    let embedding = WordLevel::new(Kernels::Auto, &device).embedding;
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
    let spell = |words: &[u32]| words.iter().map(|id| format!("w{id} ")).collect::<String>();
    let (sentences, [_, (_, device)]) = (standard_batch(), passes());
    let texts: Vec<String> = sentences.iter().map(spell).collect();
    let paper = |texts: &[String]| {
        let mut paper = Paper::new("synthetic");
        Section::BODY
            .into_iter()
            .zip(texts.chunks(26))
            .for_each(|(section, own)| paper.set_section(section, own.to_vec()));
        paper
    };
    let papers: Vec<Paper> = texts.chunks(128).map(paper).collect();
    let labels: Vec<bool> = (0..papers.len()).map(|index| index % 2 == 0).collect();
    let mut group = group(criterion, "training_step", sentences.values().len());
    for (path, kernels) in PATHS {
        let model =
            Mhcnn::new(&MhcnnConfig::paper(), &papers.iter().collect::<Vec<_>>(), 0, &device).unwrap();
        let encoded: Vec<_> = papers.iter().map(|paper| model.encode(paper)).collect();
        // So slow a rate that the model never fits the batch, which would change the arithmetic.
        let (mut model, mut adam) = (Some(model.with_kernels(kernels).train()), Adam::new(1e-7, 5.0));
        group.bench_function(path, |bencher| {
            bencher.iter(|| {
                let before = model.take().expect("put back below");
                let noise = &mut Noise::new(0, 0);
                let loss = before.loss(&before.batch(&Vec::from_iter(&encoded), noise), &labels, noise);
                model = Some(adam.step(before, loss.backward()).0);
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = word_level, pooling, lstm, training_step, grids::matching, grids::convolution, grids::pooling
}
criterion_main!(benches);
