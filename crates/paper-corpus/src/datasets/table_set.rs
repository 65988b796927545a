//! A data set as three CSV files.

use std::path::Path;

use crate::{Result, Split, write_atomically};

const FILES: [(Split, &str); 3] =
    [(Split::Train, "train.csv"), (Split::Validation, "validation.csv"), (Split::Test, "test.csv")];

/// Labelled rows of text, divided for training, validation and testing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TableSet {
    headers: &'static [&'static str],
    rows: Vec<(Split, Vec<String>)>,
}

impl TableSet {
    pub(super) fn new(headers: &'static [&'static str]) -> Self {
        Self { headers, rows: Vec::new() }
    }

    pub(super) fn push(&mut self, split: Split, cells: &[&str]) {
        self.rows.push((split, cells.iter().map(|cell| cell.trim().to_owned()).collect()));
    }

    /// The columns' names.
    pub fn headers(&self) -> &[&str] {
        self.headers
    }

    /// The rows of one part, each with a cell for every column.
    pub fn rows(&self, split: Split) -> impl Iterator<Item = &[String]> {
        self.rows.iter().filter(move |(part, _)| *part == split).map(|(_, cells)| &cells[..])
    }

    /// The names and the contents of `train.csv`, `validation.csv` and `test.csv`.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
        FILES.into_iter().map(|(split, name)| {
            let mut writer = csv::Writer::from_writer(Vec::new());
            let rows = writer.write_record(self.headers);
            let rows = rows.and_then(|()| self.rows(split).try_for_each(|cells| writer.write_record(cells)));
            rows.expect("every row has a cell for each column");
            (name, writer.into_inner().expect("writing to memory cannot fail"))
        })
    }

    /// Writes those [`files`](Self::files) in `folder`, each atomically.
    ///
    /// # Errors
    /// As [`write_atomically`].
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.files().try_for_each(|(name, content)| {
            write_atomically(folder.as_ref().join(name), |out| out.write_all(&content))
        })
    }
}
