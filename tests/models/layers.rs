//! The layers amid the rest of burn, and from one call to the next.

use attn_cnn::{AcnnConfig, Embedding, EmbeddingConfig, Kernels, LstmConfig, PoolingConfig, PoolingKind};
use attn_cnn::{ParamSource, Ragged, Sequences, linear};
use burn::module::Module;
use burn::tensor::{DType, Tensor, TensorData};
use paper_train::Adam;
use safetensors::SafeTensors;

use crate::support::layer::{Case, Form, Kind, POOLINGS, every_kind, large};
use crate::support::{Backend, Named, assert_all_close, assert_close, floats, values};

fn small(kind: Kind) -> Case {
    Case { lengths: vec![5, 0, 1, 9], ..large(kind, Form::Ids(11)) }
}

fn pooling_and_sums_by_hand(backend: Backend) {
    let device = backend.device();
    // The padding is never read.
    let pad = [f32::NAN; 2];
    let padded = [[[1.0, -4.0], [3.0, -2.0]], [pad, pad], [[-5.0, 6.0], pad]];
    let input = Ragged::from_padded(Tensor::from_data(padded, &device), &[2, 0, 1]);
    let pool = |kind| {
        let layer = PoolingConfig::new(2).with_kind(kind).init(0, &device).unwrap();
        values(layer.with_kernels(backend.kernels()).forward(&input))
    };
    assert_eq!(values(input.values()), [1.0, -4.0, 3.0, -2.0, -5.0, 6.0]);
    assert_eq!(values(input.sum()), [4.0, -6.0, 0.0, 0.0, -5.0, 6.0]);
    assert_eq!(pool(PoolingKind::Mean), [2.0, -3.0, 0.0, 0.0, -5.0, 6.0]);
    assert_eq!(pool(PoolingKind::Max), [3.0, -2.0, 0.0, 0.0, -5.0, 6.0]);
    assert!(pool(PoolingKind::Attentive).iter().all(|value| value.is_finite()));
}

fn linear_by_hand(backend: Backend) {
    let device = backend.device();
    let input = Tensor::<2>::from_data([[1.0, 2.0, 3.0], [0.0, -1.0, 4.0]], &device).require_grad();
    let weight = Tensor::<2>::from_data([[1.0, 0.0], [2.0, -1.0], [0.5, 3.0]], &device).require_grad();
    let bias = Tensor::<1>::from_data([10.0, 20.0], &device).require_grad();
    assert_eq!(values(linear(input.clone(), weight.clone(), None)), [6.5, 7.0, 0.0, 13.0]);
    assert_eq!(linear(Tensor::zeros([0, 3], &device), weight.clone(), None).dims(), [0, 2]);

    let output = linear(input.clone(), weight.clone(), Some(bias.clone()));
    let all = (output.clone() * Tensor::from_data([[1.0, 2.0], [3.0, 4.0]], &device)).sum().backward();
    assert_eq!(values(output), [16.5, 27.0, 10.0, 33.0]);
    assert_eq!(values(input.grad(&all).unwrap()), [1.0, 0.0, 6.5, 3.0, 2.0, 13.5]);
    assert_eq!(values(weight.grad(&all).unwrap()), [1.0, 2.0, -1.0, 0.0, 15.0, 22.0]);
    assert_eq!(values(bias.grad(&all).unwrap()), [4.0, 6.0]);
}

fn weighted_sum_by_hand(backend: Backend) {
    let device = backend.device();
    let table = Tensor::<2>::from_data([[1.0, 2.0], [7.0, 7.0], [-3.0, 5.0]], &device).require_grad();
    let weights = Tensor::<1>::from_data([2.0, -1.0], &device).require_grad();
    let sums = |ids: &[[u32; 2]]| {
        Ragged::lookup(table.clone(), ids.iter().copied().collect()).weighted_sum(weights.clone())
    };
    let output = sums(&[[0, 2], [2, 2]]);
    let all = (output.clone() * Tensor::from_data([[1.0, 2.0], [3.0, 4.0]], &device)).sum().backward();
    assert_eq!((values(output), sums(&[]).dims()), (vec![5.0, -1.0, -3.0, 5.0], [0, 2]));
    assert_eq!(values(table.grad(&all).unwrap()), [2.0, 4.0, 0.0, 0.0, 2.0, 2.0]);
    assert_eq!(values(weights.grad(&all).unwrap()), [16.0, 18.0]);
}

fn attention_survives_huge_scores(backend: Backend) {
    let device = backend.device();
    let mut source = ParamSource::seeded(0, &device)
        .with_values("pool.weight", [[100.0f32]].into())
        .with_values("pool.bias", [0.0f32].into())
        .with_values("pool.context", [500.0f32].into());
    let layer = PoolingConfig::new(1).build("pool", &mut source).unwrap().with_kernels(backend.kernels());
    let input = Ragged::new(Tensor::from_data([[-9.0], [9.0], [-9.0], [-9.0]], &device), [2, 2]);
    let (output, attention) = layer.forward_with_attention(&input);
    assert_close("output", &values(output), &[1.0, -1.0]);
    assert_close("attention", attention.values(), &[0.0, 1.0, 0.5, 0.5]);
}

/// The tensors that `tests/fixtures/lstm.py` wrote under `prefix`.
fn from_pytorch(prefix: &str) -> Named {
    let file = SafeTensors::deserialize(include_bytes!("../fixtures/lstm.safetensors")).unwrap();
    let mut named = Named::new();
    for (name, view) in file.iter() {
        let data = TensorData::from_bytes_vec(view.data().to_vec(), view.shape().to_vec(), DType::F32);
        named.extend(name.strip_prefix(prefix).map(|name| (name.to_owned(), data)));
    }
    named
}

fn lstm_states_and_directions_match_pytorch(backend: Backend) {
    let device = backend.device();
    let mut lengths = Vec::from_iter(from_pytorch("")["lengths"].iter::<f32>().map(|length| length as usize));
    // PyTorch refuses an empty sequence. It has no states, so it changes none.
    let with_empty = [&lengths[..2], &[0], &lengths[2..]].concat();
    for case in ["both ways, last", "both ways, every", "one way, every"] {
        let every = case.ends_with("every");
        if every {
            lengths.clone_from(&with_empty);
        }
        let expected = from_pytorch(&format!("{case}/"));
        let mut source = ParamSource::stored(from_pytorch(&format!("{case}/weights/")), &device);
        let config = LstmConfig::new(3, 5).with_bidirectional(case.starts_with("both"));
        let lstm = config.build("lstm", &mut source).unwrap().with_kernels(backend.kernels());
        let leaf = Tensor::from_data(expected["input"].clone(), &device).require_grad();
        let input = Ragged::new(leaf.clone(), lengths.iter().copied());
        assert!(lstm.states(&input).lengths().eq(input.lengths()));

        let output = if every { lstm.states(&input).values() } else { lstm.forward(&input) };
        assert_eq!(output.dims()[1], config.outputs());
        let all = (output.clone() * Tensor::from_data(expected["above"].clone(), &device)).sum().backward();
        assert_close(case, &values(output), &floats(&expected["output"]));
        let mut gradients = source.finish().unwrap().gradients(&lstm, &all);
        gradients.insert("input".into(), leaf.grad(&all).unwrap().into_data());
        assert_all_close(case, &gradients, &from_pytorch(&format!("{case}/gradients/")));
    }
}

#[derive(Module, Debug)]
struct Reader {
    words: Embedding,
    acnn: attn_cnn::Acnn,
    lstm: attn_cnn::Lstm,
}

/// The gradients, and the weights before and after a step, once `prepare` has had its way.
fn step(backend: Backend, prepare: impl FnOnce(Reader) -> Reader) -> [Named; 3] {
    let mut source = ParamSource::seeded(1, &backend.device());
    let reader = prepare(Reader {
        words: EmbeddingConfig::new(6, 5).build("words", &mut source).unwrap(),
        acnn: AcnnConfig::new(5, 7).build("acnn", &mut source).unwrap().with_kernels(backend.kernels()),
        lstm: LstmConfig::new(5, 7).build("lstm", &mut source).unwrap().with_kernels(backend.kernels()),
    });
    let names = source.finish().unwrap();
    let input = reader.words.forward(&[vec![1, 2, 3, 4, 1], vec![5]].into_iter().collect());
    let all = (reader.acnn.forward(&input) * reader.lstm.forward(&input)).sum().backward();
    let (gradients, before) = (names.gradients(&reader, &all), names.values(&reader));
    [gradients, before, names.values(&Adam::new(0.1, 5.0).step(reader, all).0)]
}

fn frozen_layers_stay_and_the_others_learn(backend: Backend) {
    let [all, ..] = step(backend, |reader| reader);
    for frozen in ["words.", "acnn.", "lstm."] {
        let [gradients, before, after] = step(backend, |reader| match frozen {
            "words." => Reader { words: reader.words.no_grad(), ..reader },
            "acnn." => Reader { acnn: reader.acnn.no_grad(), ..reader },
            _ => Reader { lstm: reader.lstm.no_grad(), ..reader },
        });
        let mut expected = all.clone();
        expected.retain(|name, _| !name.starts_with(frozen));
        assert_all_close(frozen, &gradients, &expected);
        for name in before.keys() {
            assert_eq!(before[name] == after[name], name.starts_with(frozen), "{name}");
        }
    }
}

fn input_without_autodiff_still_trains_the_layer(backend: Backend) {
    let [mut expected, ..] = step(backend, |reader| reader);
    expected.remove("words.weight");
    let [gradients, ..] = step(backend, |reader| Reader { words: reader.words.valid(), ..reader });
    assert_all_close("gradients", &gradients, &expected);
}

fn gradient_checkpointing_changes_nothing(backend: Backend) {
    for case in every_kind().map(small) {
        let checkpointed = case.run_on(&backend.device().gradient_checkpointing(), backend.kernels(), 1.0);
        checkpointed.assert_close_to(&case.run(Backend::Fused));
    }
}

on_each_backend!(
    pooling_and_sums_by_hand,
    linear_by_hand,
    weighted_sum_by_hand,
    attention_survives_huge_scores,
    lstm_states_and_directions_match_pytorch,
    frozen_layers_stay_and_the_others_learn,
    input_without_autodiff_still_trains_the_layer,
    gradient_checkpointing_changes_nothing,
);

/// The two paths round differently, which tells them apart. Were they one, their agreement would be empty.
#[test]
fn flex_runs_the_fused_kernels_even_under_checkpointing() {
    for case in
        [Kind::Acnn(POOLINGS[0], vec![3]), Kind::Pooling(POOLINGS[0]), Kind::Lstm, Kind::States].map(small)
    {
        let fused = case.run(Backend::Fused);
        assert_ne!(fused.output, case.run(Backend::Portable).output);
        let checkpointing = Backend::Fused.device().gradient_checkpointing();
        assert_eq!(case.run_on(&checkpointing, Kernels::Auto, 1.0), fused);
    }
}

#[test]
fn another_precision_takes_the_portable_path() {
    let device = Backend::Fused.device();
    let input = Ragged::new(Tensor::from_data([[1.0], [4.0]], (&device, DType::F64)), [2, 0]);
    let mean = PoolingConfig::new(1).with_kind(PoolingKind::Mean).init(0, &device).unwrap();
    let output = mean.forward(&input);
    assert_eq!((output.dtype(), values(output)), (DType::F64, vec![2.5, 0.0]));
    let nothing = Ragged::lookup(input.values(), [[]].into_iter().collect());
    assert_eq!([mean.forward(&nothing).dtype(), nothing.sum().dtype()], [DType::F64; 2]);
}

/// Only large buffers are recycled: those of many rows, of wide tiles and of a big table's gradient.
#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn recycled_buffers_leak_nothing() {
    for kind in every_kind() {
        let wide = Case { inputs: 139, outputs: 141, lengths: vec![130, 0, 2, 50], ..small(kind.clone()) };
        for case in [large(kind.clone(), Form::Packed), wide, large(kind, Form::Ids(56_000))] {
            let expected = case.run(Backend::Portable);
            // The same padded sizes, with the padding in use too.
            let [inputs, outputs] = [case.inputs, case.outputs].map(|size| size.next_multiple_of(16));
            let full = Case {
                inputs,
                outputs,
                lengths: case.lengths.iter().map(|n| n + 1).collect(),
                ..case.clone()
            };
            for earlier in [full, Case { seed: 9, ..case.clone() }] {
                earlier.run_on(&Backend::Fused.device(), Kernels::Auto, f32::NAN);
                case.run(Backend::Fused).assert_close_to(&expected);
            }
        }
    }
}

#[test]
#[cfg_attr(any(feature = "ndarray", feature = "wgpu"), ignore = "long, and the default build runs it")]
fn a_gradient_still_held_is_not_recycled() {
    let device = Backend::Fused.device();
    let words = EmbeddingConfig::new(70_001, 16).init(0, &device).unwrap();
    let mean = PoolingConfig::new(16).with_kind(PoolingKind::Mean).init(0, &device).unwrap();
    let gradient = |id: u32| {
        let ids: Sequences<u32> = [[id]].into_iter().collect();
        words.weight.grad(&mean.forward(&words.forward(&ids)).sum().backward()).unwrap()
    };
    for (id, held) in [0, 1, 2].map(gradient).into_iter().enumerate() {
        let expected = (0..70_001 * 16).map(|place| f32::from(place / 16 == id));
        assert!(values(held).into_iter().eq(expected), "the gradient of row {id}");
    }
}
