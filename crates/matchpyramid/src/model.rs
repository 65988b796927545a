//! The model.

use std::collections::BTreeMap;
use std::sync::Arc;

use attn_cnn::{
    Embedding, EmbeddingConfig, GridConv, Grids, Init, Kernels, Matching, ParamNames, ParamSource,
};
use burn::module::{Module, ParamId};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Gradients, Tensor, TensorData};
use paper_corpus::Vocabulary;
use paper_train::{Classifier, Noise, probability};

use crate::batch::largest_tensor;
use crate::dense::Dense;
use crate::encode::Lexicon;
use crate::{Batch, EncodedPair, Error, MatchPyramidConfig, Similarity};

/// Scores a pair of sentences by reading their word-to-word similarities as an image.
#[derive(Module, Debug)]
pub struct MatchPyramid {
    /// None under exact matching alone; else the left table and, unless it is shared, the right one.
    tables: Vec<Embedding>,
    levels: Vec<GridConv>,
    hidden: Option<Dense>,
    head: Dense,
    #[module(skip)]
    kernels: Kernels,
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

    /// A model with a given vocabulary, and new or stored parameters.
    pub fn build(config: &MatchPyramidConfig, words: Vocabulary, source: ParamSource) -> Result<Self, Error> {
        Self::assemble(Lexicon { config: config.clone(), words }, source)
    }

    pub(crate) fn assemble(lexicon: Lexicon, mut source: ParamSource) -> Result<Self, Error> {
        let config = &lexicon.config;
        config.check()?;
        // Vectors of about length 1: before any training, a word matches itself with 1 and others with 0.
        let init = Init::Normal((config.embedding as f32).sqrt().recip());
        let table = EmbeddingConfig::new(lexicon.rows(), config.embedding).with_init(init);
        let tables =
            config.tables().iter().map(|name| table.build(name, &mut source)).collect::<Result<_, _>>()?;
        let levels = (1..)
            .zip(config.convolutions())
            .map(|(level, conv)| conv.build(&format!("level{level}"), &mut source));
        let levels = levels.collect::<Result<_, _>>()?;
        let (hidden, top) = match config.hidden {
            0 => (None, config.features()),
            size => (Some(Dense::build("hidden", [config.features(), size], &mut source)?), size),
        };
        let head = Dense::build("head", [top, 2], &mut source)?;
        let names = Arc::new(source.finish()?);
        Ok(Self { tables, levels, hidden, head, kernels: Kernels::Auto, lexicon: Arc::new(lexicon), names })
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
            kernels,
            ..self
        }
    }

    /// A pair as [`Classifier`]'s methods take it.
    pub fn encode(&self, left: &str, right: &str) -> EncodedPair {
        self.lexicon.encode(left, right)
    }

    /// Each pair's log-odds of being a match. After [`train_to_rank`](Self::train_to_rank), only the
    /// differences between the scores for one left sentence mean something.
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

    fn compare(&self, Batch { words, rows }: &Batch) -> Grids {
        let vectors = |side: usize| self.tables[side % self.tables.len()].forward(&rows[side]);
        let by = |matching: Matching| matching.with_kernels(self.kernels).forward(&vectors(0), &vectors(1));
        let channels = self.config().similarities.iter().map(|similarity| match similarity {
            Similarity::Dot => by(Matching::dot()),
            Similarity::Cosine => by(Matching::cosine()),
            Similarity::Exact => Grids::exact_matches(&words[0], &words[1], &self.device()),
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
        self.names.name(id)
    }
}
