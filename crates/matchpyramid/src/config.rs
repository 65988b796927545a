//! The model's settings, and their presets.

use attn_cnn::GridConvConfig;
use paper_text::Tokenizer;
use serde::{Deserialize, Serialize};

use crate::error::Error;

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
    /// For the same word its rarity, and else 0. A word in `k` of the `n` distinct training sentences has a
    /// rarity of `1 - ln(k) / ln(n + 1)`, even outside the vocabulary. One that is in none has 1.
    Rarity,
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
    /// About how long a vector is before training. At 1 a word's dot product with itself starts at 1; near 0
    /// that channel starts silent, and holds only what it learns.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub vector_length: f32,
    /// Whether both sentences take their vectors from one table.
    pub shared_table: bool,
    /// The levels, from the matching matrix up.
    pub levels: Vec<Level>,
    /// The size of a layer with ReLU before the last; 0 for none.
    pub hidden: usize,
    /// Dropout before each dense layer.
    pub dropout: f64,
    /// How a sentence is split into words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tokenizer: Tokenizer,
    /// Whether words are cut to their stems. They are always lower-cased.
    pub stem: bool,
    /// Whether the text is folded to ASCII first.
    pub ascii: bool,
    /// Whether a word's vector ignores which digits it has, so that "1984" and "2001" share that of "0000".
    /// They still do not match exactly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub digits_alike: bool,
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

// Stored settings may lack a field. They then mean these values, and are written back as they were read.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> f32 {
    1.0
}

fn is_one(value: &f32) -> bool {
    *value == one()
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
            vector_length: 1.0,
            shared_table: true,
            levels: vec![Level::new(8, 5, [10, 10]), Level::new(16, 3, [5, 5])],
            hidden: 64,
            dropout: 0.5,
            tokenizer: Tokenizer::Papers,
            stem: false,
            ascii: false,
            digits_alike: false,
            word_vocabulary: 50_000,
            min_count: 2,
            spare_vectors: 64,
            max_words: 100,
        }
    }

    /// For ordering a query's candidates, in any kind of text.
    ///
    /// Stems match exactly and by rarity. Only the 200 commonest words have vectors, enough to learn that "when"
    /// asks for a year, and too few to learn the training answers by heart. Each of the query's words keeps its
    /// best match anywhere in the candidate, and the last layer adds them up.
    pub fn ranking() -> Self {
        Self {
            similarities: vec![Similarity::Rarity, Similarity::Exact, Similarity::Dot],
            embedding: 16,
            vector_length: 0.05,
            shared_table: false,
            levels: vec![Level::new(16, 3, [12, 1])],
            hidden: 0,
            dropout: 0.0,
            tokenizer: Tokenizer::General,
            stem: true,
            ascii: false,
            digits_alike: true,
            word_vocabulary: 200,
            min_count: 2,
            spare_vectors: 0,
            max_words: 200,
        }
    }

    /// Compares words in these ways, each a channel.
    pub fn with_similarities(self, similarities: impl Into<Vec<Similarity>>) -> Self {
        Self { similarities: similarities.into(), ..self }
    }

    /// Sets [`embedding`](Self::embedding).
    #[must_use]
    pub fn with_embedding(self, embedding: usize) -> Self {
        Self { embedding, ..self }
    }

    /// Sets [`vector_length`](Self::vector_length).
    #[must_use]
    pub fn with_vector_length(self, vector_length: f32) -> Self {
        Self { vector_length, ..self }
    }

    /// Sets [`shared_table`](Self::shared_table).
    #[must_use]
    pub fn with_shared_table(self, shared_table: bool) -> Self {
        Self { shared_table, ..self }
    }

    /// Sets [`levels`](Self::levels).
    #[must_use]
    pub fn with_levels(self, levels: impl Into<Vec<Level>>) -> Self {
        Self { levels: levels.into(), ..self }
    }

    /// Sets [`hidden`](Self::hidden).
    #[must_use]
    pub fn with_hidden(self, hidden: usize) -> Self {
        Self { hidden, ..self }
    }

    /// Sets [`dropout`](Self::dropout).
    #[must_use]
    pub fn with_dropout(self, dropout: f64) -> Self {
        Self { dropout, ..self }
    }

    /// Sets [`tokenizer`](Self::tokenizer).
    #[must_use]
    pub fn with_tokenizer(self, tokenizer: Tokenizer) -> Self {
        Self { tokenizer, ..self }
    }

    /// Sets [`stem`](Self::stem).
    #[must_use]
    pub fn with_stem(self, stem: bool) -> Self {
        Self { stem, ..self }
    }

    /// Sets [`ascii`](Self::ascii).
    #[must_use]
    pub fn with_ascii(self, ascii: bool) -> Self {
        Self { ascii, ..self }
    }

    /// Sets [`digits_alike`](Self::digits_alike).
    #[must_use]
    pub fn with_digits_alike(self, digits_alike: bool) -> Self {
        Self { digits_alike, ..self }
    }

    /// Sets [`word_vocabulary`](Self::word_vocabulary).
    #[must_use]
    pub fn with_word_vocabulary(self, word_vocabulary: usize) -> Self {
        Self { word_vocabulary, ..self }
    }

    /// Sets [`min_count`](Self::min_count).
    #[must_use]
    pub fn with_min_count(self, min_count: usize) -> Self {
        Self { min_count, ..self }
    }

    /// Sets [`spare_vectors`](Self::spare_vectors).
    #[must_use]
    pub fn with_spare_vectors(self, spare_vectors: usize) -> Self {
        Self { spare_vectors, ..self }
    }

    /// Sets [`max_words`](Self::max_words).
    #[must_use]
    pub fn with_max_words(self, max_words: usize) -> Self {
        Self { max_words, ..self }
    }

    /// Names the first setting that is out of range. The ceilings keep a slip from exhausting the memory.
    pub fn check(&self) -> Result<(), Error> {
        let mut sizes = vec![
            ("similarities", self.similarities.len(), 1..=4),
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
        if !(self.vector_length > 0.0 && self.vector_length <= 100.0) {
            let cause = format!("must be above 0 and at most 100, but is {}", self.vector_length);
            return Err(Error::setting("vector_length", cause));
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
        let needs_vectors = |way: &Similarity| matches!(way, Similarity::Dot | Similarity::Cosine);
        match (self.similarities.iter().any(needs_vectors), self.shared_table) {
            (false, _) => &[],
            (true, true) => &["words"],
            (true, false) => &["left_words", "right_words"],
        }
    }

    pub(crate) fn weighs_rarity(&self) -> bool {
        self.similarities.contains(&Similarity::Rarity)
    }
}
