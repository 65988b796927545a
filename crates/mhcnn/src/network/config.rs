//! The hierarchical model's settings.

use attn_cnn::{AcnnConfig, Error, PoolingKind};
use paper_text::Tokenizer;
use serde::{Deserialize, Serialize};

use super::field::{Field, FieldKind};
use crate::settings::{require_at_most, require_counts, require_rates, require_sizes, setters};

/// How the fields' vectors become the document's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Join {
    /// Side by side, so that the same words can mean something else in each field.
    SideBySide,
    /// Pooled as words and sentences are, as in MHCNN.
    Pooled,
}

/// The fields, shape and regularisation of a [`Hierarchy`](crate::Hierarchy).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HierarchyConfig {
    /// What it reads of a document.
    pub fields: Vec<Field>,
    /// How text becomes sentences and words.
    pub tokenizer: Tokenizer,
    /// The size of a word's vector.
    pub embedding: usize,
    /// The standard deviation of the first vectors of words and names.
    pub embedding_deviation: f64,
    /// Filters of each width, over words and over sentences.
    pub filters: usize,
    /// The filter widths.
    pub widths: Vec<usize>,
    /// The pooling at every level.
    pub pooling: PoolingKind,
    /// How the fields come together.
    pub join: Join,
    /// Whether it sees how many words, different words and sentences each field has, which pooling hides.
    pub lengths: bool,
    /// The most words and pairs of words in the direct path, a linear model on their tf-idf and on the numbers
    /// that learns beside the network. With 0 there is no such path.
    pub phrases: usize,
    /// The direct path's share of the output.
    pub direct_share: f64,
    /// How many times as fast as the network the direct path learns.
    pub direct_pace: f64,
    /// The most words in the vocabulary, the unknown word included.
    pub word_vocabulary: usize,
    /// The most names in the vocabulary, the unknown name included.
    pub name_vocabulary: usize,
    /// A word or name seen less often in training is unknown.
    pub min_count: usize,
    /// Words that the network reads of a sentence.
    pub max_words: usize,
    /// Sentences that the network reads of a field.
    pub max_sentences: usize,
    /// Names read of a list.
    pub max_names: usize,
    /// Dropout before the last layer.
    pub dropout: f64,
    /// The share of words that training replaces with the unknown word.
    pub word_dropout: f64,
    /// The share of sentences that training leaves out.
    pub sentence_dropout: f64,
    /// The share of phrases that training hides from the direct path.
    pub phrase_dropout: f64,
    /// Whether a rare class or label counts as much in training as a common one.
    pub balanced: bool,
}

impl HierarchyConfig {
    /// Settings for these fields that suit a few hundred to some tens of thousands of documents.
    ///
    /// With a field of many sentences the network is narrower, since it has far more words to read, and both
    /// paths are held back, since a long document is easily learned by heart.
    pub fn new(fields: impl IntoIterator<Item = Field>) -> Self {
        let fields = Vec::from_iter(fields);
        let is_long = fields.iter().any(|field| field.kind == FieldKind::Text);
        Self {
            fields,
            tokenizer: Tokenizer::General,
            embedding: 64,
            embedding_deviation: 0.1,
            filters: if is_long { 48 } else { 100 },
            widths: if is_long { vec![1, 3] } else { vec![1, 2, 3] },
            pooling: PoolingKind::Max,
            join: Join::SideBySide,
            lengths: true,
            phrases: 100_000,
            direct_share: 0.6,
            direct_pace: if is_long { 10.0 } else { 20.0 },
            word_vocabulary: 30_000,
            name_vocabulary: 20_000,
            min_count: 2,
            max_words: 100,
            max_sentences: 300,
            max_names: 7,
            dropout: 0.5,
            word_dropout: if is_long { 0.1 } else { 0.0 },
            sentence_dropout: 0.0,
            phrase_dropout: 0.0,
            balanced: false,
        }
    }

    setters! {
        with_tokenizer => tokenizer: Tokenizer,
        with_embedding => embedding: usize,
        with_embedding_deviation => embedding_deviation: f64,
        with_filters => filters: usize,
        with_pooling => pooling: PoolingKind,
        with_join => join: Join,
        with_lengths => lengths: bool,
        with_phrases => phrases: usize,
        with_direct_share => direct_share: f64,
        with_direct_pace => direct_pace: f64,
        with_word_vocabulary => word_vocabulary: usize,
        with_name_vocabulary => name_vocabulary: usize,
        with_min_count => min_count: usize,
        with_max_words => max_words: usize,
        with_max_sentences => max_sentences: usize,
        with_max_names => max_names: usize,
        with_dropout => dropout: f64,
        with_word_dropout => word_dropout: f64,
        with_sentence_dropout => sentence_dropout: f64,
        with_phrase_dropout => phrase_dropout: f64,
        with_balanced => balanced: bool,
    }

    /// Sets [`widths`](Self::widths).
    #[must_use]
    pub fn with_widths(self, widths: impl Into<Vec<usize>>) -> Self {
        Self { widths: widths.into(), ..self }
    }

    /// Names the first setting that is out of range. The ceilings keep a slip from exhausting the memory.
    pub fn check(&self) -> Result<(), Error> {
        self.check_fields()?;
        require_counts([
            ("embedding", self.embedding),
            ("word_vocabulary", self.word_vocabulary),
            ("name_vocabulary", self.name_vocabulary),
            ("min_count", self.min_count),
            ("max_words", self.max_words),
            ("max_sentences", self.max_sentences),
            ("max_names", self.max_names),
        ])?;
        self.acnn(self.embedding).check()?;
        require_at_most([
            ("embedding", self.embedding, 4096),
            ("filters", self.filters, 4096),
            ("widths", self.widths.iter().copied().max().unwrap_or(0), 32),
            ("max_names", self.max_names, 4096),
        ])?;
        require_sizes([
            ("embedding_deviation", self.embedding_deviation),
            ("direct_pace", self.direct_pace),
        ])?;
        if !(0.0..=1.0).contains(&self.direct_share) {
            let cause = format!("must be from 0 to 1, but is {}", self.direct_share);
            return Err(Error::Setting { name: "direct_share", cause });
        }
        require_rates([
            ("dropout", self.dropout),
            ("word_dropout", self.word_dropout),
            ("sentence_dropout", self.sentence_dropout),
            ("phrase_dropout", self.phrase_dropout),
        ])
    }

    fn check_fields(&self) -> Result<(), Error> {
        let fault = |cause: String| Err(Error::Setting { name: "fields", cause });
        if self.fields.is_empty() {
            return fault("must name at least one field".into());
        }
        require_at_most([("fields", self.fields.len(), 1024)])?;
        for (index, Field { name, kind }) in self.fields.iter().enumerate() {
            if self.fields[..index].iter().any(|earlier| earlier.name == *name) {
                return fault(format!("has {name:?} twice"));
            }
            if matches!(kind, FieldKind::Numbers(count) if !(1..=1 << 16).contains(count)) {
                return fault(format!("must give {name:?} from 1 to 65536 numbers"));
            }
        }
        Ok(())
    }

    pub(crate) fn acnn(&self, inputs: usize) -> AcnnConfig {
        AcnnConfig::new(inputs, self.filters).with_widths(self.widths.clone()).with_pooling(self.pooling)
    }

    /// The size of a sentence's vector, and of a field's.
    pub(crate) fn vector_size(&self) -> usize {
        self.acnn(self.embedding).outputs()
    }
}
