//! From one file to the jobs that read it.

use std::io::{self, Read, Seek};
use std::path::Path;

use paper_text::record::Record;

use super::decode::decode;
use super::detect::{self, Document, Format};
use super::entry::Entry;
use super::files::paper_id;
use super::jats;
use super::job::{Depth, Job, Jobs, Single, only};
use super::own_output::own_output;
use super::project::is_tar;
use super::reader::Labelling;
use super::records::scores::find_scores;
use super::records::{Source, json, openreview, rows};
use super::stream::Stream;
use crate::{Error, PassedOver, Place, Reader, Result};

impl Reader {
    pub(super) fn file_jobs(&self, entry: &Entry, depth: Depth) -> Result<Jobs> {
        let place = Place::file(&entry.path);
        let stream = entry.open(&self.limits)?;
        if depth.folders > 0 {
            if let Some(reason) = own_output(&stream.head) {
                return Ok(only(PassedOver::ordinary(place, reason)));
            }
            if stream.head.is_empty() {
                return Ok(only(PassedOver::empty(place, "the file is empty")));
            }
        }
        let format = detect::format(&stream).map_err(|cause| Error::invalid(place.clone(), cause))?;
        // A pipe cannot be opened again, and gzip is unpacked here once and for all. A tar may be far larger.
        let is_held = entry.is_pipe() || (stream.was_gzip && !is_tar(&stream.head));
        let held = |stream: Stream, name, limit| match is_held {
            true => Ok(Entry::in_memory(&entry.path, stream.bounded(name, limit)?)),
            false => Ok::<_, Error>(entry.clone()),
        };
        let unpacked = |stream| held(stream, "unpacked_bytes", self.limits.unpacked_bytes);
        let jobs = match format {
            Format::Archive => only(Job::Bundle(unpacked(stream)?, depth)),
            Format::Document(Document::Pdf) => only(Single::Document(unpacked(stream)?, Document::Pdf)),
            Format::Document(format) => {
                only(Single::Document(held(stream, "text_bytes", self.limits.text_bytes)?, format))
            }
            Format::Articles => self.article_jobs(stream)?,
            Format::Json(_) | Format::Table(_) => self.record_jobs(entry, stream, format)?,
        };
        let mut jobs = jobs.peekable();
        if jobs.peek().is_none() {
            return Err(Error::invalid(place, "the file holds no papers"));
        }
        Ok(Box::new(jobs))
    }

    /// A lone article is named after its file, and one of several by its own id.
    fn article_jobs(&self, stream: Stream) -> Result<Jobs> {
        let path = &stream.path.clone();
        let bytes = stream.bounded("text_bytes", self.limits.text_bytes)?;
        let decoded = decode(path, &bytes)?;
        let articles = jats::articles(&decoded.text, path, &self.limits)?;
        let is_alone = articles.len() == 1;
        let jobs = articles.into_iter().zip(1..).map(|((own, mut outline), number)| {
            let id = if is_alone { Some(paper_id(path)) } else { own };
            let id = id.unwrap_or_else(|| format!("{}-{number}", paper_id(path)));
            outline.warnings.extend(decoded.warning.clone());
            Ok(Single::Article { place: Place::file(path), id, outline: Box::new(outline) }.into())
        });
        Ok(Box::new(jobs.collect::<Vec<_>>().into_iter()))
    }

    fn record_jobs(&self, entry: &Entry, stream: Stream, format: Format) -> Result<Jobs> {
        let path = &entry.path;
        let mut scores = None;
        let content: Box<dyn Read + Send> = if self.labelling == Labelling::Ignored {
            Box::new(stream.content())
        } else if entry.is_pipe() {
            // The decisions are looked through before the first is believed, so the records are read twice.
            let io = |cause| Error::io(path, cause);
            let mut copy = tempfile::tempfile().map_err(io)?;
            io::copy(&mut stream.content(), &mut copy).and_then(|_| copy.rewind()).map_err(io)?;
            scores = self.scores_in(path, &copy, &format);
            copy.rewind().map_err(io)?;
            Box::new(copy)
        } else {
            scores = self.scores_in(path, entry.open(&self.limits)?.content(), &format);
            Box::new(stream.content())
        };
        let scored = scores.is_some();
        let source = Source::new(content, path, self.limits.text_bytes);
        Ok(match format {
            Format::Table(header) => {
                Box::new(rows::rows(source, header).zip(1..).map(move |(row, number)| {
                    let mut row = row?;
                    row.warnings.extend(scores.take());
                    Ok(Single::Row { row, number, scored }.into())
                }))
            }
            Format::Json(layout) => {
                let mut records = json::records(source, layout).enumerate().peekable();
                Box::new(std::iter::from_fn(move || {
                    let (index, record) = records.next()?;
                    let alone = index == 0 && records.peek().is_none();
                    Some(record.map(|mut record| {
                        record.warnings.extend(scores.take());
                        Single::Json { record, alone, scored }.into()
                    }))
                }))
            }
            _ => Box::new(std::iter::empty()),
        })
    }

    /// Faults are passed by here, and named when the records are read.
    fn scores_in(&self, path: &Path, content: impl Read + Send, format: &Format) -> Option<String> {
        let source = Source::new(content, path, self.limits.text_bytes);
        match format {
            Format::Table(header) => {
                let rows = rows::rows(source, header.clone()).flatten();
                find_scores(rows.map(|row| (row.place, row.fields)), &self.decisions)
            }
            Format::Json(layout) => {
                let fields = |record: json::Record| {
                    let (_, mut value) = record.parse().ok()?;
                    openreview::flatten(&mut value);
                    Some((record.place, Record::of_object(value).ok()?))
                };
                find_scores(json::records(source, *layout).flatten().filter_map(fields), &self.decisions)
            }
            _ => None,
        }
    }
}
