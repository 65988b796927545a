//! What spares a batch the whole vocabulary: gradients by rows, the sparse Adam, plans and kept taps.

use attn_cnn::{AcnnConfig, Adam, Embedding, EmbeddingConfig, ParamSource, Sequences};
use burn::module::{Module, Param};
use burn::tensor::{Gradients, Tensor, TensorData};
use serde::Deserialize;

use crate::support::layer::{Case, Form, every_kind, large};
use crate::support::{Backend, assert_close, values};

#[derive(Deserialize)]
struct Fixture {
    rate: f64,
    clip: f64,
    batches: Vec<Vec<u32>>,
    first: Weights,
    norms: Vec<f32>,
    last: Weights,
}

#[derive(Deserialize)]
struct Weights {
    table: Vec<f32>,
    weight: Vec<f32>,
}

#[derive(Module, Debug)]
struct Projected {
    table: Embedding,
    weight: Param<Tensor<2>>,
}

fn the_sparse_adam_matches_pytorch(backend: Backend) {
    let fixture: Fixture = serde_json::from_str(include_str!("../fixtures/sparse_adam.json")).unwrap();
    let device = backend.device();
    let stored = [("table.weight".to_owned(), TensorData::new(fixture.first.table.clone(), [6, 3]))];
    let table =
        EmbeddingConfig::new(6, 3).build("table", &mut ParamSource::stored(stored.into(), &device)).unwrap();
    let weight =
        Param::from_tensor(Tensor::from_data(TensorData::new(fixture.first.weight, [3, 2]), &device));
    let mut model = Projected { table: table.with_kernels(backend.kernels()), weight };
    let mut adam =
        Adam::new(fixture.rate, fixture.clip).with_kernels(backend.kernels()).with_sparse_embeddings(true);
    let mut norms = Vec::new();
    for ids in fixture.batches {
        let vectors = model.table.forward(&Sequences::from_iter([ids])).values();
        let loss = vectors.matmul(model.weight.val()).square().sum();
        let norm;
        (model, norm) = adam.step(model, loss.backward());
        norms.extend(values(norm));
    }
    let table = values(model.table.weight.val());
    assert_close("norms", &norms, &fixture.norms);
    assert_close("table", &table, &fixture.last.table);
    assert_close("weight", &values(model.weight.val()), &fixture.last.weight);
    assert_eq!(table[15..], fixture.first.table[15..]);
}

fn planned_ids_give_the_same_bits_until_they_change(backend: Backend) {
    let device = backend.device();
    let table = EmbeddingConfig::new(9, 5).init(0, &device).unwrap();
    let acnn =
        AcnnConfig::new(5, 6).with_widths([1, 3]).init(0, &device).unwrap().with_kernels(backend.kernels());
    let run = |ids: &Sequences<u32>| {
        let output = acnn.forward(&table.forward(ids));
        let gradients = output.clone().square().sum().backward();
        (values(output), values(table.weight.grad(&gradients).unwrap()))
    };
    let mut plain = Sequences::from_iter([vec![4, 2, 4, 7], vec![], vec![2]]);
    let mut planned = plain.clone();
    planned.plan();
    assert_eq!(planned, plain);
    assert_eq!([run(&planned), run(&planned)], [run(&plain), run(&plain)]);
    plain.push([8, 0]);
    planned.push([8, 0]);
    assert_eq!(run(&planned), run(&plain));
}

on_each_backend!(the_sparse_adam_matches_pytorch, planned_ids_give_the_same_bits_until_they_change);

/// Each batch's gradient takes the place of the one before, which filled other rows.
#[test]
fn gradients_of_a_large_table_match_the_portable_path_batch_after_batch() {
    for kind in every_kind() {
        for seed in 0..3 {
            let case = Case { lengths: vec![9, 0, 2, 30], seed, ..large(kind.clone(), Form::Ids(4001)) };
            case.run(Backend::Fused).assert_close_to(&case.run(Backend::Portable));
        }
    }
}

/// Rows of 19 values straddle the pieces in which the norm is summed and the update shared out.
#[test]
fn knowing_a_gradients_rows_changes_no_bit_of_an_update() {
    for sparse in [false, true] {
        let [known, unknown] = [false, true].map(|copies| {
            let mut table = EmbeddingConfig::new(7001, 19).init(0, &Backend::Fused.device()).unwrap();
            let mut adam = Adam::new(0.1, 0.5).with_sparse_embeddings(sparse);
            let mut figures = Vec::new();
            for step in 0..4 {
                let spread = (0..900).map(|at| (at * at + step * 13) % 7001);
                let ids = Sequences::from_iter([spread.chain([0, 1724, 3449, 7000])]);
                let mut gradients: Gradients = table.forward(&ids).values().square().sum().backward();
                if copies {
                    let copy = table.weight.grad_remove(&mut gradients).unwrap() * 1.0;
                    table.weight.grad_replace(&mut gradients, copy);
                }
                let norm;
                (table, norm) = adam.step(table, gradients);
                figures.extend(values(norm));
            }
            figures.extend(values(table.weight.val()));
            figures
        });
        assert!(known == unknown, "sparse: {sparse}");
    }
}

/// The first passes multiply their own words, and later ones read the taps of the whole vocabulary.
#[test]
fn long_inference_gives_the_same_bits_and_follows_training() {
    let device = Backend::Fused.device();
    let table = EmbeddingConfig::new(40, 5).init(0, &device).unwrap();
    let acnn = AcnnConfig::new(5, 6).with_widths([2, 3]).init(0, &device).unwrap();
    let ids = Sequences::from_iter([Vec::from_iter(9..39), vec![], vec![3], vec![39, 3]]);
    let mut model = (table, acnn);
    let mut adam = Adam::new(0.1, 5.0);
    let mut outputs = Vec::new();
    for _ in 0..2 {
        let tracked = model.1.forward(&model.0.forward(&ids));
        let expected = values(tracked.clone());
        let (table, acnn) = model.valid();
        for _ in 0..12 {
            assert_eq!(values(acnn.forward(&table.forward(&ids))), expected);
        }
        outputs.push(expected);
        model = adam.step(model, tracked.sum().backward()).0;
    }
    assert_ne!(outputs[0], outputs[1]);
}
