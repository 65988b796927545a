//! A CNN, LSTM or C-LSTM over a whole paper.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{
    Acnn, Conv, ConvConfig, Dense, DenseConfig, Embedding, EmbeddingConfig, Error, Init, Kernels, Lstm,
    LstmConfig, ParamNames, ParamSource, Sequences,
};
use burn::module::{Module, ParamId};
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_text::{Paper, Section, WordVectors};
use paper_train::{Classifier, Noise};

use super::config::{FlatConfig, FlatKind};
use super::lexicon::FlatLexicon;
use crate::extent::{Extent, on_gpu};
use crate::pretrained::with_vectors;

#[derive(Module, Debug)]
struct Recurrent {
    conv: Option<Conv>,
    lstm: Lstm,
}

#[derive(Module, Debug)]
#[allow(clippy::large_enum_variant, reason = "a model holds one, and a boxed module is no module")]
enum Reader {
    Convolutional(Acnn),
    Recurrent(Recurrent),
}

/// A CNN, LSTM or C-LSTM over a paper's [`joined_tokens`](Paper::joined_tokens).
#[derive(Module, Debug)]
pub struct Flat {
    words: Embedding,
    reader: Reader,
    head: Dense,
    #[module(skip)]
    config: FlatConfig,
    #[module(skip)]
    lexicon: Arc<FlatLexicon>,
    #[module(skip)]
    names: Arc<ParamNames>,
}

impl Flat {
    /// An untrained model of all seven sections, with the vocabulary of the training papers.
    pub fn new(
        config: &FlatConfig,
        train: &[impl Borrow<Paper>],
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        config.check()?;
        Self::build(config, FlatLexicon::new(train, &Section::ALL, config), ParamSource::seeded(seed, device))
    }

    /// A model with new or stored parameters.
    pub fn build(config: &FlatConfig, lexicon: FlatLexicon, mut source: ParamSource) -> Result<Self, Error> {
        config.check()?;
        let lstm = |inputs, source: &mut _| LstmConfig::new(inputs, config.hidden).build("lstm", source);
        let (reader, size) = match config.kind {
            FlatKind::Cnn => {
                (Reader::Convolutional(config.cnn().build("cnn", &mut source)?), config.cnn().outputs())
            }
            FlatKind::Lstm => (
                Reader::Recurrent(Recurrent { conv: None, lstm: lstm(config.embedding, &mut source)? }),
                config.hidden,
            ),
            FlatKind::CLstm => {
                let conv = ConvConfig::new(config.embedding, config.filters, config.widths[0])
                    .build("conv", &mut source)?;
                (
                    Reader::Recurrent(Recurrent {
                        conv: Some(conv),
                        lstm: lstm(config.filters, &mut source)?,
                    }),
                    config.hidden,
                )
            }
        };
        let words = EmbeddingConfig::new(lexicon.words.len(), config.embedding);
        let model = Self {
            words: words
                .with_init(Init::Normal(config.embedding_deviation as f32))
                .build("words", &mut source)?,
            reader,
            head: DenseConfig::new(size, 2).build("head", &mut source)?,
            config: config.clone(),
            lexicon: Arc::new(lexicon),
            names: Arc::default(),
        };
        let names = source.finish()?.bind(&model)?;
        Ok(Self { names: Arc::new(names), ..model })
    }

    /// Starts from pretrained vectors, which were read for the [`lexicon`](Self::lexicon)'s words. Their size
    /// must be the setting `embedding`.
    pub fn with_word_vectors(self, vectors: &WordVectors) -> Result<Self, Error> {
        Ok(Self { words: with_vectors(self.words, vectors)?, ..self })
    }

    /// The settings that it was built with.
    pub fn config(&self) -> &FlatConfig {
        &self.config
    }

    /// Its sections and vocabulary.
    pub fn lexicon(&self) -> &FlatLexicon {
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
        let reader = match self.reader {
            Reader::Convolutional(cnn) => Reader::Convolutional(cnn.with_kernels(kernels)),
            Reader::Recurrent(Recurrent { conv, lstm }) => Reader::Recurrent(Recurrent {
                conv: conv.map(|conv| conv.with_kernels(kernels)),
                lstm: lstm.with_kernels(kernels),
            }),
        };
        Self {
            words: self.words.with_kernels(kernels),
            reader,
            head: self.head.with_kernels(kernels),
            ..self
        }
    }

    /// The ids of the paper's first `max_tokens` tokens.
    pub fn encode(&self, paper: &Paper) -> Vec<u32> {
        let read =
            paper.joined_tokens(&self.lexicon.sections, self.lexicon.tokenizer).take(self.config.max_tokens);
        read.map(|token| self.lexicon.words.id(&token)).collect()
    }

    /// The logits of rejection and acceptance for [encoded](Self::encode) papers, without dropout.
    ///
    /// # Shapes
    /// - output: `[papers, 2]`
    pub fn forward(&self, papers: &Sequences<u32>) -> Tensor<2> {
        self.logits(papers, &mut Noise::none())
    }

    fn vectors(&self, papers: &Sequences<u32>) -> Tensor<2> {
        let input = self.words.forward(papers);
        match &self.reader {
            Reader::Convolutional(cnn) => cnn.forward(&input),
            Reader::Recurrent(Recurrent { conv: None, lstm }) => lstm.forward(&input),
            Reader::Recurrent(Recurrent { conv: Some(conv), lstm }) => lstm.forward(&conv.forward(&input)),
        }
    }
}

impl Classifier for Flat {
    type Example = Vec<u32>;
    type Batch = Sequences<u32>;

    fn batch(&self, papers: &[&Vec<u32>], noise: &mut Noise) -> Sequences<u32> {
        let mut batch = Sequences::from_iter(papers.iter().map(|ids| ids.iter().copied()));
        if noise.is_training() {
            batch.plan();
        }
        batch
    }

    fn logits(&self, batch: &Sequences<u32>, noise: &mut Noise) -> Tensor<2> {
        self.head.forward(noise.dropout(self.vectors(batch), self.config.dropout))
    }

    fn tokens(paper: &Vec<u32>) -> usize {
        paper.len()
    }

    fn largest_tensor(&self, papers: &[&Vec<u32>]) -> usize {
        let extent = Extent::of(papers.iter().map(|ids| ids.len()), self.lexicon.words.len());
        // The LSTM has four gates.
        let in_lstm = extent.with_features(self.config.embedding.max(4 * on_gpu(self.config.hidden)));
        match self.config.kind {
            FlatKind::Cnn => extent.in_acnn(&self.config.cnn()),
            FlatKind::Lstm => in_lstm,
            FlatKind::CLstm => in_lstm.max(extent.in_acnn(&self.config.cnn())),
        }
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.names.name_in(self, id)
    }
}
