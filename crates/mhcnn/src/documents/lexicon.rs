//! From a document to what the network reads.

use attn_cnn::Error;
use paper_text::Vocabulary;
use serde::{Deserialize, Serialize};

use super::outputs::Outputs;
use super::phrases::Phrases;
use super::reading::Reading;
use super::scale::Scale;
use crate::network::{Cut, FieldKind, HierarchyConfig, Ids, Sizes};

/// With many classes the direct path gets fewer phrases, so that its table stays within this many values.
const MOST_DIRECT_VALUES: usize = 1 << 23;
/// A number counts as at most this many deviations from its mean, so that one outlier cannot drown the text.
const FARTHEST: f64 = 20.0;

/// A document as ids and standardised numbers, from [`Hierarchy::encode`](crate::Hierarchy::encode). It suits
/// that model alone.
#[derive(Debug, Clone, PartialEq)]
pub struct EncodedDocument {
    pub(super) ids: Ids,
    pub(super) numbers: Vec<f32>,
    pub(super) phrases: Vec<(u32, f32)>,
}

impl EncodedDocument {
    /// The number of words that the network reads.
    pub fn tokens(&self) -> usize {
        self.ids.tokens()
    }

    /// What lay beyond the network's limits. The direct path and the lengths see that too.
    pub fn cut(&self) -> Cut {
        self.ids.cut
    }
}

/// All that a model took from its training documents, but for its parameters.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DocumentLexicon {
    pub(super) words: Vocabulary,
    names: Vocabulary,
    phrases: Option<Phrases>,
    numbers: Vec<Scale>,
    pub(super) outputs: Outputs,
}

impl DocumentLexicon {
    pub(super) fn new(config: &HierarchyConfig, train: &[Reading], outputs: Outputs) -> Self {
        let tokenizer = config.tokenizer;
        let sentences = Vec::from_iter(train.iter().flat_map(Reading::sentences));
        let names = train.iter().flat_map(|reading| reading.name_keys(tokenizer));
        // A squared error goes on falling until each document is known by its rare phrases, and its lengths count
        // for nothing. So a number gets fewer phrases, which learn more slowly.
        let is_number = matches!(outputs, Outputs::Number(_));
        let room = if is_number { train.len() } else { MOST_DIRECT_VALUES / outputs.count() };
        let most_phrases = config.phrases.min(room);
        let length = if is_number { 0.3 } else { 1.0 };
        let scale = |column: usize| Scale::of(train.iter().map(|reading| reading.numbers[column]));
        Self {
            words: Vocabulary::of_sentences(&sentences, tokenizer, config.word_vocabulary, config.min_count),
            names: Vocabulary::build(names, config.name_vocabulary, config.min_count),
            phrases: (most_phrases > 0).then(|| Phrases::count(train, tokenizer, most_phrases, length)),
            numbers: (0..Reading::count_numbers(config)).map(scale).collect(),
            outputs,
        }
    }

    /// The network's sizes. A stored lexicon is checked here, since nothing else ties it to its settings.
    pub(super) fn sizes(&self, config: &HierarchyConfig) -> Result<Sizes, Error> {
        let fits = self.numbers.len() == Reading::count_numbers(config)
            && self.phrases.as_ref().is_none_or(Phrases::is_whole)
            && self.outputs.names().is_sorted_by(|a, b| a < b);
        if !fits {
            return Err(Error::Setting { name: "lexicon", cause: "contradicts itself or the fields".into() });
        }
        let has_names = config.fields.iter().any(|field| field.kind == FieldKind::Names);
        Ok(Sizes {
            words: self.words.len(),
            names: has_names.then(|| self.names.len()),
            phrases: self.phrases.as_ref().map(Phrases::len),
            numbers: self.numbers.len(),
            outputs: self.outputs.count(),
        })
    }

    pub(super) fn encode(&self, reading: &Reading, config: &HierarchyConfig) -> EncodedDocument {
        let mut ids = Ids::default();
        for (field, sentences) in &reading.texts {
            ids.add_sentences(*field, sentences, &self.words, config.tokenizer, config);
        }
        for (field, names) in &reading.lists {
            ids.add_names(*field, names, &self.names, config.tokenizer, config);
        }
        let standardise =
            |(&number, scale): (&f64, &Scale)| scale.standardise(number).clamp(-FARTHEST, FARTHEST) as f32;
        let numbers = reading.numbers.iter().zip(&self.numbers).map(standardise).collect();
        let phrases = self.phrases.as_ref().map(|phrases| phrases.weigh(reading, config.tokenizer));
        EncodedDocument { ids, numbers, phrases: phrases.unwrap_or_default() }
    }
}

/// Counts only, because a module prints its fields.
impl std::fmt::Debug for DocumentLexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Lexicon({} words, {} names, {} outputs)",
            self.words.len(),
            self.names.len(),
            self.outputs.count()
        )
    }
}
