//! Ratings as CSV.

use std::io::{self, Write};

use paper_corpus::{Paper, Section, spreadsheet_text};

use crate::Rating;

/// Writes one row a paper: its id, title and probability, each section's weight, and its model, percentile and score.
#[derive(Debug)]
pub struct CsvReport<W: Write> {
    writer: csv::Writer<W>,
}

impl<W: Write> CsvReport<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut report = Self { writer: csv::Writer::from_writer(out) };
        let weights = Section::ALL.map(|section| format!("{}_weight", section.name()));
        let first = ["id", "title", "probability"].map(String::from);
        let last = ["model", "percentile", "score"].map(String::from);
        report.write(first.into_iter().chain(weights).chain(last))?;
        Ok(report)
    }

    /// Writes a paper's row.
    pub fn add(&mut self, paper: &Paper, rating: &Rating) -> io::Result<()> {
        let weights = Section::ALL
            .map(|section| rating.sections.get(&section).map_or_else(String::new, |w| format!("{w:.4}")));
        let first = [
            spreadsheet_text(&paper.id),
            spreadsheet_text(&paper.title),
            format!("{:.6}", rating.probability),
        ];
        let last = [
            spreadsheet_text(&rating.model),
            rating.percentile.map_or_else(String::new, |percentile| percentile.to_string()),
            rating.score.map_or_else(String::new, |score| format!("{score:.2}")),
        ];
        self.write(first.into_iter().chain(weights).chain(last))
    }

    fn write(&mut self, cells: impl Iterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        // csv's own conversion would hide the kind, such as a closed pipe.
        self.writer.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })?;
        self.writer.flush()
    }
}
