//! The model.

use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{
    Dense, DenseConfig, Embedding, EmbeddingConfig, GridConv, Grids, Init, Kernels, Matching, ParamNames,
    ParamSource,
};
use burn::module::{Module, ParamId};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_text::Vocabulary;
use paper_train::{Classifier, Noise, probability};

use crate::batch::{Batch, largest_tensor};
use crate::config::{MatchPyramidConfig, Similarity};
use crate::encode::{EncodedPair, Lexicon};
use crate::error::Error;

/// Scores a pair of sentences by reading their word-to-word similarities as an image.
#[derive(Module, Debug)]
pub struct MatchPyramid {
    /// None if no channel compares vectors; else the left table and, unless it is shared, the right one.
    tables: Vec<Embedding>,
    levels: Vec<GridConv>,
    hidden: Option<Dense>,
    head: Dense,
    #[module(skip)]
    pub(crate) kernels: Kernels,
    #[module(skip)]
    pub(crate) lexicon: Arc<Lexicon>,
    #[module(skip)]
    names: Arc<ParamNames>,
}

impl MatchPyramid {
    /// An untrained model that knows the words of `pairs`. Pass the training pairs only.
    pub fn new(
        config: &MatchPyramidConfig,
        pairs: &[(&str, &str)],
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        Self::assemble(Lexicon::new(config, pairs), ParamSource::seeded(seed, device))
    }

    /// A model with a given vocabulary, and new or stored parameters. It refuses [`Similarity::Rarity`], which
    /// needs the sentences that [`new`](Self::new) takes.
    pub fn build(config: &MatchPyramidConfig, words: Vocabulary, source: ParamSource) -> Result<Self, Error> {
        Self::assemble(Lexicon { config: config.clone(), words, frequencies: None }, source)
    }

    pub(crate) fn assemble(lexicon: Lexicon, mut source: ParamSource) -> Result<Self, Error> {
        let config = &lexicon.config;
        config.check()?;
        if config.weighs_rarity() && lexicon.frequencies.is_none() {
            let cause =
                "holds `Rarity`, but the model has no word frequencies; `MatchPyramid::new` counts them";
            return Err(Error::setting("similarities", cause.into()));
        }
        let init = Init::Normal(config.vector_length * (config.embedding as f32).sqrt().recip());
        let table = EmbeddingConfig::new(lexicon.rows(), config.embedding).with_init(init);
        let tables =
            config.tables().iter().map(|name| table.build(name, &mut source)).collect::<Result<_, _>>()?;
        let levels = (1..)
            .zip(config.convolutions())
            .map(|(level, conv)| conv.build(&format!("level{level}"), &mut source));
        let levels = levels.collect::<Result<_, _>>()?;
        let (hidden, top) = match config.hidden {
            0 => (None, config.features()),
            size => (Some(DenseConfig::new(config.features(), size).build("hidden", &mut source)?), size),
        };
        let head = DenseConfig::new(top, 2).build("head", &mut source)?;
        let lexicon = Arc::new(lexicon);
        let model =
            Self { tables, levels, hidden, head, kernels: Kernels::Auto, lexicon, names: Arc::default() };
        let names = Arc::new(source.finish()?.bind(&model)?);
        Ok(Self { names, ..model })
    }

    /// The settings that it was built with.
    pub fn config(&self) -> &MatchPyramidConfig {
        &self.lexicon.config
    }

    /// The words that have a vector of their own.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.lexicon.words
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
            levels: self.levels.into_iter().map(|level| level.with_kernels(kernels)).collect(),
            tables: self.tables.into_iter().map(|table| table.with_kernels(kernels)).collect(),
            hidden: self.hidden.map(|hidden| hidden.with_kernels(kernels)),
            head: self.head.with_kernels(kernels),
            kernels,
            ..self
        }
    }

    /// A pair as [`Classifier`]'s methods take it.
    pub fn encode(&self, left: &str, right: &str) -> EncodedPair {
        self.lexicon.encode(left, right)
    }

    /// The logits of "no match" and "match" for a [`batch`](Classifier::batch), without dropout. The second
    /// less the first is the pair's score.
    ///
    /// # Shapes
    /// - output: `[pairs, 2]`
    pub fn forward(&self, batch: &Batch) -> Tensor<2> {
        self.logits(batch, &mut Noise::none())
    }

    /// Each pair's log-odds of being a match. After training to rank, only the differences between the
    /// scores for one left sentence mean something.
    pub fn scores(&self, pairs: &[(&str, &str)]) -> Vec<f64> {
        self.log_odds(&self.lexicon.encode_all(pairs))
    }

    /// Each pair's probability of being a match.
    pub fn probabilities(&self, pairs: &[(&str, &str)]) -> Vec<f64> {
        self.scores(pairs).into_iter().map(probability).collect()
    }

    /// Each pair's matching matrix, with a row for each left word and a channel for each similarity.
    pub fn matrices(&self, pairs: &[(&str, &str)]) -> Grids {
        self.compare(&Batch::new(&self.lexicon, &Vec::from_iter(&self.lexicon.encode_all(pairs))))
    }

    fn compare(&self, batch: &Batch) -> Grids {
        let Batch { words, rows, .. } = batch;
        let vectors = |side: usize| self.tables[side % self.tables.len()].forward(&rows[side]);
        let by = |matching: Matching| matching.with_kernels(self.kernels).forward(&vectors(0), &vectors(1));
        let channels = self.config().similarities.iter().map(|similarity| match similarity {
            Similarity::Dot => by(Matching::dot()),
            Similarity::Cosine => by(Matching::cosine()),
            Similarity::Exact => Grids::exact_matches(&words[0], &words[1], &self.device()),
            Similarity::Rarity => batch.rare_matches(&self.device()),
        });
        channels.reduce(Grids::stack).expect("a checked configuration has a similarity")
    }

    pub(crate) fn device(&self) -> Device {
        self.levels[0].bias.val().device()
    }
}

impl Classifier for MatchPyramid {
    type Example = EncodedPair;
    type Batch = Batch;

    fn batch(&self, pairs: &[&EncodedPair], _: &mut Noise) -> Batch {
        Batch::new(&self.lexicon, pairs)
    }

    fn logits(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        if batch.len() == 0 {
            return Tensor::zeros([0, 2], &self.device());
        }
        let mut drop = |features| noise.dropout(features, self.config().dropout);
        let top = self.levels.iter().fold(self.compare(batch), |grids, level| level.forward(&grids));
        let features = top.cells().reshape([batch.len(), self.config().features()]);
        let features =
            self.hidden.iter().fold(features, |features, hidden| relu(hidden.forward(drop(features))));
        self.head.forward(drop(features))
    }

    fn tokens(pair: &EncodedPair) -> usize {
        pair.tokens()
    }

    fn largest_tensor(&self, pairs: &[&EncodedPair]) -> usize {
        largest_tensor(&self.lexicon, pairs)
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.names.name_in(self, id)
    }
}
