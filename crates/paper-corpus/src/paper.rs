//! A segmented paper.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::formats::authors;
use crate::text::single_spaced;

/// One of a paper's seven parts. The MHCNN paper calls these modules. There will never be more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    /// The title, one sentence.
    Title,
    /// The authors' names.
    Authors,
    /// The abstract.
    Abstract,
    /// The introduction.
    Introduction,
    /// The discussion of related work.
    RelatedWork,
    /// Every body section that is none of the others.
    Methods,
    /// The conclusion.
    Conclusion,
}

impl Section {
    /// All seven, in reading order.
    pub const ALL: [Self; 7] = [
        Self::Title,
        Self::Authors,
        Self::Abstract,
        Self::Introduction,
        Self::RelatedWork,
        Self::Methods,
        Self::Conclusion,
    ];

    /// The five that are lists of sentences, in reading order.
    pub const BODY: [Self; 5] =
        [Self::Abstract, Self::Introduction, Self::RelatedWork, Self::Methods, Self::Conclusion];

    /// The section's key in corpus files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Authors => "authors",
            Self::Abstract => "abstract",
            Self::Introduction => "introduction",
            Self::RelatedWork => "related_work",
            Self::Methods => "methods",
            Self::Conclusion => "conclusion",
        }
    }

    pub(crate) fn items_in(self, raw_text: &str) -> Vec<String> {
        match self {
            Self::Title => vec![single_spaced(raw_text)],
            Self::Authors => authors::in_list(raw_text),
            _ => crate::prose_sentences(raw_text),
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wanted = text.trim().to_lowercase().replace(['-', ' '], "_");
        let unknown = || Error::UnknownSection { name: text.to_owned() };
        Self::ALL.into_iter().find(|section| section.name() == wanted).ok_or_else(unknown)
    }
}

/// The part of a corpus that a paper belongs to. There will never be more than these three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// Models learn from it.
    Train,
    /// Settings and checkpoints are chosen on it.
    Validation,
    /// Results are reported on it.
    Test,
}

/// A paper as the models see it: one line of a corpus file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Paper {
    /// Names the paper, and decides its fold.
    pub id: String,
    /// The title; empty if unknown.
    pub title: String,
    /// The authors' names, in order.
    pub authors: Vec<String>,
    /// The abstract's sentences.
    pub r#abstract: Vec<String>,
    /// The introduction's sentences.
    pub introduction: Vec<String>,
    /// The related work's sentences.
    pub related_work: Vec<String>,
    /// The sentences of every other body section.
    pub methods: Vec<String>,
    /// The conclusion's sentences.
    pub conclusion: Vec<String>,
    /// The decision; `None` is unknown, never a rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<bool>,
    /// The year of submission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    /// A fixed part of the corpus, which overrides the fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
}

impl Paper {
    /// A paper with this id and nothing else.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Fills a section from raw text, as a corpus file does from one string: prose gets its
    /// [placeholders](crate::placeholder) and is cut into sentences, and a list of authors into names.
    ///
    /// ```
    /// use paper_corpus::{Paper, Section};
    ///
    /// let paper = Paper::new("tides")
    ///     .with_text(Section::Authors, "Ada Example and Bob Sample")
    ///     .with_text(Section::Abstract, "Tides repeat [3]. We predict them.")
    ///     .with_decision(true);
    /// assert_eq!(paper.authors, ["Ada Example", "Bob Sample"]);
    /// assert_eq!(paper.r#abstract, ["Tides repeat <cite>.", "We predict them."]);
    /// ```
    #[must_use]
    pub fn with_text(mut self, section: Section, text: &str) -> Self {
        self.set_section(section, section.items_in(text));
        self
    }

    /// Sets whether the paper was accepted.
    #[must_use]
    pub fn with_decision(self, accepted: bool) -> Self {
        Self { accepted: Some(accepted), ..self }
    }

    /// A section's items: its sentences, the authors' names, or the title as one sentence.
    pub fn section(&self, section: Section) -> &[String] {
        match section {
            Section::Title if self.title.is_empty() => &[],
            Section::Title => std::slice::from_ref(&self.title),
            Section::Authors => &self.authors,
            Section::Abstract => &self.r#abstract,
            Section::Introduction => &self.introduction,
            Section::RelatedWork => &self.related_work,
            Section::Methods => &self.methods,
            Section::Conclusion => &self.conclusion,
        }
    }

    /// Replaces a section's items. Those of a title are joined with spaces.
    pub fn set_section(&mut self, section: Section, items: Vec<String>) {
        match section {
            Section::Title => self.title = items.join(" "),
            Section::Authors => self.authors = items,
            Section::Abstract => self.r#abstract = items,
            Section::Introduction => self.introduction = items,
            Section::RelatedWork => self.related_work = items,
            Section::Methods => self.methods = items,
            Section::Conclusion => self.conclusion = items,
        }
    }
}
