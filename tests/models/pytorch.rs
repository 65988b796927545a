//! Every model against PyTorch, whose side is `tests/fixtures/pytorch.py`.

use burn::tensor::{Gradients, TensorData};
use matchpyramid::MatchPyramid;
use mhcnn::{Flat, Mhcnn, ParamSource};
use paper_corpus::Paper;
use paper_train::{Adam, Classifier, Noise};
use safetensors::SafeTensors;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{Backend, Named, assert_all_close, assert_close, floats, largest, values};

const FIXTURE: &[u8] = include_bytes!("../fixtures/pytorch.safetensors");

/// One model's part of the fixture.
struct Case {
    name: &'static str,
    setup: Value,
}

impl Case {
    fn new(name: &'static str) -> Self {
        let (_, header) = SafeTensors::read_metadata(FIXTURE).unwrap();
        Self { name, setup: serde_json::from_str(&header.metadata().as_ref().unwrap()["setup"]).unwrap() }
    }

    fn shared<T: DeserializeOwned>(&self, key: &str) -> T {
        T::deserialize(&self.setup[key]).unwrap()
    }

    fn own<T: DeserializeOwned>(&self, key: &str) -> T {
        T::deserialize(&self.setup["cases"][self.name][key]).unwrap()
    }

    fn tensors(&self, group: &str) -> Named {
        let (file, prefix) = (SafeTensors::deserialize(FIXTURE).unwrap(), format!("{}/{group}", self.name));
        let found = file.iter().filter_map(|(name, view)| {
            let values = view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            let data = TensorData::new(values.collect(), view.shape().to_vec());
            Some((name.strip_prefix(&prefix)?.to_owned(), data))
        });
        found.collect()
    }

    fn source(&self, backend: Backend) -> ParamSource {
        ParamSource::stored(self.tensors("weights/"), &backend.device())
    }

    fn papers(&self) -> impl Iterator<Item = Paper> {
        self.shared::<Vec<std::collections::BTreeMap<_, _>>>("papers").into_iter().map(|sections| {
            let mut paper = Paper::new("paper");
            sections.into_iter().for_each(|(section, items)| paper.set_section(section, items));
            paper
        })
    }

    /// Compares the logits, the first gradients, each step's loss and norm, and the weights at the end.
    fn check<M: Classifier>(
        &self,
        mut model: M,
        examples: Vec<M::Example>,
        weights_of: fn(&M) -> Named,
        gradients_of: fn(&M, &Gradients) -> Named,
    ) {
        let (expected, first) = (self.tensors(""), self.tensors("weights/"));
        let noise = &mut Noise::none();
        for model in [model.clone(), model.valid()] {
            let logits = model.logits(&model.batch(&Vec::from_iter(&examples), noise), noise);
            assert_close("logits", &values(logits), &floats(&expected["logits"]));
        }

        let (labels, batches): (Vec<bool>, Vec<Vec<usize>>) = (self.shared("labels"), self.shared("batches"));
        let mut adam = Adam::new(self.shared("learning_rate"), self.shared("clip_norm"));
        assert_eq!(batches.len(), 10);
        for (step, batch) in batches.iter().enumerate() {
            let (batch, labels): (Vec<_>, Vec<_>) =
                batch.iter().map(|&at| (&examples[at], labels[at])).unzip();
            let loss = model.loss(&model.batch(&batch, noise), &labels, noise);
            let gradients = loss.backward();
            assert_close(&format!("loss {step}"), &values(loss), &floats(&expected["losses"])[step..=step]);
            if step == 0 {
                let gradients = gradients_of(&model, &gradients);
                assert!(gradients.keys().eq(first.keys()), "gradients of {:?} only", gradients.keys());
                assert!(gradients.values().all(|gradient| largest(&floats(gradient)) > 0.0));
                assert_all_close("gradients", &gradients, &self.tensors("gradients/"));
            }
            let norm;
            (model, norm) = adam.step(model, gradients);
            assert_close(&format!("norm {step}"), &values(norm), &floats(&expected["norms"])[step..=step]);
        }

        let (last, changes) = (weights_of(&model), self.tensors("changes/"));
        assert_all_close("weights", &last, &plus(&first, 1.0, &changes));
        assert_all_close("changes", &plus(&last, -1.0, &first), &changes);
    }
}

fn plus(left: &Named, factor: f32, right: &Named) -> Named {
    let sum = |(name, left): (&String, &TensorData)| {
        let sums = left.iter::<f32>().zip(right[name].iter::<f32>()).map(|(a, b)| a + factor * b);
        (name.clone(), TensorData::new(sums.collect(), left.shape().clone()))
    };
    left.iter().map(sum).collect()
}

fn check_mhcnn(name: &'static str, backend: Backend) {
    let case = Case::new(name);
    let model = Mhcnn::build(&case.own("config"), case.own("lexicon"), case.source(backend)).unwrap();
    let examples = case.papers().map(|paper| model.encode(&paper)).collect();
    case.check(model.with_kernels(backend.kernels()), examples, Mhcnn::weights, Mhcnn::gradients);
}

fn check_flat(name: &'static str, backend: Backend) {
    let case = Case::new(name);
    let model = Flat::build(&case.own("config"), case.own("lexicon"), case.source(backend)).unwrap();
    let examples = case.papers().map(|paper| model.encode(&paper)).collect();
    case.check(model.with_kernels(backend.kernels()), examples, Flat::weights, Flat::gradients);
}

fn check_pyramid(name: &'static str, backend: Backend) {
    let case = Case::new(name);
    let model = MatchPyramid::build(&case.own("config"), case.own("lexicon"), case.source(backend)).unwrap();
    let pairs: Vec<[String; 2]> = case.shared("pairs");
    let examples = pairs.iter().map(|[left, right]| model.encode(left, right)).collect();
    case.check(
        model.with_kernels(backend.kernels()),
        examples,
        MatchPyramid::weights,
        MatchPyramid::gradients,
    );
}

fn mhcnn_attentive(backend: Backend) {
    check_mhcnn("attentive", backend);
}

fn mhcnn_mean_pooled_without_authors(backend: Backend) {
    check_mhcnn("mean", backend);
}

fn mhcnn_with_sentence_loss(backend: Backend) {
    check_mhcnn("sentence_loss", backend);
}

fn cnn(backend: Backend) {
    check_flat("cnn", backend);
}

fn lstm(backend: Backend) {
    check_flat("lstm", backend);
}

fn c_lstm(backend: Backend) {
    check_flat("c_lstm", backend);
}

fn pyramid_iiith(backend: Backend) {
    check_pyramid("iiith", backend);
}

fn pyramid_pang(backend: Backend) {
    check_pyramid("pang", backend);
}

fn pyramid_exact(backend: Backend) {
    check_pyramid("exact", backend);
}

fn pyramid_cosine_and_exact(backend: Backend) {
    check_pyramid("cosine", backend);
}

on_each_backend!(
    mhcnn_attentive,
    mhcnn_mean_pooled_without_authors,
    mhcnn_with_sentence_loss,
    cnn,
    lstm,
    c_lstm,
    pyramid_iiith,
    pyramid_pang,
    pyramid_exact,
    pyramid_cosine_and_exact
);
