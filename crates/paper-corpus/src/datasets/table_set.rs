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

    /// Writes `train.csv`, `validation.csv` and `test.csv` in `folder`, each atomically.
    ///
    /// # Errors
    /// As [`write_atomically`].
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        FILES.into_iter().try_for_each(|(split, name)| {
            write_atomically(folder.as_ref().join(name), |out| {
                let mut writer = csv::Writer::from_writer(out);
                writer.write_record(self.headers)?;
                self.rows(split).try_for_each(|cells| writer.write_record(cells))?;
                writer.flush()
            })
        })
    }
}
