//! Cuts a JSON file of any size into its records, which are then parsed one by one.

use std::io::BufRead;

use paper_text::record::Field;
use serde_json::Value;

use super::source::{Source, record_text};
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
        } else if value.starts_with('{') && !key.starts_with("meta") && Field::named(key).is_none() {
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

/// One record's text.
pub(crate) struct Record {
    pub place: Place,
    pub text: String,
    pub warning: Option<String>,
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
    let mut cutter = Cutter { layout, inside: false };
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
            Record { place, text, warning: source.take_warning(), keyed: layout == Layout::Keyed }
        }))
    })
}

struct Cutter {
    layout: Layout,
    /// Whether the array or object that holds the records is open.
    inside: bool,
}

impl Cutter {
    fn next(&mut self, source: &mut Source) -> Result<Option<(Place, String)>> {
        if source.finished {
            return Ok(None);
        }
        let cut = self.cut(source);
        source.finished = !matches!(cut, Ok(Some(_)) | Err(Error::Limit { .. }));
        cut
    }

    fn cut(&mut self, source: &mut Source) -> Result<Option<(Place, String)>> {
        if !self.skip_to_record(source)? {
            return Ok(None);
        }
        let place = source.place();
        let keyed = self.layout == Layout::Keyed;
        let (mut bytes, mut length) = (if keyed { vec![b'{'] } else { Vec::new() }, 0);
        let mut scan = Scan::default();
        loop {
            let chunk = source.text.fill_buf().map_err(|cause| Error::io(&source.path, cause))?;
            if chunk.is_empty() {
                return Err(Error::invalid(place, "malformed JSON: the file ends inside this record"));
            }
            let end = chunk.iter().position(|&byte| scan.ends_at(byte));
            let taken = &chunk[..end.map_or(chunk.len(), |end| end + usize::from(scan.closed))];
            length += taken.len();
            if length <= source.limit {
                bytes.extend_from_slice(taken);
            }
            source.line += memchr::memchr_iter(b'\n', taken).count();
            let amount = taken.len();
            source.text.consume(amount);
            if end.is_some() {
                break;
            }
        }
        if length > source.limit {
            return Err(source.too_long(place));
        }
        bytes.extend(keyed.then_some(b'}'));
        record_text(place, bytes).map(Some)
    }

    /// Passes blanks, commas and the outer brackets. Returns whether a record follows.
    fn skip_to_record(&mut self, source: &mut Source) -> Result<bool> {
        let (open, close) = if self.layout == Layout::Keyed { (b'{', b'}') } else { (b'[', b']') };
        loop {
            let next =
                source.text.fill_buf().map_err(|cause| Error::io(&source.path, cause))?.first().copied();
            let fault = |cause: &str| Err(Error::invalid(source.place(), format!("malformed JSON: {cause}")));
            match next {
                None if self.inside => return fault("the file ends before its closing bracket"),
                None => return Ok(false),
                Some(b'\n') => source.line += 1,
                Some(b' ' | b'\t' | b',') => {}
                Some(byte) if byte == open && !self.inside => self.inside = true,
                Some(byte) if byte == close && self.inside => self.inside = false,
                Some(b']' | b'}') => return fault("a bracket closes that was not opened"),
                Some(_) => return Ok(true),
            }
            source.text.consume(1);
        }
    }
}

/// Finds where a record ends: at its closing bracket or, for a plain value, before the next comma.
#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// Whether the last byte seen is the record's own closing bracket.
    closed: bool,
}

impl Scan {
    fn ends_at(&mut self, byte: u8) -> bool {
        if self.in_string {
            // A string cannot span lines, so a lost quote spoils one line and not the whole file.
            self.in_string = byte != b'\n' && (self.escaped || byte != b'"');
            self.escaped = !self.escaped && byte == b'\\';
            return false;
        }
        match byte {
            b'"' => self.in_string = true,
            b'{' | b'[' => self.depth += 1,
            b',' | b'}' | b']' if self.depth == 0 => return true,
            b'}' | b']' => {
                self.depth -= 1;
                self.closed = self.depth == 0;
            }
            _ => {}
        }
        self.closed
    }
}
