//! Any CSV or TSV file with a header, as text.

use std::path::Path;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::cells::{Splitter, State};
use super::header::{DELIMITERS, HEADER_SEARCH_LINES, Header};
use super::rows::Lines;
use super::source::Source;
use crate::read::decode::{preview, unpasted};
use crate::read::foreign::refuse_foreign;
use crate::read::project::is_archive;
use crate::read::records::json::Layout;
use crate::read::stream::Stream;
use crate::read::web_page::is_web_page;
use crate::{Error, Limits, Place, Result};

const EMPTY: &str = "the file is empty";
/// Lines that Excel and Markdown put around a table.
const WRAPPERS: [&str; 2] = ["sep=", "```"];

/// A CSV or TSV file with a header, as people and spreadsheets save it.
///
/// Cells may be separated by commas, semicolons, tabs or bars. They are trimmed and put in NFC, with plain spaces
/// for no-break ones. The encodings are those of [`read_text`](crate::read_text). Blank rows, a title above the
/// header, a repeated header, unnamed empty columns and a terminal's colour codes are passed over.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("reviews.csv");
/// std::fs::write(&path, "text;label\n\"Slow; dull\";bad\nWarm, witty;good\n")?;
/// let table = paper_corpus::table::Table::read(&path)?;
/// let text = table.column("text")?;
/// assert_eq!(table.rows()[0].cells()[text], "Slow; dull");
/// assert_eq!(table.rows()[1].place().line, Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    header: Row,
    rows: Vec<Row>,
    warning: Option<String>,
}

/// One row of a [`Table`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    place: Place,
    cells: Vec<String>,
}

impl Row {
    /// One cell for each of the table's headers.
    pub fn cells(&self) -> &[String] {
        &self.cells
    }

    /// The file, and the line on which the row starts.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl Table {
    /// Reads a whole table. Gzip is unpacked, and `-` is standard input.
    ///
    /// # Errors
    /// If the file cannot be read or is empty, two columns have one name, a row has more or fewer cells than the
    /// header, a quote is not closed, or a row is over the default [`Limits::text_bytes`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let stream = Stream::open(path.as_ref())?;
        let path = &stream.path.clone();
        let mut header =
            find_header(&stream.head).map_err(|cause| Error::invalid(Place::file(path), cause))?;
        let source = Source::new(stream.content(), path, Limits::default().text_bytes);
        // The header is read again as a row, since a quoted name may span lines.
        header.line -= 1;
        let mut lines = Lines::below(source, &header);
        let (place, names) =
            lines.next_cells().unwrap_or_else(|| Err(Error::invalid(Place::file(path), EMPTY)))?;
        let names = tidied(names);
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            return Err(Error::invalid(place, format!("two columns are called {name:?}")));
        }
        header.names = names;
        let rows = rows_below(&header, &mut lines)?;
        let mut table =
            Self { header: Row { place, cells: header.names }, rows, warning: lines.source.take_warning() };
        table.drop_empty_columns();
        Ok(table)
    }

    /// The columns' names. One may be empty, as pandas leaves the name of its index.
    pub fn headers(&self) -> &[String] {
        &self.header.cells
    }

    /// The index of the column with this name or, failing that, of the only one that differs from it in case.
    ///
    /// # Errors
    /// If there is none. The message lists the columns.
    pub fn column(&self, name: &str) -> Result<usize> {
        let headers = self.headers();
        let lower = name.to_lowercase();
        let alike: Vec<usize> =
            (0..headers.len()).filter(|&index| headers[index].to_lowercase() == lower).collect();
        let found = alike.iter().find(|&&index| alike.len() == 1 || headers[index] == name);
        found.copied().ok_or_else(|| {
            let listed: Vec<String> =
                headers.iter().map(|header| format!("`{:.60}`", header.escape_debug().to_string())).collect();
            Error::invalid(
                self.header.place.clone(),
                format!("there is no column `{name}`; the columns are {}", listed.join(", ")),
            )
        })
    }

    /// The rows below the header, in order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A doubt to show to the user: the file was not Unicode, so its encoding is a guess.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    fn drop_empty_columns(&mut self) {
        let is_used = |column: usize| {
            let has_text = |row: &Row| row.cells.get(column).is_some_and(|cell| !cell.is_empty());
            has_text(&self.header) || self.rows.iter().any(has_text)
        };
        let used: Vec<bool> = (0..self.header.cells.len()).map(is_used).collect();
        for row in self.rows.iter_mut().chain([&mut self.header]) {
            let mut used = used.iter();
            row.cells.retain(|_| used.next() == Some(&true));
        }
    }
}

fn rows_below(header: &Header, lines: &mut Lines) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let named = header.named();
    while let Some((place, cells)) = lines.next_cells().transpose()? {
        let cells = tidied(cells);
        // In a table of one column, a cell like the header is data.
        let is_data = named == 1 && cells == header.names || header.holds_data(&place, &cells)?;
        if is_data && cells.len() < named {
            return Err(header.ragged(&place, &cells));
        }
        if is_data {
            rows.push(Row { place, cells });
        }
    }
    Ok(rows)
}

/// Labels that look the same must be equal, whichever way their accents and spaces were typed.
fn tidied(mut cells: Vec<String>) -> Vec<String> {
    for cell in cells.iter_mut().filter(|cell| !cell.is_ascii() || cell.contains('\x1b')) {
        *cell = unpasted(cell).trim().nfc().collect();
    }
    cells
}

/// The first line with several names, unless the lines above it are a table of one column.
fn find_header(start: &[u8]) -> std::result::Result<Header, &'static str> {
    refuse_foreign(start)?;
    if is_archive(start) {
        return Err("this is an archive; unpack it, and pass the CSV or TSV file");
    }
    let head = preview(start)?;
    if Layout::of(&head).is_some() {
        return Err("this is JSON; expected CSV or TSV with a header");
    }
    if is_web_page("", &head) {
        return Err("this is a web page (HTML); expected CSV or TSV with a header");
    }
    let lines: Vec<&str> = head.lines().take(2 * HEADER_SEARCH_LINES).collect();
    let mut splitters = DELIMITERS.map(Splitter::new);
    let mut first = None;
    for index in (0..lines.len().min(HEADER_SEARCH_LINES)).filter(|&index| !is_filler(lines[index])) {
        let candidates = splitters.each_mut().map(|splitter| Candidate::at(&lines, index, splitter));
        let Some(best) = candidates.into_iter().rev().max_by_key(Candidate::fitness) else { continue };
        let above = index.checked_sub(1).map_or("", |above| lines[above]);
        let follows_title =
            is_filler(above) || above.starts_with('#') || above.ends_with(char::from(best.header.delimiter));
        let heads_rows = best.rows_alike == Candidate::ROWS || (best.rows_alike > 0 && follows_title);
        let opens_file = first.is_none() && !is_title(&lines, index);
        if best.names > 1 && (heads_rows || opens_file) {
            return Ok(best.header);
        }
        first.get_or_insert(best);
    }
    let Candidate { mut header, .. } = first.ok_or(EMPTY)?;
    if header.names.len() <= 1 {
        header.delimiter = if head.contains(',') || !head.contains('\t') { b',' } else { b'\t' };
    }
    Ok(header)
}

fn is_filler(line: &str) -> bool {
    let is_blank = line
        .chars()
        .all(|c| c.is_whitespace() || u8::try_from(c).is_ok_and(|byte| DELIMITERS.contains(&byte)));
    is_blank || WRAPPERS.iter().any(|start| line.starts_with(start))
}

/// A title is a comment, or stands apart from what follows it.
fn is_title(lines: &[&str], index: usize) -> bool {
    lines[index].starts_with("# ") || lines.get(index + 1).is_some_and(|below| is_filler(below))
}

/// A line as the header, with one delimiter.
struct Candidate {
    header: Header,
    /// Its cells that are not empty.
    names: usize,
    /// How many of the next few rows are as wide.
    rows_alike: usize,
}

impl Candidate {
    const ROWS: usize = 5;

    fn at(lines: &[&str], index: usize, splitter: &mut Splitter) -> Self {
        let mut rest = lines[index..].iter();
        let mut next_row = || {
            let mut state = splitter.start_row(rest.find(|line| !is_filler(line))?);
            while state == State::InQuotes {
                state = splitter.continue_row(rest.next()?);
            }
            Some(splitter.take_cells())
        };
        let names = next_row().unwrap_or_default();
        let rows_alike =
            std::iter::from_fn(next_row).take(Self::ROWS).filter(|row| row.len() == names.len()).count();
        Self {
            names: names.iter().filter(|name| !name.is_empty()).count(),
            rows_alike,
            header: Header { line: index + 1, delimiter: splitter.delimiter(), names },
        }
    }

    fn fitness(&self) -> (bool, usize, usize) {
        (self.header.names.len() > 1, self.rows_alike, self.names)
    }
}
