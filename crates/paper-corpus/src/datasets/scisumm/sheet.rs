//! A topic's answers as the shared task's CSV.

use std::path::Path;

use quick_xml::escape::partial_escape;

use super::file_names::topic_of;
use super::{Answer, Topic};
use crate::datasets::repair::Log;
use crate::read::decode::decode;
use crate::{Error, Place, Repaired, Result, spreadsheet_text, write_atomically};

#[rustfmt::skip]
const HEADER: [&str; 11] = [
    "Citance Number", "Reference Article", "Citing Article", "Citation Marker Offset", "Citation Marker",
    "Citation Offset", "Citation Text", "Citation Text Clean", "Reference Offset", "Reference Text",
    "Discourse Facet",
];

/// A row's cells, exactly as the file has them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Row {
    pub number: String,
    pub reference: String,
    pub citing: String,
    marker: String,
    citance: String,
    pub offsets: String,
    pub cited_text: String,
    /// `None` if the file has no such column.
    pub facets: Option<String>,
}

/// One topic's answers, from an annotator or a system. It scores the same in memory as its file does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub(super) topic: String,
    pub(super) rows: Vec<Row>,
}

impl Sheet {
    /// One answer for each of the topic's citances, in order. A citance past the last answer gets no row, and
    /// one with no sentence gets `NA`.
    pub fn new(topic: &Topic, answers: impl IntoIterator<Item = Answer>) -> Self {
        let reference = &topic.reference;
        let element = |&sid: &u32| {
            // The official script drops a row in which an element is empty.
            let text =
                reference.sentence(sid).map(|sentence| &*sentence.text).filter(|text| !text.is_empty());
            format!(
                "<S sid=\"{sid}\">{}</S>",
                partial_escape(text.unwrap_or(" ")).replace(char::is_control, " ")
            )
        };
        let rows = topic.citances.iter().zip(answers).map(|(citance, Answer { sids, facets })| {
            let facets: Vec<_> = facets.iter().map(|facet| format!("'{}'", facet.label())).collect();
            let offsets: Vec<_> = sids.iter().map(|sid| format!("'{sid}'")).collect();
            Row {
                number: citance.number.to_string(),
                reference: spreadsheet_text(&reference.id),
                citing: spreadsheet_text(&citance.citing),
                marker: spreadsheet_text(&citance.marker),
                citance: spreadsheet_text(&citance.text),
                offsets: format!("[{}]", offsets.join(",")),
                cited_text: if sids.is_empty() { "NA".into() } else { sids.iter().map(element).collect() },
                facets: Some(if facets.is_empty() {
                    String::new()
                } else {
                    format!("[{}]", facets.join(","))
                }),
            }
        });
        Self { topic: reference.id.clone(), rows: rows.collect() }
    }

    /// The answers that the topic's citances are annotated with.
    pub fn gold(topic: &Topic) -> Self {
        Self::new(topic, topic.citances.iter().map(|citance| citance.answer.clone()))
    }

    /// The topic's id.
    pub fn topic(&self) -> &str {
        &self.topic
    }

    /// Reads `bytes` as a file called `TOPIC.csv` or `TOPIC_ANNOTATOR.csv`. As in the official script, the first
    /// row is the header, and a row of another width is dropped.
    ///
    /// # Errors
    /// If there are rows and the header lacks a column without which the official script stops.
    pub fn read_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Repaired<Self>> {
        Log::around(|log| Self::parse(name.as_ref(), bytes, log))
    }

    pub(super) fn parse(path: &Path, bytes: &[u8], log: &mut Log) -> Result<Self> {
        // Not `Log::decode`: a no-break space in an offset must fail to match here too.
        let text = decode(path, bytes)?.text;
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        let records = reader.records().collect::<csv::Result<Vec<_>>>();
        let records = records.map_err(|cause| Error::invalid(Place::file(path), cause.to_string()))?;
        let mut sheet = Self { topic: topic_of(path), rows: Vec::new() };
        let Some((header, records @ [_, ..])) = records.split_first() else {
            log.note(Place::file(path), "there is no row");
            return Ok(sheet);
        };
        let names: Vec<&str> = header.iter().collect();
        let columns = HEADER.map(|wanted| names.iter().rposition(|&name| name == wanted));
        if let Some(missing) = [1, 2, 8, 9].into_iter().find(|&column| columns[column].is_none()) {
            let cause =
                format!("the header has no column `{}`; columns are separated by commas", HEADER[missing]);
            return Err(Error::invalid(Place::line(path, 1), cause));
        }
        if columns[10].is_none() {
            log.note(Place::line(path, 1), "the header has no column `Discourse Facet`, so no facet is read");
        }
        for record in records {
            if record.len() != header.len() {
                let line = record.position().map_or(1, |position| position.line() as usize);
                let what =
                    format!("a row of {} cells under {} columns was dropped", record.len(), header.len());
                log.note(Place::line(path, line), what);
                continue;
            }
            let cell = |column: usize| columns[column].map(|index| record[index].to_owned());
            let [number, reference, citing, marker, citance, offsets, cited_text] =
                [0, 1, 2, 4, 7, 8, 9].map(|column| cell(column).unwrap_or_default());
            sheet.rows.push(Row {
                number,
                reference,
                citing,
                marker,
                citance,
                offsets,
                cited_text,
                facets: cell(10),
            });
        }
        Ok(sheet)
    }

    /// Writes a submission file with the standard header. The shared task expects it to be called `TOPIC.csv`.
    ///
    /// # Errors
    /// If the file cannot be written. An older one then stays whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.write_to(out))
    }

    pub(in crate::datasets) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("memory takes any write");
        bytes
    }

    fn write_to(&self, out: impl std::io::Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(HEADER)?;
        for Row { number, reference, citing, marker, citance, offsets, cited_text, facets } in &self.rows {
            let facets = facets.as_deref().unwrap_or_default();
            let cells: [&str; 11] =
                [number, reference, citing, "0", marker, "0", citance, citance, offsets, cited_text, facets];
            writer.write_record(cells)?;
        }
        writer.flush()
    }
}
