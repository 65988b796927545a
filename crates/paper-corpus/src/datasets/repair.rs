//! Faults that a reader worked around.

use std::fmt;
use std::path::Path;

use crate::read::decode::{decode, unpasted};
use crate::read::stream::Stream;
use crate::{Limits, Place, Result};

/// A fault in a file, and what was done about it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// Where the fault is.
    pub place: Place,
    /// What was wrong, and how it was read.
    pub what: String,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.what)
    }
}

/// What was read, and every repair that it took.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired<T> {
    /// What was read.
    pub value: T,
    /// The repairs, in reading order.
    pub repairs: Vec<Repair>,
}

/// The repairs made so far.
#[derive(Default)]
pub(crate) struct Log(Vec<Repair>);

impl Log {
    /// Runs a reader with an empty log.
    pub fn around<T>(read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Repaired<T>> {
        let mut log = Self::default();
        Ok(Repaired { value: read(&mut log)?, repairs: log.0 })
    }

    pub fn note(&mut self, place: Place, what: impl Into<String>) {
        self.0.push(Repair { place, what: what.into() });
    }

    /// Decodes a file's content, and notes a guessed encoding.
    pub fn decode(&mut self, path: &Path, bytes: &[u8]) -> Result<String> {
        let decoded = decode(path, bytes)?;
        if let Some(warning) = decoded.warning {
            self.note(Place::file(path), warning);
        }
        Ok(unpasted(&decoded.text).into_owned())
    }

    pub fn read(&mut self, path: &Path) -> Result<String> {
        self.decode(path, &read_bytes(path)?)
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    Stream::open(path)?.bounded("text_bytes", Limits::default().text_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused_by_its_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(65 << 20).unwrap();
        assert!(matches!(read_bytes(file.path()), Err(crate::Error::Limit { name: "text_bytes", .. })));
    }
}
