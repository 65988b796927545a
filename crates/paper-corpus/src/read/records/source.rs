//! A file of records, read a line or a record at a time.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use crate::read::decode::DecodedStream;
use crate::read::mixture::MIXED;
use crate::{Error, Place, Result};

/// A decoded file that knows its current line, and how long one record may be.
pub(crate) struct Source<'a> {
    pub(super) text: DecodedStream<'a>,
    pub(super) path: PathBuf,
    pub(super) line: usize,
    pub(super) limit: usize,
    /// Nothing more can be read: the file ended, or a fault hides where the next record starts.
    pub(super) finished: bool,
    has_warned: bool,
}

impl<'a> Source<'a> {
    pub fn new(bytes: impl Read + Send + 'a, path: impl Into<PathBuf>, limit: usize) -> Self {
        Self {
            text: DecodedStream::new(bytes),
            path: path.into(),
            line: 1,
            limit,
            finished: false,
            has_warned: false,
        }
    }

    pub(super) fn place(&self) -> Place {
        Place::line(&self.path, self.line)
    }

    /// A doubt about the file's encoding, the first time that there is one.
    pub(super) fn take_warning(&mut self) -> Option<String> {
        let warning = self.text.warning().filter(|_| !std::mem::replace(&mut self.has_warned, true))?;
        Some(format!("{}: {warning}", self.path.display()))
    }

    pub(super) fn too_long(&self, place: Place) -> Error {
        Error::Limit { place, name: "text_bytes", value: self.limit }
    }

    /// The next line without its end. A line over the limit is an error, and is skipped.
    pub(super) fn next_line(&mut self) -> Option<Result<(Place, String)>> {
        if self.finished {
            return None;
        }
        let (place, mut bytes) = (self.place(), Vec::new());
        self.line += 1;
        let read = (&mut self.text).take((self.limit as u64).saturating_add(1)).read_until(b'\n', &mut bytes);
        self.finished = !matches!(read, Ok(1..));
        if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > self.limit {
            self.finished = self.text.skip_until(b'\n').is_err();
            return Some(Err(self.too_long(place)));
        }
        match read {
            Ok(0) => None,
            Ok(_) => Some(record_text(place, bytes)),
            Err(cause) => Some(Err(Error::Io { place, cause })),
        }
    }
}

/// A stream that began as UTF-8 may hold anything further on.
pub(super) fn record_text(place: Place, bytes: Vec<u8>) -> Result<(Place, String)> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok((place, text)),
        Err(_) => Err(Error::invalid(place, MIXED)),
    }
}
