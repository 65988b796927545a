//! A document as its owner has it.

use std::collections::BTreeMap;

use paper_text::{Paper, Section};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value {
    Text(String),
    Sentences(Vec<String>),
    Names(Vec<String>),
    Numbers(Vec<f64>),
}

/// Text, names and numbers under the names of their [`Field`](crate::Field)s.
///
/// It must have each field that its model reads, though a text or a list may be empty. It may have others.
///
/// ```
/// let review = mhcnn::Document::new()
///     .with_text("body", "The lid leaks. I sent it back.")
///     .with_names("tags", ["kitchen", "glass"])
///     .with_numbers("price", [12.5]);
/// # assert_ne!(review, mhcnn::Document::new());
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Document {
    pub(super) values: BTreeMap<String, Value>,
}

impl Document {
    /// A document with no field yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a field to raw text. The model cuts it into sentences if the field is one of many.
    pub fn with_text(self, field: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(field, Value::Text(text.into()))
    }

    /// Sets a field to sentences that are already apart.
    pub fn with_sentences(
        self,
        field: impl Into<String>,
        sentences: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        self.with(field, Value::Sentences(sentences.into_iter().map(Into::into).collect()))
    }

    /// Sets a field to a list of names.
    pub fn with_names(self, field: impl Into<String>, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(field, Value::Names(names.into_iter().map(Into::into).collect()))
    }

    /// Sets a field to numbers, which must be finite.
    pub fn with_numbers(self, field: impl Into<String>, numbers: impl IntoIterator<Item = f64>) -> Self {
        self.with(field, Value::Numbers(numbers.into_iter().collect()))
    }

    fn with(mut self, field: impl Into<String>, value: Value) -> Self {
        self.values.insert(field.into(), value);
        self
    }
}

/// The seven sections, each under its [name](Section::name).
impl From<&Paper> for Document {
    fn from(paper: &Paper) -> Self {
        Section::ALL.into_iter().fold(Self::new(), |document, section| match section {
            Section::Authors => document.with_names(section.name(), paper.section(section)),
            _ => document.with_sentences(section.name(), paper.section(section)),
        })
    }
}
