//! The named parts of a document.

use serde::{Deserialize, Serialize};

/// How a field is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FieldKind {
    /// One run of words, such as a title or a question. It is not cut into sentences.
    Sentence,
    /// Many sentences. Each becomes a vector, and those become the field's.
    Text,
    /// A list of names, such as authors or tags. Each has one vector, and each place in the list a weight.
    Names,
    /// This many numbers, which are standardised on the training documents.
    Numbers(usize),
}

/// One part of every [`Document`](crate::Document) that a model reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the documents.
    pub name: String,
    /// How it is read.
    pub kind: FieldKind,
}

impl Field {
    /// A field of [one run of words](FieldKind::Sentence).
    pub fn sentence(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: FieldKind::Sentence }
    }

    /// A field of [many sentences](FieldKind::Text).
    pub fn text(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: FieldKind::Text }
    }

    /// A [list of names](FieldKind::Names).
    pub fn names(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: FieldKind::Names }
    }

    /// A field of `count` [numbers](FieldKind::Numbers).
    pub fn numbers(name: impl Into<String>, count: usize) -> Self {
        Self { name: name.into(), kind: FieldKind::Numbers(count) }
    }

    pub(crate) fn has_words(&self) -> bool {
        matches!(self.kind, FieldKind::Sentence | FieldKind::Text)
    }

    /// Numbers have no vector of their own; all of a document's make one together.
    pub(crate) fn has_vector(&self) -> bool {
        !matches!(self.kind, FieldKind::Numbers(_))
    }
}
