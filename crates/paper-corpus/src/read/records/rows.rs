//! The rows of a CSV or TSV file. One that is malformed hides no other.

use std::collections::VecDeque;

use paper_text::record::{Field, Record};
use serde_json::Value;

use super::cells::{Splitter, State};
use super::header::Header;
use super::source::Source;
use super::unread::{is_named_as_text, is_prose, unread_text};
use crate::{Error, Place, Result};

pub(crate) struct Row {
    pub place: Place,
    pub fields: Record,
    /// Names the unknown columns that seem to hold the paper's text.
    pub unread: Option<String>,
    pub warnings: Vec<String>,
}

/// The row's known cells, if it holds data. Of thousands of columns, only those that `matter` are looked up.
fn row(header: &Header, matter: &[bool], place: Place, cells: Vec<String>) -> Result<Option<Row>> {
    if !header.holds_data(&place, &cells)? {
        return Ok(None);
    }
    let named = header.named();
    let warning = (cells.len() < named)
        .then(|| format!("{place}: the row has only {} of the {named} columns", cells.len()));
    let named = header.names.iter().zip(cells).zip(matter);
    let members = named.filter(|((_, cell), matters)| **matters || is_prose(cell));
    let members = Vec::from_iter(members.map(|((name, cell), _)| (name.as_str(), Value::from(cell))));
    let unread = unread_text(members.iter().map(|(name, cell)| (*name, cell)));
    let fields = Record::new(members).map_err(|cause| Error::invalid(place.clone(), cause))?;
    Ok(Some(Row { place, fields, unread, warnings: warning.into_iter().collect() }))
}

/// The rows below `header`.
pub(crate) fn rows(source: Source<'_>, header: Header) -> impl Iterator<Item = Result<Row>> {
    let mut lines = Lines::below(source, &header);
    let matter = Vec::from_iter(
        header.names.iter().map(|name| Field::named(name).is_some() || is_named_as_text(name)),
    );
    std::iter::from_fn(move || {
        loop {
            let row = lines.next_cells()?.and_then(|(place, cells)| row(&header, &matter, place, cells));
            if let Some(mut row) = row.transpose() {
                if let Ok(row) = &mut row {
                    row.warnings.extend(lines.source.take_warning());
                }
                return Some(row);
            }
        }
    })
}

/// Every cell of the rows below `header`, for a table that holds no papers.
pub(crate) fn plain_rows(source: Source<'_>, header: &Header) -> Result<Vec<(Place, Vec<String>)>> {
    let (mut lines, mut rows) = (Lines::below(source, header), Vec::new());
    while let Some((place, cells)) = lines.next_cells().transpose()? {
        if header.holds_data(&place, &cells)? {
            rows.push((place, cells));
        }
    }
    Ok(rows)
}

/// Joins lines into rows. A CSV parser alone would let one unclosed quote swallow the rest of the file, in
/// silence and without a bound on memory.
pub(super) struct Lines<'a> {
    pub source: Source<'a>,
    /// Lines that an unclosed quote took for its own, to be read again as rows.
    again: VecDeque<Result<(Place, String)>>,
    splitter: Splitter,
    columns: usize,
}

impl<'a> Lines<'a> {
    pub fn below(mut source: Source<'a>, header: &Header) -> Self {
        // A file that cannot be read at all says so in place of its first row.
        let is_fatal = |line: &Result<_>| matches!(line, Err(Error::Io { .. }));
        let again = (0..header.line).map_while(|_| source.next_line()).filter(is_fatal).collect();
        Self { source, again, splitter: Splitter::new(header.delimiter), columns: header.names.len() }
    }

    pub fn next_cells(&mut self) -> Option<Result<(Place, Vec<String>)>> {
        let first = self.again.pop_front().or_else(|| self.source.next_line())?;
        Some(first.and_then(|(place, line)| self.finish_row(place, &line)))
    }

    fn finish_row(&mut self, place: Place, first: &str) -> Result<(Place, Vec<String>)> {
        let is_tsv = self.splitter.delimiter() == b'\t';
        let mut state = self.splitter.start_row(first);
        let mut length = first.len();
        // Only the last line to be read again may go on to new ones, so none is read more than twice.
        if self.again.is_empty() {
            // Most TSV has no quoting at all, so two whole rows are not one cell between two quotes.
            let is_whole_row =
                |line: &str| is_tsv && self.columns > 1 && line.split('\t').count() == self.columns;
            let may_be_unquoted = state == State::InQuotes && is_whole_row(first);
            while state == State::InQuotes && length <= self.source.limit {
                let Some(next) = self.source.next_line() else { break };
                state = match &next {
                    Ok((_, line)) if !(may_be_unquoted && is_whole_row(line)) => {
                        length += line.len() + 1;
                        self.splitter.continue_row(line)
                    }
                    _ => State::StrayQuote,
                };
                self.again.push_back(next);
            }
            if state == State::Complete && length <= self.source.limit {
                self.again.clear();
            }
        }
        match state {
            _ if length > self.source.limit => Err(self.source.too_long(place)),
            State::Complete => Ok((place, self.splitter.take_cells())),
            _ if is_tsv => Ok((place, first.split('\t').map(|cell| cell.trim().into()).collect())),
            _ => Err(Error::invalid(place, "a quoted cell is not closed; write a quote inside one as \"\"")),
        }
    }
}
