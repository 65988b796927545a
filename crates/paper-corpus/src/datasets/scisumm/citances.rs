//! Files of citances: CL-SciSumm's annotation records, tables, and plain lines.

use std::path::Path;

use paper_text::prose::single_spaced;

use super::markup::{numbers, plain};
use super::whole_paper::{WHOLE_PAPER, is_packed_paper, is_paper};
use super::{Answer, Citance, Facet};
use crate::datasets::repair::{Log, read_bytes};
use crate::read::files::inner_extension;
use crate::read::records::Source;
use crate::read::records::header::Header;
use crate::read::records::rows::plain_rows;
use crate::read::stream::shown;
use crate::read::web_page::is_web_page;
use crate::{Error, Limits, Place, Repaired, Result, tokens};

/// A field of an annotation record, or a column.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Number,
    Citing,
    Marker,
    Text,
    CleanText,
    Offsets,
    Facets,
    /// One of the corpus's other fields.
    Unused,
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        // Prose is cut at every `|` and `,` in search of names, so the long pieces are not lower-cased.
        let letters = Some(name).filter(|name| name.len() < 64)?.chars().filter(|c| c.is_alphanumeric());
        Some(match &*letters.collect::<String>().to_lowercase() {
            "citancenumber" | "citationnumber" => Self::Number,
            "citingarticle" => Self::Citing,
            "citationmarker" => Self::Marker,
            "citationtext" | "citance" | "citances" | "text" => Self::Text,
            "citationtextclean" => Self::CleanText,
            "referenceoffset" => Self::Offsets,
            "discoursefacet" => Self::Facets,
            "referencearticle"
            | "citationmarkeroffset"
            | "citationoffset"
            | "referencetext"
            | "annotator" => Self::Unused,
            _ => return None,
        })
    }
}

struct Record {
    place: Place,
    fields: Vec<(Key, String)>,
}

/// Reads citances from an annotation file of CL-SciSumm, from a CSV or TSV table with a column `Citation Text`,
/// `citance` or `text`, or from plain text with one on each line.
///
/// # Errors
/// If the file cannot be read, is a whole paper, has no citance, or has a record whose text has no word.
pub fn read_citances(path: impl AsRef<Path>) -> Result<Repaired<Vec<Citance>>> {
    let path = path.as_ref();
    if path.is_dir() {
        let cause = "this is a folder, not a list of citances; if it holds the citing paper, give it to `cite link --from`";
        return Err(Error::invalid(Place::file(path), cause));
    }
    read_citances_bytes(shown(path), &read_bytes(path)?)
}

/// [`read_citances`] of `bytes`, as if they were a file called `name`.
///
/// # Errors
/// As [`read_citances`].
pub fn read_citances_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Repaired<Vec<Citance>>> {
    Log::around(|log| parse(name.as_ref(), bytes, log))
}

pub(super) fn parse(path: &Path, bytes: &[u8], log: &mut Log) -> Result<Vec<Citance>> {
    let refuse = |cause| Err(Error::invalid(Place::file(path), cause));
    if is_packed_paper(bytes) {
        return refuse(WHOLE_PAPER);
    }
    let text = log.decode(path, bytes)?;
    let extension = inner_extension(path);
    let has_extension = |known: &[&str]| known.contains(&extension.as_str());
    let is_list = has_extension(&["csv", "tsv"]) || text.lines().any(starts_record);
    let records = if !is_list && is_paper(&text) {
        return refuse(WHOLE_PAPER);
    } else if text.contains('\0') || has_extension(&["json", "jsonl", "xml", "pdf", "xlsx", "docx"]) {
        return refuse("expected plain text with one citance on each line, a table, or annotation records");
    } else if is_web_page(&extension, &text) {
        return refuse("this is a web page (HTML); expected plain text with one citance on each line");
    } else if text.lines().any(starts_record) {
        annotation_records(path, &text, log)
    } else if let Some(header) = table_header(&text, has_extension(&["csv", "tsv"])) {
        table_records(path, &text, &header)?
    } else if has_extension(&["csv", "tsv"]) && !text.trim().is_empty() {
        return refuse("no column is called `Citation Text`, `citance` or `text`");
    } else {
        line_records(path, &text, log)
    };
    if records.is_empty() {
        return refuse("there is no citance");
    }
    records.iter().zip(1..).map(|(record, position)| record.citance(position, log)).collect()
}

fn starts_record(line: &str) -> bool {
    line.split('|')
        .filter_map(|field| field.split_once(':'))
        .any(|(name, _)| Key::named(name) == Some(Key::Number))
}

/// Records of `Name: value | Name: value`. A `|` that no known name follows is part of a value.
fn annotation_records(path: &Path, text: &str, log: &mut Log) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let place = Place::line(path, number);
        if starts_record(line) {
            if line.trim_start().starts_with("Citation Number") {
                log.note(place.clone(), "`Citation Number` was read as `Citance Number`");
            }
            records.push(Record { place: place.clone(), fields: Vec::new() });
        }
        let Some(Record { fields, .. }) = records.last_mut() else {
            log.note(place, "text before the first record was left out");
            continue;
        };
        let mut has_bar = false;
        for (index, piece) in line.trim_end_matches(['|', ' ', '\t']).split('|').enumerate() {
            match (
                piece.split_once(':').and_then(|(name, value)| Some((Key::named(name)?, value))),
                fields.last_mut(),
            ) {
                (Some((key, value)), _) => fields.push((key, value.to_owned())),
                (None, Some((_, value))) if !piece.trim().is_empty() => {
                    has_bar |= index > 0;
                    value.extend([if index > 0 { "|" } else { " " }, piece]);
                }
                (None, _) => {}
            }
        }
        if has_bar {
            log.note(place, "a `|` that starts no field was kept as text");
        }
    }
    records
}

/// In a file that may be prose, a header is its first line or names several of the corpus's columns.
fn table_header(text: &str, is_table: bool) -> Option<Header> {
    let fitness = |least: usize, header: &Header| {
        let keys: Vec<Key> = header.names().iter().filter_map(|name| Key::named(name)).collect();
        let has_text = keys.contains(&Key::Text) || keys.contains(&Key::CleanText);
        (has_text && keys.len() >= least).then(|| keys.len() * 1000 + header.names().len())
    };
    let is_label = |name: &String| name.split_whitespace().count() <= 3 && !name.ends_with('.');
    let first_line = text.split_inclusive('\n').next().unwrap_or_default();
    Header::find_best(text, |header| fitness(if is_table { 1 } else { 3 }, header)).or_else(|| {
        Header::find_best(first_line, |header| {
            fitness(1, header).filter(|_| header.names().iter().all(is_label))
        })
    })
}

fn table_records(path: &Path, text: &str, header: &Header) -> Result<Vec<Record>> {
    let keys: Vec<Option<Key>> = header.names().iter().map(|name| Key::named(name)).collect();
    let rows = plain_rows(Source::new(text.as_bytes(), path, Limits::default().text_bytes), header)?;
    let record = |(place, cells): (Place, Vec<String>)| Record {
        place,
        fields: keys.iter().zip(cells).filter_map(|(&key, cell)| Some((key?, cell))).collect(),
    };
    Ok(rows.into_iter().map(record).collect())
}

fn line_records(path: &Path, text: &str, log: &mut Log) -> Vec<Record> {
    let mut records = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let place = Place::line(path, number);
        if tokens(line).next().is_none() {
            log.note(place, "a line with no word was left out");
        } else {
            records.push(Record { place, fields: vec![(Key::Text, line.to_owned())] });
        }
    }
    records
}

impl Record {
    /// The first value under `key`; empty if there is none.
    fn get(&self, key: Key) -> &str {
        self.fields.iter().find(|field| field.0 == key).map_or("", |(_, value)| value.trim())
    }

    fn citance(&self, position: u32, log: &mut Log) -> Result<Citance> {
        let mut note = |what: String| log.note(self.place.clone(), what);
        let texts = [Key::CleanText, Key::Text].map(|key| plain(self.get(key)));
        let Some(text) = texts.into_iter().find(|text| tokens(text).next().is_some()) else {
            return Err(Error::invalid(self.place.clone(), "the citance is empty"));
        };
        let stated = self.get(Key::Number);
        let number = stated.parse().unwrap_or_else(|_| {
            if !stated.is_empty() {
                note(format!("the citance number `{stated:.20}` was read as {position}"));
            }
            position
        });

        let (offsets, facets) = (self.get(Key::Offsets), self.get(Key::Facets));
        let answer = Answer::new(numbers(offsets), Facet::named_in(facets));
        if !is_tidy_list(offsets) {
            note(format!("the offsets `{offsets:.80}` were read as {:?}", answer.sids));
        }
        let is_label =
            |item| Facet::ALL.iter().any(|facet| facet.label() == item) || item == "Results_Citation";
        if !facets.is_empty() && !items(facets).all(|item| is_label(item.trim_matches('\''))) {
            let names: Vec<_> = answer.facets.iter().map(|facet| facet.name()).collect();
            note(format!("the facets `{facets:.80}` were read as [{}]", names.join(", ")));
        }

        let mut citance = Citance::new(number, text).with_answer(answer);
        citance.marker = single_spaced(self.get(Key::Marker));
        if !self.get(Key::Citing).is_empty() {
            citance.citing = self.get(Key::Citing).replace(".xml", "");
        }
        Ok(citance)
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.trim_start_matches('[').trim_end_matches(']').split(',').map(str::trim)
}

/// Whether each item is a number, bare or between two quotes.
fn is_tidy_list(list: &str) -> bool {
    let bare = |item| str::strip_prefix(item, '\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(item);
    list.is_empty() || items(list).all(|item| bare(item).parse::<u32>().is_ok())
}
