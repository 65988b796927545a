//! One paper's source: cheap to find in order, and then read on any thread.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use paper_text::prose::normalise_title;
use paper_text::record::{Field, Record};
use serde_json::Value;

use super::detect::{self, Document, Format};
use super::files::{self, HEAD_BYTES, paper_id};
use super::reader::Reader;
use super::{jats, markdown, pdf, plain_text, science_parse, tei};
use crate::datasets::{aapr, peerread};
use crate::read::decode::{decode, unpasted};
use crate::read::latex;
use crate::read::project::Project;
use crate::read::records::{Source, json, rows};
use crate::segment::outline::Outline;
use crate::{Error, FullText, Paper, Place, Result, Section, Segmented};

const MISSING_ID: &str = "the paper has no `id`";

pub(super) type Jobs<'a> = Box<dyn Iterator<Item = Result<Job<'a>>> + Send + 'a>;

pub(super) enum Job<'a> {
    /// A file or a folder, with its bytes if they cannot be read from the disk.
    Document {
        path: PathBuf,
        format: Document,
        bytes: Option<Cow<'a, [u8]>>,
        warning: Option<String>,
    },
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
    },
    /// A table's row, and its number among the rows.
    Row {
        row: rows::Row,
        number: usize,
    },
    PeerRead(peerread::Entry),
}

pub(super) fn failure<'a>(error: Error) -> Jobs<'a> {
    Box::new(std::iter::once(Err(error)))
}

impl Reader {
    pub(super) fn file_jobs(&self, path: &Path) -> Result<Jobs<'static>> {
        let (head, file) = files::open(path)?;
        let format = detect::format(path, &head).map_err(|cause| Error::invalid(Place::file(path), cause))?;
        let on_disk = file.metadata().is_ok_and(|metadata| metadata.is_file());
        self.jobs_of(path, format, Cursor::new(head).chain(file), |pipe| {
            Ok(if on_disk { None } else { Some(self.bounded(path, pipe)?.into()) })
        })
    }

    pub(super) fn memory_jobs<'a>(&self, path: &Path, bytes: &'a [u8]) -> Result<Jobs<'a>> {
        let format = detect::format(path, &bytes[..bytes.len().min(HEAD_BYTES)])
            .map_err(|cause| Error::invalid(Place::file(path), cause))?;
        self.jobs_of(path, format, bytes, |bytes| Ok(Some(bytes.into())))
    }

    fn jobs_of<'a, R: Read + Send + 'a>(
        &self,
        path: &Path,
        format: Format,
        content: R,
        hold: impl FnOnce(R) -> Result<Option<Cow<'a, [u8]>>>,
    ) -> Result<Jobs<'a>> {
        let source = |content| Source::new(content, path, self.limits.text_bytes);
        let jobs: Jobs = match format {
            Format::Document(format) => {
                let job = Job::Document { path: path.into(), format, bytes: hold(content)?, warning: None };
                Box::new(std::iter::once(Ok(job)))
            }
            Format::Articles => self.article_jobs(path, content)?,
            Format::Json(layout) => {
                let mut records = json::records(source(content), layout).enumerate().peekable();
                Box::new(std::iter::from_fn(move || {
                    let (index, record) = records.next()?;
                    let alone = index == 0 && records.peek().is_none();
                    Some(record.map(|record| Job::Json { record, alone }))
                }))
            }
            Format::Table(header) => {
                let rows = rows::rows(source(content), header).zip(1..);
                Box::new(rows.map(|(row, number)| Ok(Job::Row { row: row?, number })))
            }
        };
        let mut jobs = jobs.peekable();
        if jobs.peek().is_none() {
            return Err(Error::invalid(Place::file(path), "the file holds no papers"));
        }
        Ok(Box::new(jobs))
    }

    /// A lone article is named after its file, and one of several by its own id.
    fn article_jobs<'a>(&self, path: &Path, content: impl Read) -> Result<Jobs<'a>> {
        let bytes = self.bounded(path, content)?;
        let decoded = decode(path, &bytes)?;
        let articles = jats::articles(&decoded.text, path, &self.limits)?;
        let is_alone = articles.len() == 1;
        let jobs = articles.into_iter().zip(1..).map(|((own, mut outline), number)| {
            let id = if is_alone { Some(paper_id(path)) } else { own };
            let id = id.unwrap_or_else(|| format!("{}-{number}", paper_id(path)));
            outline.warnings.extend(decoded.warning.clone());
            Ok(Job::Article { place: Place::file(path), id, outline: Box::new(outline) })
        });
        Ok(Box::new(jobs.collect::<Vec<_>>().into_iter()))
    }

    fn project_outline(&self, project: &Project) -> Result<Outline> {
        let read = if self.keeps_full_text { latex::outline_with_bibliography } else { latex::outline };
        jats::in_package(project, &self.limits).unwrap_or_else(|| read(project, &self.limits))
    }

    fn outline(&self, path: &Path, format: Document, bytes: Option<Cow<[u8]>>) -> Result<Outline> {
        let bytes = match (format, bytes) {
            (Document::Latex, None) => return self.project_outline(&Project::open(path, &self.limits)?),
            (Document::Latex, Some(bytes)) => {
                return self.project_outline(&Project::from_bytes(path, &bytes, &self.limits)?);
            }
            (Document::Pdf, bytes) => return pdf::outline(path, bytes, &self.limits),
            (_, None) => self.bounded_file(path)?.into(),
            (_, Some(bytes)) => bytes,
        };
        self.within_limit(path, &bytes)?;
        let decoded = decode(path, &bytes)?;
        let mut outline = match format {
            Document::Markdown => markdown::outline(&unpasted(&decoded.text), path, &self.limits)?,
            Document::Tei => tei::outline(&decoded.text, path, &self.limits)?,
            Document::Jats => jats::outline(&decoded.text, path, &self.limits)?,
            _ => plain_text::outline(&unpasted(&decoded.text)),
        };
        outline.warnings.extend(decoded.warning);
        Ok(outline)
    }

    /// Segments one paper's source. A source with no text is an error, since rating it would mislead.
    pub(crate) fn segment_source(&self, id: String, outline: Outline, place: &Place) -> Result<Segmented> {
        let segment =
            if self.keeps_full_text { crate::segment::segment_in_full } else { crate::segment::segment };
        with_text(segment(id, outline, &self.rules), place)
    }

    fn json_paper(&self, record: &json::Record, alone: bool) -> Result<Segmented> {
        let place = &record.place;
        let (key, mut value) = record.parse()?;
        let file_id = || alone.then(|| paper_id(&place.path));
        if is_science_parse(&value) {
            let own_name =
                || ["name", "id"].iter().find_map(|key| Some(paper_id(value[key].as_str()?.as_ref())));
            let id = key
                .or_else(file_id)
                .or_else(own_name)
                .ok_or_else(|| Error::invalid(place.clone(), MISSING_ID))?;
            return self.segment_source(id, science_parse::outline(&value, place)?, place);
        }
        let latex = aapr::Source::take(&mut value);
        let fields = Record::of_object(value).map_err(|cause| Error::invalid(place.clone(), cause))?;
        let has_a_section = Section::ALL.into_iter().any(|section| fields.has(Field::Section(section)));
        let fallback = key.or_else(|| file_id().filter(|_| has_a_section && is_json_file(&place.path)));
        let paper = identified(fields, fallback, place)?;
        Ok(match latex {
            Some(source) => source.complete(with_plain_title(paper), self),
            None => Segmented::bare(paper),
        })
    }
}

fn is_json_file(path: &Path) -> bool {
    files::extension(path) == "json"
}

fn is_science_parse(value: &Value) -> bool {
    let parse = value.get("metadata").filter(|_| value.get("title").is_none()).unwrap_or(value);
    ["sections", "abstractText", "referenceMentions"].iter().any(|key| parse.get(key).is_some())
        && (value.get("abstract").is_none() || parse["sections"].is_array())
}

fn identified(fields: Record, fallback: Option<String>, place: &Place) -> Result<Paper> {
    let mut paper = fields.into_paper().map_err(|cause| Error::invalid(place.clone(), cause))?;
    if paper.id.is_empty() {
        paper.id = fallback.ok_or_else(|| Error::invalid(place.clone(), MISSING_ID))?;
    }
    Ok(paper)
}

/// A title that is raw text, read as a document's is.
fn with_plain_title(mut paper: Paper) -> Paper {
    paper.title = normalise_title(&unpasted(&paper.title));
    paper
}

fn with_text(segmented: Segmented, place: &Place) -> Result<Segmented> {
    let paper = &segmented.paper;
    if paper.title.is_empty() && Section::BODY.iter().all(|&section| paper.section(section).is_empty()) {
        return Err(Error::invalid(place.clone(), "no title, abstract or body text was found"));
    }
    Ok(segmented)
}

impl Job<'_> {
    /// The bytes that this job holds while it waits.
    pub fn held_bytes(&self) -> usize {
        match self {
            Self::Document { bytes, .. } => bytes.as_ref().map_or(0, |bytes| bytes.len()),
            Self::Json { record, .. } => record.text.len(),
            Self::Row { row, .. } => row.fields.text_bytes(),
            Self::Article { .. } | Self::PeerRead(_) => 0,
        }
    }

    pub fn run(self, reader: &Reader) -> Result<(Place, Segmented)> {
        let (place, mut segmented) = self.read(reader)?;
        if reader.keeps_full_text && segmented.full_text.is_none() {
            segmented.full_text = Some(FullText::of_sections(&segmented.paper));
        }
        Ok((place, segmented))
    }

    fn read(self, reader: &Reader) -> Result<(Place, Segmented)> {
        match self {
            Self::Article { place, id, outline } => {
                reader.segment_source(id, *outline, &place).map(|paper| (place, paper))
            }
            Self::Document { path, format, bytes, warning } => {
                let (place, mut outline) = (Place::file(&path), reader.outline(&path, format, bytes)?);
                outline.warnings.extend(warning);
                reader.segment_source(paper_id(&path), outline, &place).map(|paper| (place, paper))
            }
            Self::Json { record, alone } => {
                let mut segmented = reader.json_paper(&record, alone)?;
                segmented.warnings.extend(record.warning);
                Ok((record.place, segmented))
            }
            Self::Row { row: rows::Row { place, fields, mut warnings }, number } => {
                let fallback =
                    (!fields.has(Field::Id)).then(|| format!("{}-{number}", paper_id(&place.path)));
                let mut expected = vec![Section::Title, Section::Abstract];
                expected.retain(|&section| fields.has(Field::Section(section)));
                let paper = with_plain_title(identified(fields, fallback, &place)?);
                expected.retain(|&section| paper.section(section).is_empty());
                warnings.extend(expected.iter().map(|section| format!("no {section} found")));
                with_text(Segmented { warnings, ..Segmented::bare(paper) }, &place)
                    .map(|paper| (place, paper))
            }
            Self::PeerRead(entry) => entry.read(reader),
        }
    }
}

impl Segmented {
    /// A paper that came already divided into sections.
    pub(crate) fn bare(paper: Paper) -> Self {
        Self { paper, headings: Vec::new(), warnings: Vec::new(), full_text: None }
    }
}
