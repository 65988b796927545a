//! Several documents as the ragged input of each level.
//!
//! Each level names rows of the level below, so nothing is padded, sliced or masked.

use attn_cnn::Sequences;
use paper_text::Vocabulary;
use paper_train::Noise;

use super::config::HierarchyConfig;
use super::field::FieldKind;
use super::ids::Ids;

/// The level that gives a field its vector.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    Sentence,
    Text,
    Names,
}

/// Where a field's vector is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    pub field: usize,
    pub source: Source,
    pub row: usize,
}

/// Papers or documents laid out for one pass, by their model's `batch`.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The word ids of every sentence.
    pub(crate) sentences: Sequences<u32>,
    /// For each document, its sentences' fields and places in them.
    pub(crate) origins: Sequences<(usize, usize)>,
    /// For each field of many sentences that is present, the numbers of its sentences.
    pub(crate) texts: Sequences<u32>,
    /// The ids of each list of names that is present.
    pub(crate) names: Sequences<u32>,
    /// Each document's fields.
    pub(crate) documents: Sequences<Part>,
    /// Each document's numbers and lengths, end to end.
    pub(crate) numbers: Vec<f32>,
    /// Each document's phrases for the direct path, and their tf-idf end to end.
    pub(crate) phrases: Sequences<u32>,
    pub(crate) phrase_weights: Vec<f32>,
    /// What each paper is trained towards, if not its label.
    pub(crate) targets: Vec<Option<f32>>,
}

impl Batch {
    /// Adds a document's words and names. Words and sentences are dropped as `config` says.
    pub(crate) fn add(&mut self, ids: &Ids, config: &HierarchyConfig, noise: &mut Noise) {
        let mut parts = Vec::new();
        let mut origins = Vec::new();
        let mut sentences = ids.sentences.iter();
        for run in ids.runs() {
            let (field, _) = run[0];
            let first = self.sentences.len();
            for (index, words) in sentences.by_ref().take(run.len()).enumerate() {
                // A field's last sentence stays if it would otherwise vanish.
                let needed = index + 1 == run.len() && self.sentences.len() == first;
                if needed || !noise.drops(config.sentence_dropout) {
                    let word = |&id| if noise.drops(config.word_dropout) { Vocabulary::UNKNOWN } else { id };
                    self.sentences.push(words.iter().map(word));
                    origins.push(run[index]);
                }
            }
            if config.fields[field].kind == FieldKind::Sentence {
                parts.push(Part { field, source: Source::Sentence, row: first });
            } else {
                parts.push(Part { field, source: Source::Text, row: self.texts.len() });
                self.texts.push(first as u32..self.sentences.len() as u32);
            }
        }
        for (field, names) in &ids.names {
            parts.push(Part { field: *field, source: Source::Names, row: self.names.len() });
            self.names.push(names.iter().copied());
        }
        parts.sort_by_key(|part| part.field);
        self.documents.push(parts);
        self.origins.push(origins);
    }

    /// Adds a document's phrases. Those that are not dropped are scaled to keep the mean.
    pub(crate) fn add_phrases(&mut self, phrases: &[(u32, f32)], dropout: f64, noise: &mut Noise) {
        let kept = Vec::from_iter(phrases.iter().filter(|_| !noise.drops(dropout)));
        let scale = phrases.len() as f32 / kept.len() as f32;
        self.phrases.push(kept.iter().map(|&&(id, _)| id));
        self.phrase_weights.extend(kept.iter().map(|&&(_, weight)| weight * scale));
    }

    /// Does the layers' work on the ids here, which in training may be ahead of the device's thread.
    pub(crate) fn planned(mut self, noise: &Noise) -> Self {
        if noise.is_training() {
            self.sentences.plan();
            self.texts.plan();
        }
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.documents.len()
    }
}
