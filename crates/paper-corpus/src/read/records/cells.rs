//! Cuts a row into its cells, a line at a time.

use csv_core::{ReadFieldResult, Terminator};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Complete,
    /// A quoted cell goes on in the next line.
    InQuotes,
    /// Text follows a cell's closing quote.
    StrayQuote,
}

/// The `csv` crate's parser, shown each field apart so that spaces may stand before a quote, and so that a stray
/// quote, which it would accept, is noticed.
pub(super) struct Splitter {
    parser: csv_core::Reader,
    delimiter: u8,
    done: Vec<String>,
    cell: Vec<u8>,
    /// The quotes in the source of a cell that opened with one.
    quotes: Option<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let parser =
            csv_core::ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        Self { parser, delimiter, done: Vec::new(), cell: Vec::new(), quotes: None }
    }

    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// The cells that are whole in this one line.
    pub fn cells(&mut self, line: &str) -> Vec<String> {
        self.start_row(line);
        self.take_cells()
    }

    /// The row's cells so far, trimmed.
    pub fn take_cells(&mut self) -> Vec<String> {
        std::mem::take(&mut self.done)
    }

    pub fn start_row(&mut self, line: &str) -> State {
        self.parser.reset();
        self.done.clear();
        self.cell.clear();
        self.quotes = None;
        // Files joined end to end have a byte-order mark at each seam.
        let line = line.trim_start_matches([' ', '\u{feff}']);
        if line.is_empty() {
            self.done.push(String::new());
            return State::Complete;
        }
        self.continue_row(line)
    }

    pub fn continue_row(&mut self, line: &str) -> State {
        let line = format!("{line}\n");
        let mut output = vec![0; line.len()];
        let mut rest = line.as_bytes();
        loop {
            if self.quotes.is_none() {
                rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
                self.quotes = rest.starts_with(b"\"").then_some(0);
            }
            let (result, read, written) = self.parser.read_field(rest, &mut output);
            let source = &rest[..read];
            rest = &rest[read..];
            self.cell.extend_from_slice(&output[..written]);
            self.quotes = self.quotes.map(|before| before + count_quotes(source));
            let ReadFieldResult::Field { record_end } = result else { return State::InQuotes };
            if let Some(quotes) = self.quotes.take() {
                let ends_in_quote = source[..read - 1].trim_ascii_end().ends_with(b"\"");
                if !ends_in_quote || quotes != 2 * count_quotes(&self.cell) + 2 {
                    return State::StrayQuote;
                }
            }
            self.done.push(String::from_utf8_lossy(&self.cell).trim().to_owned());
            self.cell.clear();
            if record_end {
                return State::Complete;
            }
        }
    }
}

fn count_quotes(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'"', bytes).count()
}
