//! Cuts a JSON file of any size into its records, which are then parsed one by one.

use paper_text::record::Field;
use serde_json::Value;

use super::cutter::{Cutter, Holder};
use super::source::Source;
use crate::{Error, Place, Result};

/// How a JSON file holds its records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// One a line.
    Lines,
    /// One after another, each over any number of lines.
    Values,
    /// In one array.
    Array,
    /// In one object, under their ids.
    Keyed,
    /// In the list `notes` of each object, as OpenReview's API answers.
    Notes,
}

impl Layout {
    /// The layout of a file that starts with `head`, or `None` if it is not JSON.
    pub fn of(head: &str) -> Option<Self> {
        let head = head.trim_start();
        if let Some(rest) = head.strip_prefix('[') {
            let first = rest.trim_start();
            return (first.trim_end() == "]" || Self::first_member(first).is_some()).then_some(Self::Array);
        }
        let (key, value) = Self::first_member(head)?;
        if ["notes", "count", "fromCache"].contains(&key) && has_notes(head) {
            return Some(Self::Notes);
        }
        let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let first_line = lines.next()?;
        let record_a_line = match lines.next() {
            Some(second) => {
                first_line.ends_with('}') && !second.starts_with([',', '}']) || second.starts_with('{')
            }
            None => false,
        };
        Some(if record_a_line {
            Self::Lines
        } else if value.starts_with('{') && !is_a_records_own(key) {
            Self::Keyed
        } else if head.contains('\n') && first_line.len() < head.trim_end().len() {
            Self::Values
        } else {
            Self::Lines
        })
    }

    /// The first key of the object that starts `text`, and what follows its colon.
    pub fn first_member(text: &str) -> Option<(&str, &str)> {
        let (key, rest) = text.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
        Some((key, rest.trim_start().strip_prefix(':')?.trim_start()))
    }
}

/// Whether `key` is one of a single record's, though its value is an object.
fn is_a_records_own(key: &str) -> bool {
    ["meta", "metadata", "meta_data", "content", "details"].contains(&key) || Field::named(key).is_some()
}

/// Whether the object that starts `head` has a list `notes` of OpenReview's kind, or an empty one and no text.
fn has_notes(head: &str) -> bool {
    let list = head
        .split_once("\"notes\"")
        .and_then(|(_, rest)| rest.trim_start().strip_prefix(':')?.trim_start().strip_prefix('['));
    list.map(str::trim_start).is_some_and(|list| match list.strip_prefix(']') {
        Some(rest) => !rest.contains("\"id\""),
        None => list.starts_with('{') && list.contains("\"content\""),
    })
}

/// One record's text.
pub(crate) struct Record {
    pub place: Place,
    pub text: String,
    pub warnings: Vec<String>,
    keyed: bool,
}

impl Record {
    /// The record's key in a [`Layout::Keyed`] file, and its value.
    pub fn parse(&self) -> Result<(Option<String>, Value)> {
        let parsed = if self.keyed {
            serde_json::from_str::<serde_json::Map<_, _>>(&self.text).map(|member| {
                member.into_iter().next().map(|(key, value)| (Some(key), value)).unwrap_or_default()
            })
        } else {
            serde_json::from_str(&self.text).map(|value| (None, value))
        };
        parsed.map_err(|cause| malformed(&self.place, &cause))
    }
}

/// Names the line in the file, where serde counts from the start of the record.
pub(crate) fn malformed(start: &Place, cause: &serde_json::Error) -> Error {
    let line = start.line.unwrap_or(1) + cause.line().saturating_sub(1);
    let message = cause.to_string();
    let what = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    Error::invalid(
        Place::line(&start.path, line),
        format!("malformed JSON at column {}: {what}", cause.column()),
    )
}

/// The records of a file. One that is malformed or too long does not hide the next.
pub(crate) fn records(mut source: Source<'_>, layout: Layout) -> impl Iterator<Item = Result<Record>> {
    let mut cutter = Cutter::new(match layout {
        Layout::Keyed => Holder::Object,
        Layout::Notes => Holder::ListUnder("notes"),
        _ => Holder::List,
    });
    std::iter::from_fn(move || {
        let found = match layout {
            Layout::Lines => std::iter::from_fn(|| source.next_line())
                .find(|line| !line.as_ref().is_ok_and(|(_, text)| text.trim().is_empty())),
            _ => cutter.next(&mut source).transpose(),
        };
        Some(found?.map(|(place, mut text)| {
            // Files joined end to end have a byte-order mark at each seam.
            if text.starts_with('\u{feff}') {
                text.remove(0);
            }
            Record {
                place,
                text,
                warnings: Vec::from_iter(source.take_warning()),
                keyed: layout == Layout::Keyed,
            }
        }))
    })
}
