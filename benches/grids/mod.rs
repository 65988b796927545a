//! MatchPyramid's matching, convolution and dynamic pooling, on 128 pairs of 5 to 40 words.

use attn_cnn::{DynamicPooling, EmbeddingConfig, GridConvConfig, Grids, Matching, ParamSource, Sequences};
use burn::nn::PaddingConfig2d;
use burn::nn::conv::Conv2dConfig;
use burn::tensor::activation::relu;
use burn::tensor::module::max_pool2d;
use burn::tensor::ops::MaxPoolOptions;
use burn::tensor::{Device, Distribution, Tensor};
use criterion::{BenchmarkId, Criterion};

use crate::workload::{finish, standard_batch};
use crate::{PATHS, group, passes};

const PAIRS: usize = 128;
const WORDS: u32 = 5_000;
const LONGEST: usize = 40;

fn sides() -> [Sequences<u32>; 2] {
    let sentences = standard_batch();
    let side = |first| {
        sentences.iter().skip(first).take(PAIRS).map(|words| words.iter().map(|id| id % WORDS)).collect()
    };
    [side(0), side(PAIRS)]
}

fn sizes() -> Vec<[usize; 2]> {
    let [left, right] = sides();
    left.iter().zip(right.iter()).map(|(left, right)| [left.len(), right.len()]).collect()
}

fn cells() -> usize {
    sizes().iter().map(|[rows, columns]| rows * columns).sum()
}

fn random<const D: usize>(shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::random(shape, Distribution::Default, device).set_require_grad(device.is_autodiff())
}

/// From word ids, with vectors of 50.
pub fn matching(criterion: &mut Criterion) {
    let [left, right] = sides();
    for (name, matching) in [("matching_dot", Matching::dot()), ("matching_cosine", Matching::cosine())] {
        let mut group = group(criterion, name, cells());
        for (pass, device) in passes() {
            let table = EmbeddingConfig::new(WORDS as usize, 50).init(0, &device).unwrap();
            for (path, kernels) in PATHS {
                let matching = matching.with_kernels(kernels);
                group.bench_function(BenchmarkId::new(pass, path), |bencher| {
                    bencher.iter(|| {
                        finish(matching.forward(&table.forward(&left), &table.forward(&right)).cells())
                    });
                });
            }
        }
    }
}

/// The first level of each preset: convolution, ReLU and pooling. burn's stock layers get padded images and
/// fixed windows, which is less work than dynamic pooling.
pub fn convolution(criterion: &mut Criterion) {
    for (name, filters, width, pooled) in
        [("grid_conv_iiith", 32, 3, [3, 10]), ("grid_conv_pang", 8, 5, [10, 10])]
    {
        let mut group = group(criterion, name, cells());
        for (pass, device) in passes() {
            let input = Grids::new(random([cells(), 1], &device), sizes());
            for (path, kernels) in PATHS {
                let conv = GridConvConfig::new(1, filters, width, pooled)
                    .build("conv", &mut ParamSource::seeded(0, &device));
                let conv = conv.unwrap().with_kernels(kernels);
                group.bench_function(BenchmarkId::new(pass, path), |bencher| {
                    bencher.iter(|| finish(conv.forward(&input).cells()));
                });
            }
            let conv =
                Conv2dConfig::new([1, filters], [width; 2]).with_padding(PaddingConfig2d::Same).init(&device);
            let (images, window) =
                (random([PAIRS, 1, LONGEST, LONGEST], &device), pooled.map(|parts| LONGEST / parts));
            group.bench_function(BenchmarkId::new(pass, "burn_conv2d"), |bencher| {
                bencher.iter(|| {
                    let maxima = max_pool2d(conv.forward(images.clone()), MaxPoolOptions::new(window));
                    finish(relu(maxima).flatten(1, 3))
                });
            });
        }
    }
}

/// Dynamic pooling alone, of 32 channels to 3 × 10.
pub fn pooling(criterion: &mut Criterion) {
    let mut group = group(criterion, "dynamic_pooling", cells());
    for (pass, device) in passes() {
        let input = Grids::new(random([cells(), 32], &device), sizes());
        for (path, kernels) in PATHS {
            let pooling = DynamicPooling::new([3, 10]).unwrap().with_kernels(kernels);
            group.bench_function(BenchmarkId::new(pass, path), |bencher| {
                bencher.iter(|| finish(pooling.forward(&input).cells()));
            });
        }
    }
}
