//! The fused kernels and the portable path agree in values, attention and gradients.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::layer::{Case, Form, Kind, POOLINGS, every_kind, large};
use crate::support::{Backend, assert_close};

/// Sizes lie around the kernels' 16 lanes. Sequences are empty, shorter than a filter, or longer than a tile.
fn cases(kind: impl Strategy<Value = Kind>) -> impl Strategy<Value = Case> {
    let form = prop_oneof![
        (1usize..60).prop_map(Form::Ids),
        select(&[Form::Packed, Form::Padded, Form::Transposed, Form::Sliced][..]),
    ];
    let size = || prop_oneof![4 => 1usize..36, 1 => select(&[16, 32, 48, 64, 65, 81][..])];
    let length = prop_oneof![8 => 0usize..4, 8 => 4usize..30, 1 => 118usize..135];
    (kind, form, size(), size(), vec(length, 0..12), any::<u64>()).prop_map(
        |(kind, form, inputs, outputs, lengths, seed)| Case { kind, form, inputs, outputs, lengths, seed },
    )
}

fn agree(backend: Backend, case: &Case) {
    let outcome = case.run(backend);
    outcome.assert_close_to(&case.run(backend.rival()));
    for attention in &outcome.attention {
        let sums: Vec<f32> = attention.iter().map(|weights| weights.iter().sum()).collect();
        let ones: Vec<f32> = case.lengths.iter().map(|&length| length.min(1) as f32).collect();
        assert_close("the attention's sums", &sums, &ones);
        assert!(attention.values().iter().all(|&weight| weight >= 0.0));
    }
    // Inference keeps no tape, and so takes other branches.
    let mut inferred = case.run_on(&backend.device().without_autodiff(), backend.kernels(), 1.0);
    inferred.gradients.clone_from(&outcome.gradients);
    inferred.assert_close_to(&outcome);
}

fn conv(backend: Backend) {
    backend
        .check(48, cases((1usize..6).prop_map(|width| Kind::Conv { width })), |case| agree(backend, &case));
}

fn pooling(backend: Backend) {
    backend.check(64, cases(select(&POOLINGS[..]).prop_map(Kind::Pooling)), |case| agree(backend, &case));
}

fn acnn(backend: Backend) {
    let widths = subsequence(&[3, 1, 2, 5, 4][..], 1..=3);
    let kind = (select(&POOLINGS[..]), widths).prop_map(|(kind, widths)| Kind::Acnn(kind, widths));
    backend.check(64, cases(kind), |case| agree(backend, &case));
}

fn lstm(backend: Backend) {
    backend.check(24, cases(Just(Kind::Lstm)), |case| agree(backend, &case));
    backend.check(12, cases(Just(Kind::States)), |case| agree(backend, &case));
}

fn batches_with_nothing_to_read(backend: Backend) {
    for kind in every_kind() {
        for form in [Form::Ids(3), Form::Packed, Form::Padded] {
            for lengths in [vec![], vec![0, 0], vec![0, 1, 0]] {
                agree(backend, &Case { kind: kind.clone(), form, inputs: 3, outputs: 5, lengths, seed: 1 });
            }
        }
    }
}

fn a_large_batch(backend: Backend) {
    agree(backend, &large(Kind::Acnn(POOLINGS[0], vec![3]), Form::Ids(3000)));
}

on_each_backend!(conv, pooling, acnn, lstm, batches_with_nothing_to_read, a_large_batch);

#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn batches_of_many_pieces() {
    for kind in every_kind() {
        agree(Backend::Fused, &large(kind.clone(), Form::Ids(3000)));
        agree(Backend::Fused, &large(kind, Form::Packed));
    }
}
