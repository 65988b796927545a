//! Finds where each record of a JSON file ends, without parsing it.

use std::io::BufRead;

use super::source::{Source, record_text};
use crate::{Error, Place, Result};

/// What the records lie in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    /// A list, or nothing.
    List,
    /// An object. A record is cut as an object of one member.
    Object,
    /// The list under this key, in each of a run of objects.
    ListUnder(&'static str),
}

pub(super) struct Cutter {
    holder: Holder,
    /// Whether the array or object that holds the records is open.
    inside: bool,
}

impl Cutter {
    pub fn new(holder: Holder) -> Self {
        Self { holder, inside: false }
    }

    pub fn next(&mut self, source: &mut Source) -> Result<Option<(Place, String)>> {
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
        let keyed = self.holder == Holder::Object;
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
        let (open, close) = if self.holder == Holder::Object { (b'{', b'}') } else { (b'[', b']') };
        loop {
            if let (Holder::ListUnder(key), false) = (self.holder, self.inside) {
                self.inside = skip_to_list(source, key)?;
            }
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

/// Passes everything up to and including the bracket that opens the list under `key`. Returns whether there is one.
/// The other members of such an object are a count or the like, which hold no list under that key.
fn skip_to_list(source: &mut Source, key: &str) -> Result<bool> {
    let opening = format!("\"{key}\":[");
    let mut recent = Vec::new();
    loop {
        let next = source.text.fill_buf().map_err(|cause| Error::io(&source.path, cause))?.first().copied();
        let Some(byte) = next else { return Ok(false) };
        source.text.consume(1);
        source.line += usize::from(byte == b'\n');
        recent.extend(Some(byte).filter(|byte| !byte.is_ascii_whitespace()));
        recent.drain(..recent.len().saturating_sub(opening.len()));
        if recent == opening.as_bytes() {
            return Ok(true);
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
