//! CSV and TSV as spreadsheets and people write them.
//!
//! Rows are cut here because a general CSV reader lets one unclosed quote swallow the rest of the
//! file, in silence and without a bound on memory.

use std::collections::VecDeque;

use super::Source;
use crate::{Error, Place, Result};
use paper_text::record::{Field, Record};

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// How many lines of titles and notes may stand above the header.
const HEADER_SEARCH_LINES: usize = 50;

/// Where a table starts, and what its columns are.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Header {
    /// The header's line, counted from 1; 0 if the table has none.
    line: usize,
    delimiter: char,
    names: Vec<String>,
}

impl Header {
    /// The first line whose columns satisfy `wanted`.
    pub fn find(head: &str, wanted: impl Fn(&[Field]) -> bool) -> Option<Self> {
        Self::find_best(head, |header| Some(header.fields()).filter(|fields| wanted(fields)).map(|f| f.len()))
    }

    /// The first line that has a `fitness` with some delimiter, cut by the fittest one.
    pub fn find_best(head: &str, fitness: impl Fn(&Self) -> Option<usize>) -> Option<Self> {
        head.lines().take(HEADER_SEARCH_LINES).zip(1..).find_map(|(text, line)| {
            let candidates =
                DELIMITERS.map(|delimiter| Self { line, delimiter, names: cells(text, delimiter) });
            candidates.into_iter().rev().filter(|header| fitness(header).is_some()).max_by_key(&fitness)
        })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A table with no header, if its first row is an id and something that `is_decision`.
    pub fn of_bare_labels(head: &str, is_decision: impl Fn(&str) -> bool) -> Option<Self> {
        let first = head.lines().find(|line| !line.trim().is_empty())?;
        let fits = |&delimiter: &char| matches!(&cells(first, delimiter)[..], [_, last] if is_decision(last));
        let delimiter = DELIMITERS.into_iter().find(fits)?;
        Some(Self { line: 0, delimiter, names: vec!["id".into(), "decision".into()] })
    }

    /// Whether a row as wide as the header follows it, which prose that names some columns lacks.
    pub fn is_followed_by_a_row(&self, head: &str) -> bool {
        let next = head.lines().skip(self.line).find(|line| !line.trim().is_empty());
        self.delimiter != '|'
            && next
                .is_some_and(|row| row.contains('"') || cells(row, self.delimiter).len() == self.names.len())
    }

    fn fields(&self) -> Vec<Field> {
        self.names.iter().filter_map(|name| Field::named(name)).collect()
    }

    /// The columns up to the last that has a name.
    fn named(&self) -> usize {
        self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the cells are data, unlike a blank row, a repeated header or the end of a code fence.
    fn holds_data(&self, place: &Place, cells: &[String]) -> Result<bool> {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if width == 0 || cells == self.names || cells == ["```"] {
            return Ok(false);
        }
        let (columns, named) = (self.names.len(), self.named());
        if width > named || (cells.len() == 1 && named > 2) {
            let (count, delimiter) = (cells.len(), self.delimiter);
            let hint = if width > named {
                format!("; quote any cell that holds {delimiter:?}")
            } else {
                String::new()
            };
            let cause = format!("the header has {columns} columns and this row has {count}{hint}");
            return Err(Error::invalid(place.clone(), cause));
        }
        Ok(true)
    }

    /// The row's known cells, if it holds data.
    fn row(&self, place: Place, cells: Vec<String>) -> Result<Option<Row>> {
        if !self.holds_data(&place, &cells)? {
            return Ok(None);
        }
        let named = self.named();
        let warning = (cells.len() < named)
            .then(|| format!("{place}: the row has only {} of the {named} columns", cells.len()));
        let fields = Record::new(self.names.iter().zip(cells))
            .map_err(|cause| Error::invalid(place.clone(), cause))?;
        Ok(Some(Row { place, fields, warnings: warning.into_iter().collect() }))
    }
}

pub(crate) struct Row {
    pub place: Place,
    pub fields: Record,
    pub warnings: Vec<String>,
}

/// The rows below `header`. One that is malformed does not hide the next.
pub(crate) fn rows(source: Source<'_>, header: Header) -> impl Iterator<Item = Result<Row>> {
    let mut lines = Lines::below(source, &header);
    std::iter::from_fn(move || {
        loop {
            let row = lines.next_cells()?.and_then(|(place, cells)| header.row(place, cells));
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

/// Text for a CSV cell, on one line. A spreadsheet runs a cell that starts like a formula, so such a one gets
/// the apostrophe that marks it as text.
pub fn spreadsheet_text(cell: &str) -> String {
    let cell = cell.replace(char::is_control, " ");
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

struct Lines<'a> {
    source: Source<'a>,
    /// Lines that an unclosed quote took for its own, to be read again as rows.
    again: VecDeque<Result<(Place, String)>>,
    delimiter: char,
}

impl<'a> Lines<'a> {
    fn below(mut source: Source<'a>, header: &Header) -> Self {
        (0..header.line).for_each(|_| drop(source.next_line()));
        Self { source, again: VecDeque::new(), delimiter: header.delimiter }
    }

    fn next_cells(&mut self) -> Option<Result<(Place, Vec<String>)>> {
        let first = self.again.pop_front().or_else(|| self.source.next_line())?;
        Some(first.and_then(|(place, line)| self.finish_row(place, &line)))
    }

    fn finish_row(&mut self, place: Place, first: &str) -> Result<(Place, Vec<String>)> {
        let mut row = Cells::default();
        let (mut state, mut length) = (row.push_line(first, self.delimiter), first.len());
        // Only the last line to be read again may go on to new ones, so none is read more than twice.
        if self.again.is_empty() {
            while state == State::InQuotes && length <= self.source.limit {
                let Some(next) = self.source.next_line() else { break };
                state = next.as_ref().map_or(State::StrayQuote, |(_, line)| {
                    length += line.len() + 1;
                    row.push_line(line, self.delimiter)
                });
                self.again.push_back(next);
            }
            if state == State::Complete && length <= self.source.limit {
                self.again.clear();
            }
        }
        match state {
            _ if length > self.source.limit => Err(self.source.too_long(place)),
            State::Complete => Ok((place, row.done)),
            // Most TSV has no quoting at all.
            _ if self.delimiter == '\t' => {
                Ok((place, first.split('\t').map(|cell| cell.trim().into()).collect()))
            }
            _ => Err(Error::invalid(place, "a quoted cell is not closed; write a quote inside one as \"\"")),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Complete,
    InQuotes,
    StrayQuote,
}

#[derive(Default)]
struct Cells {
    done: Vec<String>,
    /// The quoted cell that is still open.
    open: Option<String>,
}

impl Cells {
    fn push_line(&mut self, mut line: &str, delimiter: char) -> State {
        loop {
            if self.open.is_none() {
                if let Some(rest) = line.trim_start_matches(' ').strip_prefix('"') {
                    (self.open, line) = (Some(String::new()), rest);
                    continue;
                }
                let (cell, rest) =
                    line.split_once(delimiter).map_or((line, None), |(cell, rest)| (cell, Some(rest)));
                self.done.push(cell.trim().to_owned());
                let Some(rest) = rest else { return State::Complete };
                line = rest;
            } else if let Some(cell) = &mut self.open {
                let Some((text, rest)) = line.split_once('"') else {
                    cell.extend([line, "\n"]);
                    return State::InQuotes;
                };
                cell.push_str(text);
                if let Some(rest) = rest.strip_prefix('"') {
                    cell.push('"');
                    line = rest;
                    continue;
                }
                self.done.push(cell.trim().to_owned());
                self.open = None;
                match rest.trim_start_matches(' ').strip_prefix(delimiter) {
                    Some(rest) => line = rest,
                    None if rest.trim().is_empty() => return State::Complete,
                    None => return State::StrayQuote,
                }
            }
        }
    }
}

fn cells(line: &str, delimiter: char) -> Vec<String> {
    let mut row = Cells::default();
    row.push_line(line, delimiter);
    row.done
}
