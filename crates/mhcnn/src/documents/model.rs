//! The model of documents, as a burn module.

use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{Error, Kernels, ParamNames, ParamSource};
use burn::module::{Module, ParamId};
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_text::{Vocabulary, WordVectors};
use paper_train::{Noise, Objective, Predictor};
use rayon::prelude::*;

use super::document::Document;
use super::error::{HierarchyError, all_of};
use super::lexicon::{DocumentLexicon, EncodedDocument};
use super::outputs::{Outputs, Target};
use super::reading::Reading;
use crate::network::{Batch, HierarchyConfig, Network, Vectors};

/// A hierarchical CNN over the fields that its [settings](HierarchyConfig) name, for classes, labels or a
/// number. The [crate's page](crate) has an example.
#[derive(Module, Debug)]
pub struct Hierarchy {
    network: Network,
    #[module(skip)]
    lexicon: Arc<DocumentLexicon>,
    #[module(skip)]
    names: Arc<ParamNames>,
}

impl Hierarchy {
    /// An untrained model. It takes its words, its scales and its kind of [`Target`] from the training documents.
    ///
    /// # Errors
    /// If a setting is out of range, a document lacks a field, a number is not finite, or the targets are of
    /// several kinds or all the same.
    pub fn new(
        config: &HierarchyConfig,
        train: &[(Document, impl Clone + Into<Target>)],
        seed: u64,
        device: &Device,
    ) -> Result<Self, HierarchyError> {
        config.check()?;
        let (documents, targets) = apart(train);
        let outputs = Outputs::of(&targets)?;
        let readings: Vec<_> = documents.par_iter().map(|document| Reading::of(document, config)).collect();
        let lexicon = DocumentLexicon::new(config, &all_of("training", readings)?, outputs);
        Ok(Self::build(config, lexicon, ParamSource::seeded(seed, device))?)
    }

    pub(crate) fn build(
        config: &HierarchyConfig,
        lexicon: DocumentLexicon,
        mut source: ParamSource,
    ) -> Result<Self, Error> {
        config.check()?;
        let network = Network::build(config.clone(), lexicon.sizes(config)?, &mut source)?;
        let model = Self { network, lexicon: Arc::new(lexicon), names: Arc::default() };
        let names = source.finish()?.bind(&model)?;
        Ok(Self { names: Arc::new(names), ..model })
    }

    /// Starts from pretrained vectors, which were read for the [`vocabulary`](Self::vocabulary). Their size must
    /// be the setting `embedding`.
    pub fn with_word_vectors(self, vectors: &WordVectors) -> Result<Self, Error> {
        Ok(Self { network: self.network.with_word_vectors(vectors)?, ..self })
    }

    /// Chooses the layers' implementation.
    #[must_use]
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { network: self.network.with_kernels(kernels), ..self }
    }

    /// The settings that it was built with.
    pub fn config(&self) -> &HierarchyConfig {
        &self.network.config
    }

    /// The words that have a vector of their own.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.lexicon.words
    }

    /// The classes or labels, sorted, which is the order of the outputs. A model of a number has none.
    pub fn labels(&self) -> &[String] {
        self.lexicon.outputs.names()
    }

    /// The parameters by name.
    pub fn weights(&self) -> BTreeMap<String, TensorData> {
        self.names.values(self)
    }

    /// The parameters' gradients by name.
    pub fn gradients(&self, gradients: &Gradients) -> BTreeMap<String, TensorData> {
        self.names.gradients(self, gradients)
    }

    /// Turns documents into ids, as [`batch`](Predictor::batch) takes them.
    ///
    /// # Errors
    /// If a document lacks a field or has another kind of value in it, or a number is not finite.
    pub fn encode(&self, documents: &[Document]) -> Result<Vec<EncodedDocument>, HierarchyError> {
        self.encode_part("input", &Vec::from_iter(documents))
    }

    /// The outputs for a [`batch`](Predictor::batch), without dropout: a logit for each of the
    /// [`labels`](Self::labels), or the number in standard deviations from its training mean.
    ///
    /// # Shapes
    /// - output: `[documents, labels]` or `[documents, 1]`
    pub fn forward(&self, batch: &Batch) -> Tensor<2> {
        self.outputs(batch, &mut Noise::none())
    }

    /// The vectors of a batch's documents, fields and sentences.
    pub fn vectors(&self, batch: &Batch) -> Vectors {
        self.network.vectors(batch)
    }

    pub(crate) fn lexicon(&self) -> &DocumentLexicon {
        &self.lexicon
    }

    pub(super) fn encode_part(
        &self,
        part: &'static str,
        documents: &[&Document],
    ) -> Result<Vec<EncodedDocument>, HierarchyError> {
        let config = self.config();
        let lexicon = self.lexicon();
        let encode = |document: &&Document| Ok(lexicon.encode(&Reading::of(document, config)?, config));
        all_of(part, documents.par_iter().map(encode).collect::<Vec<_>>())
    }

    fn network_outputs(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        self.network.finish(self.network.levels(batch, None).documents, noise)
    }
}

pub(super) fn apart(examples: &[(Document, impl Clone + Into<Target>)]) -> (Vec<&Document>, Vec<Target>) {
    examples.iter().map(|(document, target)| (document, target.clone().into())).unzip()
}

impl Predictor for Hierarchy {
    type Example = EncodedDocument;
    type Batch = Batch;

    fn batch(&self, documents: &[&EncodedDocument], noise: &mut Noise) -> Batch {
        let mut batch = Batch::default();
        for document in documents {
            batch.add(&document.ids, self.config(), noise);
            batch.add_phrases(&document.phrases, self.config().phrase_dropout, noise);
            batch.numbers.extend(&document.numbers);
        }
        batch.planned(noise)
    }

    fn outputs(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        let outputs = self.network_outputs(batch, noise);
        let share = self.config().direct_share;
        match self.network.direct(batch) {
            Some(direct) => outputs * (1.0 - share) + direct * share,
            None => outputs,
        }
    }

    /// Each path has a loss of its own. Under one loss, the first to fit the training data would leave the other
    /// nothing to learn.
    fn loss<O: Objective>(
        &self,
        batch: &Batch,
        objective: &O,
        targets: &[&O::Target],
        noise: &mut Noise,
    ) -> Tensor<1> {
        let loss = objective.loss(self.network_outputs(batch, noise), targets);
        match self.network.direct(batch) {
            Some(direct) => (loss + objective.loss(direct, targets)) * 0.5,
            None => loss,
        }
    }

    fn tokens(document: &EncodedDocument) -> usize {
        document.tokens()
    }

    fn largest_tensor(&self, documents: &[&EncodedDocument]) -> usize {
        let terms: usize =
            documents.iter().map(|document| 1 + document.phrases.len() + document.numbers.len()).sum();
        let of_direct_path = terms * crate::extent::on_gpu(self.lexicon.outputs.count());
        self.network.largest_tensor(documents.iter().map(|document| &document.ids)).max(of_direct_path)
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.names.name_in(self, id)
    }
}
