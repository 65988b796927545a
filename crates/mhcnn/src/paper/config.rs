//! MHCNN's settings and presets.

use attn_cnn::{Error, PoolingKind};
use paper_text::{Section, Tokenizer};
use serde::{Deserialize, Serialize};

use crate::network::{Field, HierarchyConfig, Join};
use crate::settings::{require_counts, require_rates, require_sizes, setters};

/// The shape of an [`Mhcnn`](crate::Mhcnn), and its regularisation. The default is [`paper`](Self::paper).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MhcnnConfig {
    /// The size of a word's vector.
    pub embedding: usize,
    /// The standard deviation of the first word and author vectors.
    pub embedding_deviation: f64,
    /// Filters of each width, at both levels.
    pub filters: usize,
    /// The filter widths.
    pub widths: Vec<usize>,
    /// The pooling at all three levels. `Mean` is the paper's "without attention".
    pub pooling: PoolingKind,
    /// The most words in the vocabulary, the unknown word included.
    pub word_vocabulary: usize,
    /// The most names in the authors' vocabulary, the unknown name included.
    pub author_vocabulary: usize,
    /// A word or name seen less often in training is unknown.
    pub min_count: usize,
    /// Words read of a sentence.
    pub max_words: usize,
    /// Sentences read of a section.
    pub max_sentences: usize,
    /// Authors read of a paper.
    pub max_authors: usize,
    /// Dropout before the last layer.
    pub dropout: f64,
    /// The share of words that training replaces with the unknown word.
    pub word_dropout: f64,
    /// The share of sentences that training leaves out.
    pub sentence_dropout: f64,
    /// The weight of a second loss, which asks each sentence's vector alone for its paper's label.
    pub sentence_loss: f64,
}

impl MhcnnConfig {
    /// The published model, with this project's choices where the paper is silent.
    pub fn paper() -> Self {
        Self {
            embedding: 128,
            embedding_deviation: 0.1,
            filters: 128,
            widths: vec![3],
            pooling: PoolingKind::Attentive,
            word_vocabulary: 50_000,
            author_vocabulary: 20_000,
            min_count: 1,
            max_words: 40,
            max_sentences: 300,
            max_authors: 7,
            dropout: 0.5,
            word_dropout: 0.0,
            sentence_dropout: 0.0,
            sentence_loss: 0.0,
        }
    }

    /// A smaller, more regularised model for corpora of a few thousand papers.
    pub fn tuned() -> Self {
        Self {
            embedding: 32,
            filters: 32,
            word_vocabulary: 2_000,
            word_dropout: 0.2,
            sentence_dropout: 0.5,
            sentence_loss: 10.0,
            ..Self::paper()
        }
    }

    setters! {
        with_embedding => embedding: usize,
        with_embedding_deviation => embedding_deviation: f64,
        with_filters => filters: usize,
        with_pooling => pooling: PoolingKind,
        with_word_vocabulary => word_vocabulary: usize,
        with_author_vocabulary => author_vocabulary: usize,
        with_min_count => min_count: usize,
        with_max_words => max_words: usize,
        with_max_sentences => max_sentences: usize,
        with_max_authors => max_authors: usize,
        with_dropout => dropout: f64,
        with_word_dropout => word_dropout: f64,
        with_sentence_dropout => sentence_dropout: f64,
        with_sentence_loss => sentence_loss: f64,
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
            ("word_vocabulary", self.word_vocabulary),
            ("author_vocabulary", self.author_vocabulary),
            ("min_count", self.min_count),
            ("max_words", self.max_words),
            ("max_sentences", self.max_sentences),
            ("max_authors", self.max_authors),
        ])?;
        self.network().acnn(self.embedding).check()?;
        require_sizes([
            ("embedding_deviation", self.embedding_deviation),
            ("sentence_loss", self.sentence_loss),
        ])?;
        require_rates([
            ("dropout", self.dropout),
            ("word_dropout", self.word_dropout),
            ("sentence_dropout", self.sentence_dropout),
        ])
    }

    /// These settings as those of the network, which leaves only the sentence loss out.
    pub(super) fn network(&self) -> HierarchyConfig {
        let field = |section: Section| match section {
            Section::Title => Field::sentence(section.name()),
            Section::Authors => Field::names(section.name()),
            _ => Field::text(section.name()),
        };
        HierarchyConfig {
            fields: Section::ALL.map(field).into(),
            tokenizer: Tokenizer::Papers,
            embedding: self.embedding,
            embedding_deviation: self.embedding_deviation,
            filters: self.filters,
            widths: self.widths.clone(),
            pooling: self.pooling,
            join: Join::Pooled,
            lengths: false,
            phrases: 0,
            word_vocabulary: self.word_vocabulary,
            name_vocabulary: self.author_vocabulary,
            min_count: self.min_count,
            max_words: self.max_words,
            max_sentences: self.max_sentences,
            max_names: self.max_authors,
            dropout: self.dropout,
            word_dropout: self.word_dropout,
            sentence_dropout: self.sentence_dropout,
            balanced: false,
            ..HierarchyConfig::new([])
        }
    }
}

impl HierarchyConfig {
    /// The published MHCNN, over the [`Document`](crate::Document)s that papers convert to. With two classes
    /// it is the same network as an [`Mhcnn`](crate::Mhcnn) of [`MhcnnConfig::paper`].
    pub fn mhcnn() -> Self {
        MhcnnConfig::paper().network()
    }
}

impl Default for MhcnnConfig {
    fn default() -> Self {
        Self::paper()
    }
}
