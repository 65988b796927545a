//! The flat models' settings.

use attn_cnn::{AcnnConfig, Error, PoolingKind};
use serde::{Deserialize, Serialize};

use crate::settings::{require_counts, require_rates, require_sizes, setters};

/// Which baseline a [`Flat`](super::Flat) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlatKind {
    /// Kim (2014): convolutions of several widths, each pooled by its maximum.
    Cnn,
    /// An LSTM's last state.
    Lstm,
    /// Zhou et al. (2015): a convolution whose windows feed an LSTM.
    CLstm,
}

impl FlatKind {
    /// The baseline's short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cnn => "cnn",
            Self::Lstm => "lstm",
            Self::CLstm => "c-lstm",
        }
    }
}

/// The shape of a [`Flat`](super::Flat) model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FlatConfig {
    /// Which baseline.
    pub kind: FlatKind,
    /// The size of a word's vector.
    pub embedding: usize,
    /// The standard deviation of the first word vectors.
    pub embedding_deviation: f64,
    /// Filters of each width.
    pub filters: usize,
    /// The filter widths. C-LSTM takes exactly one.
    pub widths: Vec<usize>,
    /// The size of the LSTM's state.
    pub hidden: usize,
    /// The most tokens in the vocabulary, the unknown one included.
    pub word_vocabulary: usize,
    /// A token seen less often in training is unknown.
    pub min_count: usize,
    /// Tokens read from the start of the joined text.
    pub max_tokens: usize,
    /// Dropout before the last layer.
    pub dropout: f64,
}

impl FlatConfig {
    /// The baseline at MHCNN's sizes. The CNN reads 10,000 tokens of a paper, and the recurrent models 400.
    pub fn new(kind: FlatKind) -> Self {
        let cnn = kind == FlatKind::Cnn;
        Self {
            kind,
            embedding: 128,
            embedding_deviation: 0.1,
            filters: if cnn { 96 } else { 128 },
            widths: if cnn { vec![3, 4, 5] } else { vec![3] },
            hidden: 128,
            word_vocabulary: 50_000,
            min_count: 1,
            max_tokens: if cnn { 10_000 } else { 400 },
            dropout: 0.5,
        }
    }

    setters! {
        with_embedding => embedding: usize,
        with_embedding_deviation => embedding_deviation: f64,
        with_filters => filters: usize,
        with_hidden => hidden: usize,
        with_word_vocabulary => word_vocabulary: usize,
        with_min_count => min_count: usize,
        with_max_tokens => max_tokens: usize,
        with_dropout => dropout: f64,
    }

    /// Sets [`widths`](Self::widths).
    #[must_use]
    pub fn with_widths(self, widths: impl Into<Vec<usize>>) -> Self {
        Self { widths: widths.into(), ..self }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        require_counts([
            ("embedding", self.embedding),
            ("hidden", self.hidden),
            ("word_vocabulary", self.word_vocabulary),
            ("min_count", self.min_count),
            ("max_tokens", self.max_tokens),
        ])?;
        self.cnn().check()?;
        if self.kind == FlatKind::CLstm && self.widths.len() != 1 {
            let cause = format!("must be one width for C-LSTM, but is {:?}", self.widths);
            return Err(Error::Setting { name: "widths", cause });
        }
        require_sizes([("embedding_deviation", self.embedding_deviation)])?;
        require_rates([("dropout", self.dropout)])
    }

    pub(super) fn cnn(&self) -> AcnnConfig {
        AcnnConfig::new(self.embedding, self.filters)
            .with_widths(self.widths.clone())
            .with_pooling(PoolingKind::Max)
    }
}
