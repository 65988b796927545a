//! A paper in which evidence is looked for.

use std::path::{Path, PathBuf};

use super::Excerpt;
use super::citing_paper::reader;
use super::matching::Identity;
use crate::datasets::repair::read_bytes;
use crate::read::stream::shown;
use crate::scisumm::{self, Reference, Sentence};
use crate::segment::bibliography::is_about_bibliography;
use crate::{Error, Place, Result, Section, Segmented};

/// A [`Reference`] that also knows where each of its sentences stands, and what the paper is called.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CitedPaper {
    /// The file that it was read from.
    pub path: PathBuf,
    /// Its title, or nothing if none was found.
    pub title: String,
    /// Its sentences, the appendices last.
    pub reference: Reference,
    /// What was missing or doubtful.
    pub warnings: Vec<String>,
    pub(super) identity: Identity,
    /// One for each of the reference's sentences, in their order.
    excerpts: Vec<Excerpt>,
}

impl CitedPaper {
    /// Reads what [`Reference::read`] reads.
    ///
    /// # Errors
    /// If it cannot be read, or has no sentences.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if scisumm::is_for_reader(path) {
            return Self::of_segmented(path, reader().read_paper(path)?).with_sentences();
        }
        Self::read_bytes(shown(path), &read_bytes(path)?)
    }

    /// [`CitedPaper::read`] of `bytes`, as if they were a file called `name`.
    ///
    /// # Errors
    /// As [`CitedPaper::read`].
    pub fn read_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let path = name.as_ref();
        if !scisumm::is_reference(bytes) {
            return Self::of_segmented(path, reader().read_bytes(path, bytes)?).with_sentences();
        }
        let read = Reference::read_bytes(path, bytes)?;
        let excerpt = |sentence: &Sentence| Excerpt {
            text: sentence.text.clone(),
            printed: sentence.text.clone(),
            section: sentence.section.map(Section::name),
            ..Excerpt::default()
        };
        let title = read.value.sentences.iter().find(|sentence| sentence.section == Some(Section::Title));
        let title = title.map(|title| title.text.clone()).unwrap_or_default();
        Ok(Self {
            path: path.into(),
            identity: Identity::new(path, &title, &[], None, None),
            title,
            excerpts: read.value.sentences.iter().map(excerpt).collect(),
            warnings: read.repairs.into_iter().map(|repair| repair.what).collect(),
            reference: read.value,
        })
    }

    /// The sentence with this number in the [`reference`](Self::reference).
    pub fn excerpt(&self, sid: u32) -> Option<&Excerpt> {
        let sentences = &self.reference.sentences;
        let sorted = sentences.binary_search_by_key(&sid, |sentence| sentence.sid).ok();
        self.excerpts.get(sorted.or_else(|| sentences.iter().position(|sentence| sentence.sid == sid))?)
    }

    pub(super) fn of_segmented(path: &Path, read: Segmented) -> Self {
        let section_of =
            |excerpt: &Excerpt| Section::ALL.into_iter().find(|own| excerpt.section == Some(own.name()));
        let mut excerpts = Excerpt::all_of(&read);
        // The sections keep the numbers that they have without the appendices.
        excerpts.sort_by_key(|excerpt| section_of(excerpt).map_or(usize::MAX, |section| section as usize));
        let Segmented { paper, full_text, mut warnings, .. } = read;
        let has_title = !paper.title.is_empty();
        let title = Excerpt {
            text: paper.title.clone(),
            printed: paper.title.clone(),
            section: Some(Section::Title.name()),
            ..Excerpt::default()
        };
        excerpts.splice(..0, has_title.then_some(title));
        let numbered = (u32::from(!has_title)..).zip(&excerpts);
        let sentences = numbered.map(|(sid, excerpt)| match section_of(excerpt) {
            Some(section) => Sentence::new(sid, &excerpt.text, section),
            None => Sentence::of_appendix(sid, &excerpt.text),
        });
        warnings.retain(|warning| !is_about_bibliography(warning));
        let full = full_text.unwrap_or_default();
        Self {
            path: path.into(),
            identity: Identity::new(path, &paper.title, &paper.authors, full.doi, full.arxiv),
            reference: Reference::new(paper.id, sentences),
            title: paper.title,
            warnings,
            excerpts,
        }
    }

    pub(super) fn with_sentences(self) -> Result<Self> {
        if self.reference.sentences.iter().all(|sentence| sentence.section == Some(Section::Title)) {
            return Err(Error::invalid(Place::file(&self.path), "the reference paper has no sentences"));
        }
        Ok(self)
    }
}
