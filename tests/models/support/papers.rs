//! Made-up papers, and small models of them.

use burn::tensor::Gradients;
use mhcnn::{Flat, FlatConfig, FlatKind, FlatLexicon, Lexicon, Mhcnn, MhcnnConfig, ParamSource};
use paper_corpus::{Paper, Section};
use paper_train::{Classifier, Noise};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{Backend, Named, settings, values};

pub const FLAT_KINDS: [FlatKind; 3] = [FlatKind::Cnn, FlatKind::Lstm, FlatKind::CLstm];

/// A different word for each number, of letters only.
pub fn word(number: usize) -> String {
    format!("{number:04}").bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

pub fn sentence(numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

pub fn paper<const N: usize>(sections: [(Section, &[&str]); N]) -> Paper {
    let mut paper = Paper::new("paper");
    for (section, items) in sections {
        paper.set_section(section, items.iter().map(|&item| item.to_owned()).collect());
    }
    paper
}

/// Papers of all seven sections. Each section of an accepted one ends in word 0, and of the others in word 1.
pub fn corpus(count: usize, sentences: usize, words: usize, seed: u64) -> Vec<Paper> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut make = |index: usize| {
        let mut paper = Paper::new(index.to_string());
        for section in Section::ALL {
            let count = if section == Section::Title { 1 } else { rng.random_range(1..=sentences) };
            let mut item = || match section {
                Section::Authors => format!("{} Example", word(rng.random_range(0..5))),
                _ => sentence((0..rng.random_range(1..7)).map(|_| rng.random_range(2..words))),
            };
            let mut items: Vec<_> = (0..count).map(|_| item()).collect();
            if section != Section::Authors {
                items[count - 1] += &format!(" {}", word(index % 2));
            }
            paper.set_section(section, items);
        }
        paper.accepted = Some(index.is_multiple_of(2));
        paper
    };
    (0..count).map(&mut make).collect()
}

pub fn labels(papers: &[Paper]) -> Vec<bool> {
    papers.iter().map(|paper| paper.accepted == Some(true)).collect()
}

pub fn mhcnn_config(changes: Value) -> MhcnnConfig {
    settings(json!({"embedding": 7, "filters": 19, "embedding_deviation": 1.0, "dropout": 0.0}), changes)
}

pub fn flat_config(kind: FlatKind, changes: Value) -> FlatConfig {
    let mut config = FlatConfig::new(kind);
    (config.embedding, config.filters, config.hidden, config.embedding_deviation) = (7, 9, 17, 1.0);
    settings(json!(config), changes)
}

pub fn mhcnn(backend: Backend, config: &MhcnnConfig, train: &[Paper], seed: u64) -> Mhcnn {
    let lexicon = Lexicon::new(&Vec::from_iter(train), &Section::ALL, config);
    let model = Mhcnn::build(config, lexicon, ParamSource::seeded(seed, &backend.device()));
    model.unwrap().with_kernels(backend.kernels())
}

pub fn flat(backend: Backend, config: &FlatConfig, train: &[Paper], seed: u64) -> Flat {
    let lexicon = FlatLexicon::new(&Vec::from_iter(train), &Section::ALL, config);
    let model = Flat::build(config, lexicon, ParamSource::seeded(seed, &backend.device()));
    model.unwrap().with_kernels(backend.kernels())
}

/// What `Mhcnn` and `Flat` have in common.
pub trait Model: Classifier {
    fn read(&self, papers: &[Paper]) -> Vec<Self::Example>;
    fn named_weights(&self) -> Named;
    fn named_gradients(&self, gradients: &Gradients) -> Named;

    fn rate(&self, papers: &[Paper]) -> Vec<f32> {
        self.log_odds(&self.read(papers)).into_iter().map(|value| value as f32).collect()
    }

    /// The loss of one batch, and its gradients.
    fn learn(&self, papers: &[Paper], seed: u64) -> (Vec<f32>, Named) {
        let noise = &mut Noise::new(seed, 1);
        let loss = self.loss(&self.batch(&Vec::from_iter(&self.read(papers)), noise), &labels(papers), noise);
        let gradients = self.named_gradients(&loss.backward());
        (values(loss), gradients)
    }
}

macro_rules! models {
    ($($model:ty),+) => {$(
        impl Model for $model {
            fn read(&self, papers: &[Paper]) -> Vec<Self::Example> {
                papers.iter().map(|paper| self.encode(paper)).collect()
            }

            fn named_weights(&self) -> Named {
                self.weights()
            }

            fn named_gradients(&self, gradients: &Gradients) -> Named {
                self.gradients(gradients)
            }
        }
    )+};
}

models!(Mhcnn, Flat);
