//! One paper's source: cheap to find in order, and then read on any thread.

use std::borrow::Cow;

use super::decode::{decode, unpasted};
use super::detect::Document;
use super::entry::Entry;
use super::files::paper_id;
use super::outcome::Outcome;
use super::records::{json, rows};
use super::{jats, latex, markdown, pdf, plain_text, tei};
use crate::datasets::peerread;
use crate::segment::outline::Outline;
use crate::{Error, FullText, PassedOver, Place, Reader, Result};

const FIRST_PAGE_BYTES: usize = 4000;

pub(super) type Jobs = Box<dyn Iterator<Item = Result<Job>> + Send>;

/// How far down a source lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    pub folders: usize,
    pub archives: usize,
}

pub(super) enum Job {
    Single(Single),
    /// An archive, or a folder that seems to be a LaTeX project. Either may turn out to hold many papers.
    Bundle(Entry, Depth),
    PassedOver(PassedOver),
}

/// The source of at most one paper. `scored` says that the decisions of a record's file are scores.
pub(super) enum Single {
    Document(Entry, Document),
    /// One of the articles in a file, which was read whole.
    Article {
        place: Place,
        id: String,
        outline: Box<Outline>,
    },
    /// A JSON record, and whether it is the only one in its file.
    Json {
        record: json::Record,
        alone: bool,
        scored: bool,
    },
    /// A table's row, and its number among the rows.
    Row {
        row: rows::Row,
        number: usize,
        scored: bool,
    },
    PeerRead(peerread::Entry),
}

pub(super) fn only(job: impl Into<Job>) -> Jobs {
    Box::new(std::iter::once(Ok(job.into())))
}

pub(super) fn failure(error: Error) -> Jobs {
    Box::new(std::iter::once(Err(error)))
}

impl From<Single> for Job {
    fn from(single: Single) -> Self {
        Self::Single(single)
    }
}

impl From<PassedOver> for Job {
    fn from(passed: PassedOver) -> Self {
        Self::PassedOver(passed)
    }
}

impl Job {
    /// The bytes that this job holds while it waits.
    pub fn held_bytes(&self) -> usize {
        match self {
            Self::Bundle(entry, _) | Self::Single(Single::Document(entry, _)) => entry.held_bytes(),
            Self::Single(Single::Json { record, .. }) => record.text.len(),
            Self::Single(Single::Row { row, .. }) => row.fields.text_bytes(),
            Self::Single(Single::Article { .. } | Single::PeerRead(_)) | Self::PassedOver(_) => 0,
        }
    }
}

impl Single {
    pub fn run(self, reader: &Reader) -> Result<Outcome> {
        let mut outcome = self.read(reader)?;
        if let Outcome::Paper(_, read) = &mut outcome
            && reader.keeps_full_text
            && read.full_text.is_none()
        {
            read.full_text = Some(FullText::of_sections(&read.paper));
        }
        Ok(outcome)
    }

    fn read(self, reader: &Reader) -> Result<Outcome> {
        match self {
            Self::Article { place, id, outline } => {
                reader.segment_source(id, *outline, &place).map(|read| Outcome::paper(place, read))
            }
            Self::Document(entry, format) => {
                let place = Place::file(&entry.path);
                let outline = reader.outline(&entry, format)?;
                let segmented = reader.segment_source(paper_id(&entry.path), outline, &place)?;
                Ok(Outcome::paper(place, segmented))
            }
            Self::Json { record, alone, scored } => reader.json_paper(record, alone, scored),
            Self::Row { row, number, scored } => reader.row_paper(row, number, scored),
            Self::PeerRead(entry) => entry.read(reader).map(|(place, read)| Outcome::paper(place, read)),
        }
    }
}

impl Reader {
    fn outline(&self, entry: &Entry, format: Document) -> Result<Outline> {
        let path = &entry.path;
        let limits = &self.limits;
        match format {
            Document::Latex => {
                let project = entry.project(limits)?;
                return Ok(latex::choose(&project, limits, self.keeps_full_text)?.with_doubts(&project));
            }
            Document::Pdf => {
                return pdf::outline(path, entry.bytes(limits)?.map(|bytes| Cow::Borrowed(&**bytes)), limits);
            }
            _ => {}
        }
        let bytes = entry.open(limits)?.bounded("text_bytes", limits.text_bytes)?;
        let decoded = decode(path, &bytes)?;
        let mut outline = match format {
            Document::Markdown => markdown::outline(&unpasted(&decoded.text), path, limits)?,
            Document::Tei => tei::outline(&decoded.text, path, limits)?,
            Document::Jats => jats::outline(&decoded.text, path, limits)?,
            _ => plain_text::outline(&unpasted(&decoded.text)),
        };
        outline.warnings.extend(decoded.warning);
        if format == Document::Markdown {
            outline.warnings.extend(unread_parts(&decoded.text));
            let files = markdown::bibliography_files(&decoded.text);
            if self.keeps_full_text && !files.is_empty() && !outline.citations.is_empty() {
                latex::add_bibliography(&entry.project(limits)?, files, limits, &mut outline);
            }
        }
        if matches!(format, Document::Markdown | Document::PlainText) {
            let opening = &decoded.text[..decoded.text.floor_char_boundary(FIRST_PAGE_BYTES)];
            outline.masthead = opening.split("Introduction").next().unwrap_or(opening).to_owned();
        }
        Ok(outline)
    }
}

/// Quarto and R Markdown can take parts of a paper from other files.
fn unread_parts(markdown: &str) -> impl Iterator<Item = String> {
    markdown.lines().filter_map(|line| {
        let quarto = line.trim().strip_prefix("{{< include").and_then(|rest| rest.strip_suffix(">}}"));
        let knitr = || {
            line.strip_prefix("```{r")?
                .split_once("child")?
                .1
                .trim_start()
                .strip_prefix('=')?
                .split(['"', '\''])
                .nth(1)
        };
        Some(format!("the included file `{}` is not read", quarto.or_else(knitr)?.trim()))
    })
}
