//! The way back from a normalised text to the text that it was made from.

use std::ops::Range;

/// A sentence, and the bytes of the text that it came from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedSentence {
    /// The sentence, with placeholders.
    pub text: String,
    /// What the whole sentence was made from.
    pub source: Range<usize>,
    /// What each `<cite>` in it was made from.
    pub citations: Vec<Range<usize>>,
}

/// One replacement: the range that went, and the range of the new text that took its place.
pub(super) struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The edits of each pass that changed a text, in order.
#[derive(Default)]
pub(super) struct Trace(pub Vec<Vec<Edit>>);

impl Trace {
    /// What `range` of the last text was made from. Part of a replacement counts as all of it.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        self.0.iter().rev().fold(range, |range, edits| {
            let start = match edits[..edits.partition_point(|edit| edit.new.start <= range.start)].last() {
                Some(edit) if range.start < edit.new.end => edit.old.start,
                Some(edit) => edit.old.end + range.start - edit.new.end,
                None => range.start,
            };
            let end = match edits[..edits.partition_point(|edit| edit.new.start < range.end)].last() {
                Some(edit) => edit.old.end + range.end.saturating_sub(edit.new.end),
                None => range.end,
            };
            start..end.max(start)
        })
    }
}
