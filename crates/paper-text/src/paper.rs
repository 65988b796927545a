//! A segmented paper.

use std::borrow::Cow;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::section::FOLDS;
use crate::{Score, Section, Split, Tokenizer, names, prose};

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
    /// The mean of the reviewers' ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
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
    /// use paper_text::{Paper, Section};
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
        let items = match section {
            Section::Title => vec![prose::single_spaced(text)],
            Section::Authors => names::in_list(text),
            _ => prose::sentences(text),
        };
        self.set_section(section, items);
        self
    }

    /// Sets whether the paper was accepted.
    #[must_use]
    pub fn with_decision(self, accepted: bool) -> Self {
        Self { accepted: Some(accepted), ..self }
    }

    /// Sets the mean of the reviewers' ratings. A value that is not finite, as in a table's gap, means none.
    #[must_use]
    pub fn with_score(self, score: f64) -> Self {
        Self { score: Score::new(score), ..self }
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

    /// The paper's fold, 0 to 9: the first eight hex digits of its id's SHA-256, modulo 10.
    pub fn fold(&self) -> usize {
        let digest = Sha256::digest(self.id.as_bytes());
        u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) as usize % FOLDS
    }

    /// The tokens of these sections as one run, in reading order. Each author is one token: `@` and the
    /// [key](Tokenizer::name_key) of the name.
    ///
    /// ```
    /// use paper_text::{Paper, Section, Tokenizer};
    ///
    /// let paper = Paper::new("tides").with_text(Section::Title, "Why Tides?").with_text(Section::Authors, "Ada Example");
    /// let joined: Vec<_> = paper.joined_tokens(&Section::ALL, Tokenizer::Papers).collect();
    /// assert_eq!(joined, ["why", "tides", "@ada example"]);
    /// ```
    pub fn joined_tokens<'a>(
        &'a self,
        sections: &'a [Section],
        tokenizer: Tokenizer,
    ) -> impl Iterator<Item = Cow<'a, str>> {
        Section::ALL.into_iter().filter(|section| sections.contains(section)).flat_map(move |section| {
            let items = self.section(section);
            let (names, sentences) =
                items.split_at(if section == Section::Authors { items.len() } else { 0 });
            let names = names.iter().map(move |name| Cow::Owned(format!("@{}", tokenizer.name_key(name))));
            names.chain(
                sentences.iter().flat_map(move |sentence| tokenizer.tokens(sentence).map(|token| token.text)),
            )
        })
    }
}
