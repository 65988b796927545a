//! The hierarchical model over fields that the user names. PyTorch's side is `tests/fixtures/targets.py`.

use std::collections::BTreeMap;

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::{Device, Tensor, TensorData};
use mhcnn::{
    Classifier, Document, Field, Flat, FlatKind, Hierarchy, HierarchyConfig, HierarchyError, Join, Mhcnn,
    MhcnnConfig, Noise, Predictor, Quality, Target, TrainConfig, Trainer, WORD_VECTORS, WordVectors,
};
use paper_train::objectives::Classes;
use paper_train::{BufferLimit, ModelFile};
use serde::Deserialize;
use serde_json::json;

use crate::support::papers::{corpus, flat_config};
use crate::support::{
    Backend, Named, assert_all_close, assert_close, assert_gradients_close, floats, settings, values,
};
use crate::targets::fixture;

fn cpu() -> Device {
    Backend::Fused.device().without_autodiff()
}

fn small(fields: impl IntoIterator<Item = Field>) -> HierarchyConfig {
    HierarchyConfig::new(fields).with_embedding(8).with_filters(4).with_min_count(1)
}

fn batch_of(model: &Hierarchy, documents: &[Document]) -> mhcnn::Batch {
    model.batch(&Vec::from_iter(&model.encode(documents).unwrap()), &mut Noise::none())
}

fn tensors(key: &str) -> Named {
    let stored: BTreeMap<String, (Vec<usize>, Vec<f32>)> = fixture("hierarchy", key);
    stored.into_iter().map(|(name, (shape, values))| (name, TensorData::new(values, shape))).collect()
}

/// The fixture's model, with a field of each kind, and its documents.
fn with_pytorchs_weights(backend: Backend) -> (Hierarchy, Vec<Document>) {
    #[derive(Deserialize)]
    struct Given {
        title: String,
        body: Vec<String>,
        tags: Vec<String>,
    }
    let document = |(given, size): (Given, Vec<f64>)| {
        let words = Document::new().with_text("title", given.title).with_sentences("body", given.body);
        words.with_names("tags", given.tags).with_numbers("size", size)
    };
    let given = fixture::<Vec<Given>>("hierarchy", "documents").into_iter();
    let documents = Vec::from_iter(given.zip(fixture::<Vec<_>>("hierarchy", "sizes")).map(document));
    let classes = fixture::<Vec<usize>>("hierarchy", "classes").into_iter().map(|class| class.to_string());
    let train = Vec::from_iter(documents.iter().cloned().zip(classes));

    let fields =
        [Field::sentence("title"), Field::text("body"), Field::names("tags"), Field::numbers("size", 2)];
    let config = settings(json!(HierarchyConfig::new(fields)), fixture("hierarchy", "config"));
    let mut file = ModelFile::default();
    Hierarchy::new(&config, &train, 0, &cpu()).unwrap().store("model", &mut file).unwrap();
    file.put_tensors("model", tensors("weights"));
    let model = Hierarchy::restore("model", &mut file, &backend.device()).unwrap();
    (model.with_kernels(backend.kernels()), documents)
}

fn outputs_loss_and_gradients_are_pytorchs(backend: Backend) {
    let (model, documents) = with_pytorchs_weights(backend);
    let batch = batch_of(&model, &documents);
    assert_close("outputs", &values(model.forward(&batch)), &fixture::<Vec<f32>>("hierarchy", "outputs"));

    let classes: Vec<usize> = fixture("hierarchy", "classes");
    let loss = model.loss(&batch, &Classes::new(3), &Vec::from_iter(&classes), &mut Noise::none());
    assert_gradients_close(&model.gradients(&loss.backward()), &tensors("gradients"));
    assert_close("loss", &values(loss), &[fixture("hierarchy", "loss")]);
}

fn a_documents_outputs_do_not_depend_on_its_batch(backend: Backend) {
    let (model, mut documents) = with_pytorchs_weights(backend);
    let nothing = Vec::<String>::new;
    let empty = Document::new().with_text("title", "").with_text("body", "").with_names("tags", nothing());
    documents.push(empty.with_numbers("size", [0.0, 0.0]));
    let alone = documents.chunks(1).flat_map(|one| values(model.forward(&batch_of(&model, one))));
    assert_close("outputs", &Vec::from_iter(alone), &values(model.forward(&batch_of(&model, &documents))));
    assert_eq!(model.forward(&batch_of(&model, &[])).dims(), [0, 3]);
}

on_each_backend!(outputs_loss_and_gradients_are_pytorchs, a_documents_outputs_do_not_depend_on_its_batch);

#[test]
fn vectors_say_which_field_and_sentence_they_are_of() {
    let (model, documents) = with_pytorchs_weights(Backend::Fused);
    let vectors = model.vectors(&batch_of(&model, &documents[1..4]));
    assert_eq!(Vec::from_iter(vectors.section_fields.iter()), [&[0, 1, 2][..], &[1], &[0, 2]]);
    assert_eq!(
        Vec::from_iter(vectors.sentence_origins.iter()),
        [&[(0, 0), (1, 0)][..], &[(1, 0), (1, 1), (1, 2)], &[(0, 0)]]
    );
    assert_eq!(Vec::from_iter(vectors.sentences.lengths()), [2, 3, 1]);
    // The first document has all three fields, side by side, and its title is its first sentence.
    let sections = values(vectors.sections.values());
    assert_eq!(vectors.documents.dims(), [3, 3 * 6 + 32]);
    assert_eq!(values(vectors.documents)[..18], sections[..18]);
    assert_eq!(values(vectors.sentences.values())[..6], sections[..6]);
}

#[test]
fn the_published_mhcnn_is_one_configuration() {
    let papers = corpus(6, 3, 6, 0);
    let published = Mhcnn::new(&MhcnnConfig::paper(), &papers, 7, &cpu()).unwrap();
    let documents = Vec::from_iter(papers.iter().map(Document::from));
    let train = Vec::from_iter(documents.iter().cloned().zip(["no", "yes"].into_iter().cycle()));
    let general = Hierarchy::new(&HierarchyConfig::mhcnn(), &train, 7, &cpu()).unwrap();
    assert_all_close("weights", &general.weights(), &published.weights());

    let encoded = Vec::from_iter(papers.iter().map(|paper| published.encode(paper)));
    let batch = published.batch(&Vec::from_iter(&encoded), &mut Noise::none());
    assert_eq!(values(general.forward(&batch_of(&general, &documents))), values(published.forward(&batch)));
    assert_eq!(published.vectors(&batch).documents.dims(), [6, 128]);
}

/// Notes of 1 to 12 words. Every other one is about snails, and every third about rain.
fn notes<T>(target: impl Fn(usize) -> T) -> Vec<(Document, T)> {
    let note = |index: usize| {
        let mut words = vec!["so"; index % 10 + 1];
        words.extend(index.is_multiple_of(2).then_some("snails"));
        words.extend(index.is_multiple_of(3).then_some("rain"));
        (Document::new().with_text("note", words.join(" ")), target(index))
    };
    (0..60).map(note).collect()
}

fn trained<T: Clone + Into<Target>>(config: &HierarchyConfig, data: &[(Document, T)]) -> Hierarchy {
    let training =
        TrainConfig::for_examples(data.len()).with_epochs(20).with_batch_size(10).with_learning_rate(0.02);
    Hierarchy::new(config, data, 0, &cpu()).unwrap().fit(data, data, Trainer::new(&training)).unwrap().0
}

fn answer(model: &Hierarchy, note: &str) -> mhcnn::Prediction {
    model.predict(&[Document::new().with_text("note", note)]).unwrap().remove(0)
}

#[test]
fn classes_are_learned_saved_and_loaded() {
    let data = notes(|index| ["both", "none", "snails", "rain", "snails", "none"][index % 6]);
    let model = trained(&small([Field::sentence("note")]).with_balanced(true), &data);
    assert_eq!(model.labels(), ["both", "none", "rain", "snails"]);
    let Quality::Classes(quality) = model.evaluate(&data).unwrap() else { panic!("not of classes") };
    assert_eq!(quality.accuracy.value, 1.0);

    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    let prediction = answer(&Hierarchy::load(&file, &cpu()).unwrap(), "So so RAIN");
    assert_eq!(prediction, answer(&model, "So so RAIN"));
    assert_eq!(prediction.target, "rain".into());
    assert!((prediction.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn several_labels_are_learned() {
    let labels = |index: usize| {
        Vec::from_iter(
            [(2, "slow"), (3, "wet")].iter().filter(|(n, _)| index.is_multiple_of(*n)).map(|of| of.1),
        )
    };
    let model = trained(&small([Field::text("note")]).with_join(Join::Pooled), &notes(labels));
    assert_eq!(answer(&model, "so so snails rain").target, vec!["slow", "wet"].into());
    assert_eq!(answer(&model, "so so").target, Target::Labels(Vec::new()));
}

#[test]
fn only_a_model_that_sees_lengths_can_count() {
    // Beyond the filters' width, pooling makes a run of one word the same at any length.
    let run = |words: usize| (Document::new().with_text("note", "so ".repeat(words)), 1000.0 + words as f64);
    let data = Vec::from_iter((4..44).map(run));
    let error = |lengths: bool| {
        let config = small([Field::sentence("note")]).with_lengths(lengths).with_phrases(0).with_dropout(0.0);
        let Quality::Numbers(quality) = trained(&config, &data).evaluate(&data).unwrap() else {
            panic!("no number")
        };
        quality.rmse.value / quality.constant_rmse.value
    };
    assert!(error(true) < 0.2, "{}", error(true));
    assert!(error(false) > 0.999, "{}", error(false));
}

#[test]
fn numbers_alone_make_a_model() {
    let row = |x: i32| {
        (Document::new().with_numbers("x", [f64::from(x), 5.0]), if x < 20 { "low" } else { "high" })
    };
    let data = Vec::from_iter((0..40).map(row));
    let predictions =
        trained(&small([Field::numbers("x", 2)]), &data).predict(&[row(2).0, row(1_000_000).0]).unwrap();
    assert_eq!([&predictions[0].target, &predictions[1].target], [&"low".into(), &"high".into()]);
}

#[test]
fn split_batches_train_the_same_model() {
    let data = notes(|index| index as f64);
    let config = small([Field::sentence("note")]).with_phrase_dropout(0.3);
    let [whole, split] = [BufferLimit::NONE, BufferLimit::bytes(1000)].map(|limit| {
        let trainer = Trainer::new(&TrainConfig::default().with_epochs(1)).with_buffer_limit(limit);
        Hierarchy::new(&config, &data, 0, &cpu()).unwrap().fit(&data, &data, trainer).unwrap().0.weights()
    });
    assert_all_close("weights", &split, &whole);
}

#[test]
fn a_fault_in_the_data_names_its_document() {
    let config = small([Field::sentence("note"), Field::numbers("size", 1)]);
    let good = |size: f64| Document::new().with_text("note", "so").with_numbers("size", [size]);
    let new = |second: Document, targets: [Target; 2]| {
        let train = Vec::from_iter([good(1.0), second].into_iter().zip(targets));
        Hierarchy::new(&config, &train, 0, &cpu())
    };
    let two = || ["a".into(), "b".into()];
    let model = new(good(2.0), two()).unwrap();
    let known = [(good(1.0), "a"), (good(1.0), "b")];
    let unknown = [(good(1.0), "a"), (good(1.0), "c")];
    let trainer = Trainer::new(&TrainConfig::default());
    let cases: [(Option<HierarchyError>, &str); 10] = [
        (new(good(f64::NAN), two()).err(), r#"training document 2 has NaN in the field "size""#),
        (new(good(1.0).with_numbers("size", []), two()).err(), "document 2 must have 1 numbers in the field"),
        (
            new(good(1.0).with_names("note", ["a"]), two()).err(),
            r#"document 2 must have text in the field "note""#,
        ),
        (new(good(1.0), ["a".into(), "a".into()]).err(), r#"are all of the class "a""#),
        (
            new(good(1.0), ["a".into(), 1.0.into()]).err(),
            "document 2 has the target Number(1.0), where a class",
        ),
        (new(good(1.0), [1.0.into(), f64::INFINITY.into()]).err(), "document 2 has the target inf"),
        (new(good(1.0), [0.1.into(), 0.1.into()]).err(), "all have the same number"),
        (
            model.predict(&[Document::new().with_text("Note", "")]).err(),
            r#"1 lacks the field "note"; it has ["Note"]"#,
        ),
        (
            model.evaluate(&unknown).err(),
            r#"test document 2 has the class "c", which no training document has"#,
        ),
        (model.clone().fit(&known, &unknown, trainer).err(), r#"validation document 2 has the class "c""#),
    ];
    for (error, expected) in cases {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    let twice = small([Field::sentence("note"), Field::text("note")]).check().unwrap_err();
    assert_eq!(twice.to_string(), r#"setting `fields` has "note" twice"#);
}

#[test]
fn pretrained_vectors_become_the_first_ones_and_go_on_learning() {
    let data = notes(|index| index as f64);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "so 1 2\nrain 3 4\n").unwrap();
    let start = |size: usize| {
        let model =
            Hierarchy::new(&small([Field::sentence("note")]).with_embedding(size), &data, 0, &cpu()).unwrap();
        let vectors = WordVectors::read(file.path(), model.vocabulary(), 0).unwrap();
        model.with_word_vectors(&vectors)
    };
    assert!(start(3).unwrap_err().to_string().contains("`embedding` must be 2"));
    let of_so = |model: &Hierarchy| floats(&model.weights()[WORD_VECTORS])[2..4].to_vec();
    let model = start(2).unwrap();
    assert_eq!(of_so(&model), [1.0, 2.0]);
    let (model, _) = model.fit(&data, &data, Trainer::new(&TrainConfig::default())).unwrap();
    assert_ne!(of_so(&model), [1.0, 2.0]);
}

/// Loads seed 1's record into seed 2's model, which changes every parameter's id, and then saves it our way.
macro_rules! assert_survives_burns_record {
    ($model:ty, $of_seed:expr) => {{
        let file = tempfile::NamedTempFile::new().unwrap();
        $of_seed(2).load_record($of_seed(1).into_record()).save(&file).unwrap();
        assert_all_close(
            "weights",
            &<$model>::load(&file, &cpu()).unwrap().weights(),
            &$of_seed(1).weights(),
        );
    }};
}

#[test]
fn burns_records_and_our_files_carry_the_same_weights() {
    let papers = corpus(4, 2, 4, 0);
    let data = notes(|index| index as f64);
    let lstm = flat_config(FlatKind::CLstm, json!({}));
    let fields = small([Field::text("note")]);
    assert_survives_burns_record!(Mhcnn, |seed| Mhcnn::new(&MhcnnConfig::tuned(), &papers, seed, &cpu())
        .unwrap());
    assert_survives_burns_record!(Flat, |seed| Flat::new(&lstm, &papers, seed, &cpu()).unwrap());
    assert_survives_burns_record!(Hierarchy, |seed| Hierarchy::new(&fields, &data, seed, &cpu()).unwrap());
}

/// burn's records know a parameter by its path, and Adam sums the gradients in this order.
#[test]
fn mhcnns_parameters_keep_the_paths_and_order_of_the_first_release() {
    #[derive(Default)]
    struct Paths {
        path: Vec<String>,
        found: Vec<String>,
    }
    impl ModuleVisitor for Paths {
        fn enter_module(&mut self, name: &str, _: &str) {
            self.path.push(name.to_owned());
        }
        fn exit_module(&mut self, _: &str, _: &str) {
            self.path.pop();
        }
        fn visit_float<const D: usize>(&mut self, _: &Param<Tensor<D>>) {
            self.found.push(self.path.join("."));
        }
    }
    let attention =
        |of: &str| ["weight", "bias", "context"].map(|name| format!("{of}.attention.{name}")).join(" ");
    let acnn = |of: &str| {
        let pooling = attention(&format!("{of}.branches.0.pooling"));
        format!("{of}.branches.0.conv.weight {of}.branches.0.conv.bias {pooling}")
    };
    let expected = format!(
        "words.weight {} {} authors.names.weight authors.places {} head.weight head.bias",
        acnn("sentence"),
        acnn("section"),
        attention("paper"),
    );
    let mut paths = Paths::default();
    Mhcnn::new(&MhcnnConfig::tuned(), &corpus(4, 2, 4, 0), 0, &cpu()).unwrap().visit(&mut paths);
    assert_eq!(paths.found.join(" "), expected);
}
