//! Shared slices of source, so that taking an argument copies nothing.

use std::ops::{Deref, Range};
use std::rc::Rc;

/// A piece of a file or of a macro's expansion.
#[derive(Debug, Clone, Default)]
pub(super) struct Text {
    source: Rc<String>,
    range: Range<usize>,
}

impl Text {
    pub fn slice(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self { source: Rc::clone(&self.source), range: start + range.start..start + range.end }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.source.as_bytes()[self.range.clone()]
    }

    pub fn is_spent(&self) -> bool {
        self.range.is_empty()
    }

    /// Drops the first `count` bytes, or all that are left.
    pub fn advance(&mut self, count: usize) {
        self.range.start = self.range.start.saturating_add(count).min(self.range.end);
    }

    /// Removes and returns the first `count` bytes.
    pub fn take(&mut self, count: usize) -> Self {
        let taken = self.slice(0..count);
        self.advance(count);
        taken
    }

    pub fn truncate(&mut self, length: usize) {
        self.range.end = self.range.end.min(self.range.start + length);
    }

    /// Whether only an indent stands before this piece on its line.
    pub fn starts_line(&self) -> bool {
        self.source[..self.range.start].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    /// The line of the source on which this piece starts.
    pub fn line(&self) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.source.as_bytes()[..self.range.start]).count()
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(source: T) -> Self {
        let source = source.into();
        Self { range: 0..source.len(), source: Rc::new(source) }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source[self.range.clone()]
    }
}
