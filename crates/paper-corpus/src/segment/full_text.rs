//! A paper in reading order, with what its seven sections leave out.

use super::bibliography::Entry;
use super::drop_reason::DropReason;
use super::placement::Placement;
use crate::placeholder::CITATION;
use crate::{Paper, Section};

/// A paper's sentences in reading order, its appendices among them, and its bibliography.
///
/// [`Reader::with_full_text`](crate::Reader::with_full_text) asks for it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FullText {
    /// The sentences of the abstract, the body and the appendices.
    pub sentences: Vec<Sentence>,
    /// The works that the paper lists, in its order.
    pub bibliography: Vec<Entry>,
    /// The paper's own DOI: the one that its format states, or else the first on its first page.
    pub doi: Option<String>,
    /// Its own id at arXiv, found in the same way.
    pub arxiv: Option<String>,
}

/// A sentence, and where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sentence {
    /// The sentence as a [`Paper`] holds it, with [placeholders](crate::placeholder).
    pub text: String,
    /// The sentence with its citations, numbers and links spelled out, as far as the source spells them.
    /// LaTeX's `\cite{key}` is `[key]`, and a formula such as `$x$` is a placeholder here too.
    pub printed: String,
    /// Its section, or `Dropped(DropReason::Appendix)`.
    pub placement: Placement,
    /// The nearest heading above it, as an index into [`Segmented::headings`](crate::Segmented::headings).
    pub heading: Option<usize>,
    /// The page on which it starts, counted from 1, if the source has pages.
    pub page: Option<u32>,
    /// One for each `<cite>` in `text`, in order.
    pub citations: Vec<Citation>,
    /// The works that it cites, as indices into [`FullText::bibliography`]: those of its `citations`, and those
    /// that only the bibliography shows to be cited, as by "(3, 4)".
    pub cites: Vec<usize>,
}

/// A citation, or a group of them in one pair of brackets.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Citation {
    /// As the page shows it, such as `[3, 5–7]` or `(Example, 2019)`. LaTeX does not say, so there it is `[key]`.
    pub printed: String,
    /// The works cited, as indices into [`FullText::bibliography`].
    pub entries: Vec<usize>,
}

impl FullText {
    /// The sentences of the appendices.
    pub fn appendices(&self) -> impl Iterator<Item = &Sentence> {
        let appendix = Placement::Dropped(DropReason::Appendix);
        self.sentences.iter().filter(move |sentence| sentence.placement == appendix)
    }

    /// The sentences that cite the entry at this index of the bibliography.
    pub fn citing(&self, entry: usize) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(move |sentence| sentence.cites.contains(&entry))
    }

    /// All that is known of a paper that came already divided into sections.
    pub(crate) fn of_sections(paper: &Paper) -> Self {
        let citation = |placeholder: &str| Citation { printed: placeholder.into(), entries: Vec::new() };
        let sentences = Section::BODY.into_iter().flat_map(|section| {
            paper.section(section).iter().map(move |text| Sentence {
                text: text.clone(),
                printed: text.clone(),
                placement: Placement::Section(section),
                heading: None,
                page: None,
                cites: Vec::new(),
                citations: text.matches(CITATION).map(citation).collect(),
            })
        });
        Self { sentences: sentences.collect(), ..Self::default() }
    }
}
