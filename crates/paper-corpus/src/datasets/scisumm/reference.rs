//! The cited paper, as numbered sentences.

use std::path::Path;

use super::{Sentence, xml};
use crate::datasets::repair::{Log, read_bytes};
use crate::read::files::paper_id;
use crate::read::stream::{Stream, shown};
use crate::segment::bibliography::is_about_bibliography;
use crate::{Error, Paper, Place, Reader, Repaired, Result, Section, Segmented};

/// How much of a file decides whether it is reference XML.
const HEAD_BYTES: usize = 8 << 10;

/// A paper whose sentences can be cited.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// Names the paper.
    pub id: String,
    /// The title and the sentences, in reading order.
    pub sentences: Vec<Sentence>,
}

impl Reference {
    /// A paper with these sentences.
    pub fn new(id: impl Into<String>, sentences: impl IntoIterator<Item = Sentence>) -> Self {
        Self { id: id.into(), sentences: sentences.into_iter().collect() }
    }

    /// Reads CL-SciSumm's reference XML, or any one paper that [`Reader`] reads, with its appendices.
    ///
    /// # Errors
    /// If it cannot be read, or has no sentences.
    pub fn read(path: impl AsRef<Path>) -> Result<Repaired<Self>> {
        let path = path.as_ref();
        if is_for_reader(path) {
            return Log::around(|log| Self::of_segmented(path, reader().read_paper(path)?, log));
        }
        Self::read_bytes(shown(path), &read_bytes(path)?)
    }

    /// [`Reference::read`] of `bytes`, as if they were a file called `name`.
    ///
    /// # Errors
    /// As [`Reference::read`].
    pub fn read_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Repaired<Self>> {
        let path = name.as_ref();
        Log::around(|log| {
            if xml::is_reference(bytes) {
                Self::of_xml(path, bytes, log)
            } else {
                Self::of_segmented(path, reader().read_bytes(path, bytes)?, log)
            }
        })
    }

    /// The sentence with this number.
    pub fn sentence(&self, sid: u32) -> Option<&Sentence> {
        self.sentences.iter().find(|sentence| sentence.sid == sid)
    }

    pub(super) fn of_xml(path: &Path, bytes: &[u8], log: &mut Log) -> Result<Self> {
        let text = log.decode(path, bytes)?;
        let id = paper_id(path);
        Self::new(id, xml::sentences(path, &text, log)?).not_empty(path)
    }

    fn of_segmented(path: &Path, segmented: Segmented, log: &mut Log) -> Result<Self> {
        let warnings = segmented.warnings.iter().filter(|warning| !is_about_bibliography(warning));
        warnings.for_each(|warning| log.note(Place::file(path), warning.clone()));
        Self::from(&segmented).not_empty(path)
    }

    fn not_empty(self, path: &Path) -> Result<Self> {
        if self.sentences.iter().all(|sentence| sentence.section == Some(Section::Title)) {
            return Err(Error::invalid(Place::file(path), "the reference paper has no sentences"));
        }
        Ok(self)
    }
}

/// Whether `path` is known to be no reference XML. A pipe can be read only once, and a folder not at all.
pub(crate) fn is_for_reader(path: &Path) -> bool {
    shown(path) == path && (path.is_dir() || (path.is_file() && !starts_as_xml(path)))
}

fn reader() -> Reader {
    Reader::default().without_labels().with_full_text()
}

fn starts_as_xml(path: &Path) -> bool {
    Stream::open(path)
        .is_ok_and(|stream| xml::is_reference(&stream.head[..stream.head.len().min(HEAD_BYTES)]))
}

/// The title is sentence 0, and the rest count from 1 in the order of [`Section::BODY`].
impl From<&Paper> for Reference {
    fn from(paper: &Paper) -> Self {
        let of = |section| paper.section(section).iter().map(move |text| (section, text));
        let numbered = (0..).zip(of(Section::Title)).chain((1..).zip(Section::BODY.into_iter().flat_map(of)));
        Self::new(&paper.id, numbered.map(|(sid, (section, text))| Sentence::new(sid, text, section)))
    }
}

/// The paper's sentences, and after them those of the appendices if it has its [`FullText`](crate::FullText).
impl From<&Segmented> for Reference {
    fn from(segmented: &Segmented) -> Self {
        let mut reference = Self::from(&segmented.paper);
        let next = reference.sentences.last().map_or(1, |last| last.sid + 1);
        let appendices = segmented.full_text.iter().flat_map(|text| text.appendices());
        reference
            .sentences
            .extend((next..).zip(appendices).map(|(sid, one)| Sentence::of_appendix(sid, &one.text)));
        reference
    }
}
