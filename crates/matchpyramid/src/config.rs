//! The model's settings, and its two published presets.

use attn_cnn::GridConvConfig;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a word of one sentence is compared with a word of the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Similarity {
    /// The dot product of their vectors.
    Dot,
    /// The cosine of their vectors.
    Cosine,
    /// 1 for the same word, even one outside the vocabulary, and else 0.
    Exact,
}

/// One level of the pyramid: a convolution, ReLU and dynamic pooling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    /// The number of filters.
    pub filters: usize,
    /// The side of a filter. It must be odd.
    pub width: usize,
    /// The rows, which follow the left sentence, and the columns that are left after pooling.
    pub pooled: [usize; 2],
}

impl Level {
    /// `filters` filters of `width` × `width`, pooled to `[rows, columns]`.
    pub fn new(filters: usize, width: usize, pooled: [usize; 2]) -> Self {
        Self { filters, width, pooled }
    }
}

/// The shape of a [`MatchPyramid`](crate::MatchPyramid), and how it reads text. Start from a preset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchPyramidConfig {
    /// The channels of the matching matrix.
    pub similarities: Vec<Similarity>,
    /// The size of a word's vector.
    pub embedding: usize,
    /// Whether both sentences take their vectors from one table.
    pub shared_table: bool,
    /// The levels, from the matching matrix up.
    pub levels: Vec<Level>,
    /// The size of a layer with ReLU before the last; 0 for none.
    pub hidden: usize,
    /// Dropout before each dense layer.
    pub dropout: f64,
    /// Whether words are cut to their stems. They are always lower-cased.
    pub stem: bool,
    /// Whether the text is folded to ASCII first.
    pub ascii: bool,
    /// The most words in the vocabulary, the unknown one included.
    pub word_vocabulary: usize,
    /// A word seen less often in training is outside the vocabulary.
    pub min_count: usize,
    /// Vectors lent to a pair's unknown words in turn, so that each matches itself and not the others.
    /// With 0, they all share the unknown word's.
    pub spare_vectors: usize,
    /// Words read from the start of each sentence.
    pub max_words: usize,
}

impl MatchPyramidConfig {
    /// Agrawal and Mittal (2018): stems, two tables, the dot product, and one level of 32 filters of 3 × 3.
    pub fn iiith() -> Self {
        Self {
            shared_table: false,
            levels: vec![Level::new(32, 3, [3, 10])],
            hidden: 0,
            dropout: 0.0,
            stem: true,
            min_count: 1,
            spare_vectors: 0,
            ..Self::pang()
        }
    }

    /// Pang et al. (2016): one table, the dot product, 8 filters of 5 × 5, 16 of 3 × 3, and a hidden layer.
    pub fn pang() -> Self {
        Self {
            similarities: vec![Similarity::Dot],
            embedding: 50,
            shared_table: true,
            levels: vec![Level::new(8, 5, [10, 10]), Level::new(16, 3, [5, 5])],
            hidden: 64,
            dropout: 0.5,
            stem: false,
            ascii: false,
            word_vocabulary: 50_000,
            min_count: 2,
            spare_vectors: 64,
            max_words: 100,
        }
    }

    /// Compares words in these ways, each a channel.
    pub fn with_similarities(self, similarities: impl Into<Vec<Similarity>>) -> Self {
        Self { similarities: similarities.into(), ..self }
    }

    /// Names the first setting that is out of range. The ceilings keep a slip from exhausting the memory.
    pub fn check(&self) -> Result<(), Error> {
        let mut sizes = vec![
            ("similarities", self.similarities.len(), 1..=3),
            ("embedding", self.embedding, 1..=2048),
            ("levels", self.levels.len(), 1..=8),
            ("hidden", self.hidden, 0..=4096),
            ("word_vocabulary", self.word_vocabulary, 1..=1 << 24),
            ("min_count", self.min_count, 1..=1 << 24),
            ("spare_vectors", self.spare_vectors, 0..=4096),
            ("max_words", self.max_words, 1..=1000),
        ];
        for &Level { filters, width, pooled: [rows, columns] } in &self.levels {
            sizes.extend([("filters", filters, 1..=256), ("width", width, 1..=15)]);
            sizes.extend([("pooled", rows, 1..=64), ("pooled", columns, 1..=64)]);
        }
        if let Some((name, size, range)) = sizes.into_iter().find(|(_, size, range)| !range.contains(size)) {
            return Err(Error::setting(
                name,
                format!("must be from {} to {}, but is {size}", range.start(), range.end()),
            ));
        }
        if !(0.0..1.0).contains(&self.dropout) {
            return Err(Error::setting(
                "dropout",
                format!("must be at least 0 and less than 1, but is {}", self.dropout),
            ));
        }
        Ok(self.convolutions().try_for_each(|conv| conv.check())?)
    }

    pub(crate) fn convolutions(&self) -> impl Iterator<Item = GridConvConfig> {
        let inputs =
            std::iter::once(self.similarities.len()).chain(self.levels.iter().map(|level| level.filters));
        inputs
            .zip(&self.levels)
            .map(|(inputs, level)| GridConvConfig::new(inputs, level.filters, level.width, level.pooled))
    }

    /// The values that the top level gives for a pair.
    pub(crate) fn features(&self) -> usize {
        self.levels.last().map_or(0, |top| top.pooled[0] * top.pooled[1] * top.filters)
    }

    /// The names of the embedding tables, left first.
    pub(crate) fn tables(&self) -> &'static [&'static str] {
        match (self.similarities.iter().all(|&way| way == Similarity::Exact), self.shared_table) {
            (true, _) => &[],
            (false, true) => &["words"],
            (false, false) => &["left_words", "right_words"],
        }
    }
}
