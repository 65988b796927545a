//! The modularized hierarchical CNN.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{Error, Kernels, LogLoss, ParamNames, ParamSource};
use burn::module::ParamId;
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_text::{Paper, Section, WordVectors};
use paper_train::{Classifier, Noise};

use super::config::MhcnnConfig;
use super::lexicon::{EncodedPaper, Lexicon};
use crate::network::{Batch, Network, Sizes, Vectors};

/// MHCNN (Yang, Sun, Li and Ma, 2018): words to sentences, sentences to sections, sections to a rating.
///
/// For other fields or another target there is [`Hierarchy`](crate::Hierarchy), of which this is one
/// configuration.
#[derive(Debug, Clone)]
pub struct Mhcnn {
    pub(super) network: Network,
    pub(super) config: MhcnnConfig,
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) names: Arc<ParamNames>,
}

impl Mhcnn {
    /// An untrained model of all seven sections, with the vocabularies of the training papers.
    pub fn new(
        config: &MhcnnConfig,
        train: &[impl Borrow<Paper>],
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        config.check()?;
        Self::build(config, Lexicon::new(train, &Section::ALL, config), ParamSource::seeded(seed, device))
    }

    /// A model of the lexicon's sections, with new or stored parameters.
    pub fn build(config: &MhcnnConfig, lexicon: Lexicon, mut source: ParamSource) -> Result<Self, Error> {
        config.check()?;
        let sizes = Sizes {
            words: lexicon.words.len(),
            names: lexicon.sections.contains(&Section::Authors).then(|| lexicon.authors.len()),
            phrases: None,
            numbers: 0,
            outputs: 2,
        };
        let network = Network::build(config.network().with_tokenizer(lexicon.tokenizer), sizes, &mut source)?;
        let names = source.finish()?.bind(&network)?;
        Ok(Self { network, config: config.clone(), lexicon: Arc::new(lexicon), names: Arc::new(names) })
    }

    /// Starts from pretrained vectors, which were read for the [`lexicon`](Self::lexicon)'s words. Their size
    /// must be the setting `embedding`.
    pub fn with_word_vectors(self, vectors: &WordVectors) -> Result<Self, Error> {
        Ok(Self { network: self.network.with_word_vectors(vectors)?, ..self })
    }

    /// The settings that it was built with.
    pub fn config(&self) -> &MhcnnConfig {
        &self.config
    }

    /// Its sections and vocabularies.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The parameters by name, as [`ParamSource::stored`] takes them.
    pub fn weights(&self) -> BTreeMap<String, TensorData> {
        self.names.values(self)
    }

    /// The parameters' gradients by name.
    pub fn gradients(&self, gradients: &Gradients) -> BTreeMap<String, TensorData> {
        self.names.gradients(self, gradients)
    }

    /// Chooses the layers' implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { network: self.network.with_kernels(kernels), ..self }
    }

    /// Turns a paper into ids, within the configured limits.
    pub fn encode(&self, paper: &Paper) -> EncodedPaper {
        self.lexicon.encode(paper, &self.network.config)
    }

    /// The logits of rejection and acceptance for a [`batch`](Classifier::batch), without dropout.
    ///
    /// # Shapes
    /// - output: `[papers, 2]`
    pub fn forward(&self, batch: &Batch) -> Tensor<2> {
        self.logits(batch, &mut Noise::none())
    }

    /// The vectors of a batch's papers, sections and sentences.
    pub fn vectors(&self, batch: &Batch) -> Vectors {
        self.network.vectors(batch)
    }
}

impl Classifier for Mhcnn {
    type Example = EncodedPaper;
    type Batch = Batch;

    fn batch(&self, papers: &[&EncodedPaper], noise: &mut Noise) -> Batch {
        let targets = papers.iter().map(|paper| paper.target()).collect();
        let mut batch = Batch { targets, ..Batch::default() };
        papers.iter().for_each(|paper| batch.add(&paper.ids, &self.network.config, noise));
        batch.planned(noise)
    }

    fn logits(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        self.network.finish(self.network.levels(batch, None).documents, noise)
    }

    fn loss(&self, batch: &Batch, labels: &[bool], noise: &mut Noise) -> Tensor<1> {
        let levels = self.network.levels(batch, None);
        let target =
            |(at, &label): (usize, &bool)| batch.targets.get(at).copied().flatten().unwrap_or(label.into());
        let probabilities: Vec<f32> = labels.iter().enumerate().map(target).collect();
        let targets = probabilities.iter().map(|&target| (target, 1.0 / labels.len() as f32));
        let loss = cross_entropy(self.network.finish(levels.documents, noise), targets);
        if self.config.sentence_loss == 0.0 || batch.sentences.is_empty() {
            return loss;
        }
        // Each paper counts the same, however long it is.
        let share = (self.config.sentence_loss / labels.len() as f64) as f32;
        let per_paper = probabilities.iter().zip(batch.origins.iter().map(<[_]>::len));
        let targets =
            per_paper.flat_map(|(&target, count)| std::iter::repeat_n((target, share / count as f32), count));
        loss + cross_entropy(self.network.head.forward(levels.sentences), targets)
    }

    fn tokens(paper: &EncodedPaper) -> usize {
        paper.tokens()
    }

    fn largest_tensor(&self, papers: &[&EncodedPaper]) -> usize {
        self.network.largest_tensor(papers.iter().map(|paper| &paper.ids))
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.names.name_in(self, id)
    }
}

/// Summed over each row's probability of acceptance and its weight.
fn cross_entropy(logits: Tensor<2>, targets: impl Iterator<Item = (f32, f32)>) -> Tensor<1> {
    let weights = targets.flat_map(|(target, weight)| [(1.0 - target) * weight, target * weight]);
    LogLoss::default().forward(logits, &Vec::from_iter(weights))
}
