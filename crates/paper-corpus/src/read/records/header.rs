//! Finding a table's header and its delimiter.

use paper_text::record::Field;

use super::cells::Splitter;
use crate::{Error, Place, Result};

pub(super) const DELIMITERS: [u8; 4] = *b"\t,;|";
/// How many lines of titles and notes may stand above the header.
pub(super) const HEADER_SEARCH_LINES: usize = 50;

/// Where a table starts, and what its columns are.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Header {
    /// The header's line, counted from 1; 0 if the table has none.
    pub(super) line: usize,
    pub(super) delimiter: u8,
    pub(super) names: Vec<String>,
}

impl Header {
    /// The first line whose columns satisfy `wanted`.
    pub fn find(head: &str, wanted: impl Fn(&[Field]) -> bool) -> Option<Self> {
        Self::find_best(head, |header| Some(header.fields()).filter(|fields| wanted(fields)).map(|f| f.len()))
    }

    /// The first line that has a `fitness` with some delimiter, cut by the fittest one.
    pub fn find_best(head: &str, fitness: impl Fn(&Self) -> Option<usize>) -> Option<Self> {
        let mut splitters = DELIMITERS.map(Splitter::new);
        head.lines().take(HEADER_SEARCH_LINES).zip(1..).find_map(|(text, line)| {
            let candidates = splitters.each_mut().map(|splitter| Self {
                line,
                delimiter: splitter.delimiter(),
                names: splitter.cells(text),
            });
            candidates.into_iter().rev().filter(|header| fitness(header).is_some()).max_by_key(&fitness)
        })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A table with no header, if its first row is an id and something that `is_decision`.
    pub fn of_bare_labels(head: &str, is_decision: impl Fn(&str) -> bool) -> Option<Self> {
        let first = head.lines().find(|line| !line.trim().is_empty())?;
        let fits = |&delimiter: &u8| matches!(&Splitter::new(delimiter).cells(first)[..], [_, last] if is_decision(last));
        let delimiter = DELIMITERS.into_iter().find(fits)?;
        Some(Self { line: 0, delimiter, names: vec!["id".into(), "decision".into()] })
    }

    /// Whether a row as wide as the header follows it, which prose that names some columns lacks.
    pub fn is_followed_by_a_row(&self, head: &str) -> bool {
        let next = head.lines().skip(self.line).find(|line| !line.trim().is_empty());
        self.delimiter != b'|'
            && next.is_some_and(|row| {
                row.contains('"') || Splitter::new(self.delimiter).cells(row).len() == self.names.len()
            })
    }

    fn fields(&self) -> Vec<Field> {
        self.names.iter().filter_map(|name| Field::named(name)).collect()
    }

    /// The columns up to the last that has a name.
    pub(super) fn named(&self) -> usize {
        self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the cells are data, unlike a blank row, a repeated header or the end of a code fence.
    pub(super) fn holds_data(&self, place: &Place, cells: &[String]) -> Result<bool> {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if width == 0 || cells == self.names || cells == ["```"] {
            return Ok(false);
        }
        let named = self.named();
        if width > named || (cells.len() == 1 && named > 2) {
            return Err(self.ragged(place, cells));
        }
        Ok(true)
    }

    pub(super) fn ragged(&self, place: &Place, cells: &[String]) -> Error {
        let columns = self.names.len();
        let mut cause = if cells.len() == columns {
            format!("this row has a value past column {}, the last that the header names", self.named())
        } else {
            format!("the header has {columns} columns and this row has {}", cells.len())
        };
        if cells.len() > self.named() {
            cause += &format!("; quote any cell that holds {:?}", char::from(self.delimiter));
        }
        Error::invalid(place.clone(), cause)
    }
}
