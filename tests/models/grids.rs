//! Matching, convolution and dynamic pooling over grids: by hand, and each implementation against another.

use attn_cnn::{DynamicPooling, GridConvConfig, Grids, Matching, ParamSource, Ragged, Sequences};
use burn::tensor::{Device, Tensor, TensorData};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Backend, Named, assert_close, assert_gradients_close, values};

fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = values.len() / columns;
    Tensor::from_data(TensorData::new(values, [rows, columns]), device).require_grad()
}

fn random(rng: &mut ChaCha8Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| rng.random_range(-1.0..1.0)).collect()
}

/// The output, and the gradients of the named leaves under a random gradient from above.
fn outcome(
    output: Tensor<2>,
    leaves: &[(&str, &Tensor<2>)],
    mut more: impl FnMut(&burn::tensor::Gradients) -> Named,
) -> (Vec<f32>, Named) {
    let ([rows, columns], mut named) = (output.dims(), Named::new());
    if !leaves.is_empty() {
        let above = random(&mut ChaCha8Rng::seed_from_u64(9), rows * columns);
        let above = Tensor::from_data(TensorData::new(above, [rows, columns]), &output.device());
        let gradients = (output.clone() * above).sum().backward();
        named = more(&gradients);
        named.extend(
            leaves.iter().map(|(name, leaf)| (name.to_string(), leaf.grad(&gradients).unwrap().into_data())),
        );
    }
    (values(output), named)
}

fn agree(backend: Backend, run: impl Fn(Backend) -> (Vec<f32>, Named)) {
    let (actual, expected) = (run(backend), run(backend.rival()));
    assert_close("output", &actual.0, &expected.0);
    assert_gradients_close(&actual.1, &expected.1);
}

/// Sizes that are empty, smaller than a filter or the pooled size, or wider than a register.
fn sizes() -> impl Strategy<Value = Vec<[usize; 2]>> {
    let side = || prop_oneof![3 => 0usize..4, 6 => 4usize..20, 1 => 30usize..50];
    vec([side(), side()], 0..14)
}

fn matching_by_hand(backend: Backend) {
    let table = matrix(vec![3.0, 4.0, 0.0, 2.0, 0.0, 0.0], 2, &backend.device());
    let side = |ids: [&[u32]; 3]| -> Sequences<u32> { ids.iter().map(|ids| ids.iter().copied()).collect() };
    let ids = [side([&[0, 1], &[], &[1]]), side([&[1, 0, 2], &[0], &[1]])];
    let [left, right] = ids.clone().map(|ids| Ragged::lookup(table.clone(), ids));
    let cells = |matching: Matching| {
        let grids = matching.with_kernels(backend.kernels()).forward(&left, &right);
        assert_eq!(grids.sizes(), [[2, 3], [0, 1], [1, 1]]);
        values(grids.cells())
    };
    assert_close("dot", &cells(Matching::dot()), &[8.0, 25.0, 0.0, 4.0, 8.0, 0.0, 4.0]);
    assert_close("cosine", &cells(Matching::cosine()), &[0.8, 1.0, 0.0, 1.0, 0.8, 0.0, 1.0]);
    let exact = Grids::exact_matches(&ids[0], &ids[1], &backend.device());
    assert_eq!(values(exact.cells()), [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
}

fn pooling_by_hand(backend: Backend) {
    // Three columns in two parts overlap in the middle; one cell is repeated; no cell gives zeros.
    let cells = matrix(vec![1.0, 5.0, 2.0, -4.0, -6.0, -3.0, -7.0], 1, &backend.device());
    let pooling = DynamicPooling::new([2, 2]).unwrap().with_kernels(backend.kernels());
    let pooled = pooling.forward(&Grids::new(cells.clone(), [[2, 3], [3, 0], [1, 1]])).cells();
    assert_eq!(values(pooled.clone()), [5.0, 5.0, -4.0, -3.0, 0.0, 0.0, 0.0, 0.0, -7.0, -7.0, -7.0, -7.0]);
    assert_eq!(values(cells.grad(&pooled.sum().backward()).unwrap()), [0.0, 2.0, 0.0, 1.0, 0.0, 1.0, 4.0]);
}

fn matching(backend: Backend) {
    let cases = (sizes(), prop_oneof![2usize..20, Just(50)], any::<[bool; 2]>(), any::<u64>());
    backend.check(64, cases, |(sizes, features, [cosine, shared], seed)| {
        agree(backend, |backend| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let [first, second] =
                [30, 41].map(|rows| matrix(random(&mut rng, rows * features), features, &backend.device()));
            let second = if shared { first.clone() } else { second };
            let [left, right] = [(0, &first), (1, &second)].map(|(side, table)| {
                let mut ids = Sequences::new();
                sizes.iter().for_each(|size| ids.push((0..size[side]).map(|_| rng.random_range(0..30))));
                Ragged::lookup(table.clone(), ids)
            });
            let matching = if cosine { Matching::cosine() } else { Matching::dot() };
            let cells = matching.with_kernels(backend.kernels()).forward(&left, &right).cells();
            let leaves =
                if cells.dims()[0] == 0 { vec![] } else { vec![("left", &first), ("right", &second)] };
            outcome(cells, &leaves, |_| Named::new())
        });
    });
}

fn pooling(backend: Backend) {
    backend.check(
        48,
        (sizes(), 1usize..20, [1usize..7, 1usize..7], any::<u64>()),
        |(sizes, channels, size, seed)| {
            agree(backend, |backend| {
                // No two values are equal, because backends may give a tie's gradient to either.
                let count = sizes.iter().map(|[rows, columns]| rows * columns * channels).sum::<usize>();
                let mut all: Vec<f32> = (0..count).map(|index| index as f32 - count as f32 / 2.0).collect();
                all.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
                let cells = matrix(all, channels, &backend.device());
                let pooling = DynamicPooling::new(size).unwrap().with_kernels(backend.kernels());
                let pooled = pooling.forward(&Grids::new(cells.clone(), sizes.clone())).cells();
                outcome(pooled, &Vec::from_iter((count > 0).then_some(("cells", &cells))), |_| Named::new())
            });
        },
    );
}

fn convolution(backend: Backend) {
    let shape =
        (select(&[1usize, 1, 2, 3, 8][..]), prop_oneof![1usize..20, Just(32)], select(&[1usize, 3, 5][..]));
    backend.check(
        64,
        (sizes(), shape, [1usize..7, 1usize..7], any::<u64>()),
        |(sizes, shape, pooled, seed)| {
            agree(backend, |backend| {
                let ((inputs, filters, width), device) = (shape, backend.device());
                let mut source = ParamSource::seeded(seed, &device);
                let conv =
                    GridConvConfig::new(inputs, filters, width, pooled).build("conv", &mut source).unwrap();
                let (conv, names) = (conv.with_kernels(backend.kernels()), source.finish().unwrap());
                let count = sizes.iter().map(|[rows, columns]| rows * columns * inputs).sum::<usize>();
                let cells = matrix(random(&mut ChaCha8Rng::seed_from_u64(seed), count), inputs, &device);
                let output = conv.forward(&Grids::new(cells.clone(), sizes.clone()));
                assert_eq!((output.sizes(), output.channels()), (&vec![pooled; sizes.len()][..], filters));
                let leaves = Vec::from_iter((count > 0).then_some(("cells", &cells)));
                outcome(output.cells(), &leaves, |gradients| names.gradients(&conv, gradients))
            });
        },
    );
}

on_each_backend!(matching_by_hand, pooling_by_hand, matching, pooling, convolution);

#[test]
fn bad_settings_are_named() {
    let fault = |config: GridConvConfig| config.check().unwrap_err().to_string();
    assert_eq!(fault(GridConvConfig::new(1, 8, 4, [2, 2])), "setting `width` must be odd, but is 4");
    assert_eq!(fault(GridConvConfig::new(1, 8, 3, [2, 0])), "setting `pooled` must be at least 1, but is 0");
    assert_eq!(fault(GridConvConfig::new(1, 0, 3, [2, 2])), "setting `filters` must be at least 1, but is 0");
}
