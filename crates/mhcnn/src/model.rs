//! The modularized hierarchical CNN.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{
    Acnn, Embedding, EmbeddingConfig, Init, Kernels, ParamNames, ParamSource, Pooling, PoolingConfig, Ragged,
    Sequences,
};
use burn::module::{Module, Param, ParamId};
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_corpus::{Paper, Section, Vocabulary};
use paper_train::{Classifier, Noise, cross_entropy};

use crate::batch::{Batch, Part};
use crate::extent::Extent;
use crate::head::Head;
use crate::{EncodedPaper, Error, Lexicon, MhcnnConfig};

/// The name of the word vectors among the parameters, for [`ParamSource::with_values`].
pub const WORD_VECTORS: &str = "words.weight";

/// MHCNN (Yang, Sun, Li and Ma, 2018): words to sentences, sentences to sections, sections to a rating.
#[derive(Module, Debug)]
pub struct Mhcnn {
    words: Embedding,
    pub(crate) sentence: Acnn,
    pub(crate) section: Acnn,
    authors: Option<Authors>,
    pub(crate) paper: Pooling,
    pub(crate) head: Head,
    #[module(skip)]
    config: MhcnnConfig,
    #[module(skip)]
    lexicon: Arc<Lexicon>,
    #[module(skip)]
    names: Arc<ParamNames>,
}

/// `Σ γᵢ aᵢ`: a vector for each name, and a weight for each place in the list.
///
/// The unknown name fills the empty places. That trains its vector even when every training author is known,
/// so an unseen name counts as no name, and not as noise.
#[derive(Module, Debug)]
struct Authors {
    names: Embedding,
    places: Param<Tensor<2>>,
}

impl Authors {
    fn forward(&self, ids: &Sequences<u32>) -> Tensor<2> {
        let [count, _] = self.places.dims();
        let filled = |list: &[u32]| {
            (0..count).map(|at| list.get(at).copied().unwrap_or(Vocabulary::UNKNOWN)).collect::<Vec<_>>()
        };
        let names = self.names.forward(&ids.iter().map(filled).collect());
        names.weighted_sum(self.places.val().reshape([count]))
    }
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
        let (size, init) =
            (config.acnn(config.embedding).outputs(), Init::Normal(config.embedding_deviation as f32));
        let embedding = |vocabulary, features| EmbeddingConfig::new(vocabulary, features).with_init(init);
        let authors = if lexicon.sections.contains(&Section::Authors) {
            Some(Authors {
                names: embedding(lexicon.authors.len(), size).build("authors", &mut source)?,
                places: source.param("authors.places", [config.max_authors, 1], Init::Constant(1.0))?,
            })
        } else {
            None
        };
        Ok(Self {
            words: embedding(lexicon.words.len(), config.embedding).build("words", &mut source)?,
            sentence: config.acnn(config.embedding).build("sentence", &mut source)?,
            section: config.acnn(size).build("section", &mut source)?,
            authors,
            paper: PoolingConfig::new(size).with_kind(config.pooling).build("paper", &mut source)?,
            head: Head::build("head", size, config.dropout, &mut source)?,
            config: config.clone(),
            lexicon: Arc::new(lexicon),
            names: Arc::new(source.finish()?),
        })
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
        Self {
            sentence: self.sentence.with_kernels(kernels),
            section: self.section.with_kernels(kernels),
            paper: self.paper.with_kernels(kernels),
            ..self
        }
    }

    /// Turns a paper into ids, within the configured limits.
    pub fn encode(&self, paper: &Paper) -> EncodedPaper {
        self.lexicon.encode(paper, &self.config)
    }

    pub(crate) fn word_input(&self, batch: &Batch) -> Ragged {
        self.words.forward(&batch.sentences)
    }

    /// Each paper's section vectors, from the vectors of the sentences and of the body sections.
    pub(crate) fn paper_input(&self, batch: &Batch, sentences: Tensor<2>, bodies: Tensor<2>) -> Ragged {
        let first_author = batch.bodies.len();
        let first_sentence = first_author + batch.authors.len();
        let authors =
            self.authors.as_ref().filter(|_| !batch.authors.is_empty()).map(|a| a.forward(&batch.authors));
        let tables: Vec<_> = [Some(bodies), authors, Some(sentences.clone())]
            .into_iter()
            .flatten()
            .filter(|t| t.dims()[0] > 0)
            .collect();
        let table = if tables.is_empty() { sentences } else { Tensor::cat(tables, 0) };
        let row = |part: &Part| match part.section {
            Section::Title => (first_sentence + part.row) as u32,
            Section::Authors => (first_author + part.row) as u32,
            _ => part.row as u32,
        };
        Ragged::lookup(table, batch.papers.iter().map(|parts| parts.iter().map(row)).collect())
    }

    /// The vectors of the sentences, and of the papers.
    fn forward(&self, batch: &Batch) -> (Tensor<2>, Tensor<2>) {
        let sentences = self.sentence.forward(&self.word_input(batch));
        let bodies = self.section.forward(&Ragged::lookup(sentences.clone(), batch.bodies.clone()));
        (sentences.clone(), self.paper.forward(&self.paper_input(batch, sentences, bodies)))
    }
}

impl Classifier for Mhcnn {
    type Example = EncodedPaper;
    type Batch = Batch;

    fn batch(&self, papers: &[&EncodedPaper], noise: &mut Noise) -> Batch {
        Batch::new(papers, &self.config, noise)
    }

    fn logits(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        self.head.logits_after_dropout(self.forward(batch).1, noise)
    }

    fn loss(&self, batch: &Batch, labels: &[bool], noise: &mut Noise) -> Tensor<1> {
        let (sentences, papers) = self.forward(batch);
        let targets = labels.iter().map(|&label| (label, 1.0 / labels.len() as f32));
        let loss = cross_entropy(self.head.logits_after_dropout(papers, noise), targets);
        if self.config.sentence_loss == 0.0 || batch.sentences.is_empty() {
            return loss;
        }
        // Each paper counts the same, however long it is.
        let share = (self.config.sentence_loss / labels.len() as f64) as f32;
        let per_paper = labels.iter().zip(&batch.sentence_counts);
        let targets =
            per_paper.flat_map(|(&label, &count)| std::iter::repeat_n((label, share / count as f32), count));
        loss + cross_entropy(self.head.logits(sentences), targets)
    }

    fn tokens(paper: &EncodedPaper) -> usize {
        paper.tokens()
    }

    fn largest_tensor(&self, papers: &[&EncodedPaper]) -> usize {
        let (config, size) = (&self.config, self.config.acnn(self.config.embedding).outputs());
        let sentences = papers.iter().flat_map(|paper| paper.sentences.iter().map(<[_]>::len));
        let sections =
            papers.iter().flat_map(|paper| paper.origins.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
        let of_words =
            Extent::of(sentences, self.lexicon.words.len()).in_acnn(&config.acnn(config.embedding));
        let of_sentences = Extent::of(sections, usize::MAX).in_acnn(&config.acnn(size));
        of_words.max(of_sentences).max(papers.len() * config.max_authors.max(Section::ALL.len()) * size)
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.names.name(id)
    }
}
