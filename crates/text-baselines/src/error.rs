//! What can go wrong, and the checks that several models share.

use std::fmt::Display;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad settings, bad data or a damaged model. Rows count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("the setting `{name}` is {value}, but must be {expected}")]
    Setting {
        /// The setting's field name.
        name: &'static str,
        /// Its value.
        value: String,
        /// The values allowed.
        expected: &'static str,
    },
    /// A row of features cannot be used.
    #[error("row {row}: {cause}")]
    Row {
        /// Which row.
        row: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// There is not one label for each row.
    #[error("there are {rows} rows but {labels} labels")]
    LabelCount {
        /// The number of rows.
        rows: usize,
        /// The number of labels.
        labels: usize,
    },
    /// The training labels are not a mix of both classes.
    #[error("training needs both classes, but {positives} of the {labels} labels are positive")]
    OneClass {
        /// The number of positive labels.
        positives: usize,
        /// The number of labels.
        labels: usize,
    },
    /// The input is not as wide as the training data was.
    #[error("the model takes {expected} columns, but was given {found}")]
    Width {
        /// The training data's width.
        expected: usize,
        /// The input's.
        found: usize,
    },
    /// The documents yield no term.
    #[error("no token occurs in at least {min_df} of the {documents} documents")]
    NoTerms {
        /// The setting `min_df`.
        min_df: usize,
        /// The number of documents.
        documents: usize,
    },
    /// A stored model is incomplete or contradicts itself.
    #[error("the stored `{part}` is damaged: {cause}")]
    Damaged {
        /// The array or header field.
        part: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// An [`Error::Damaged`], for implementations of [`Stored`](crate::Stored).
    pub fn damaged(part: &str, cause: impl Display) -> Self {
        Self::Damaged { part: part.to_owned(), cause: cause.to_string() }
    }
}

pub(crate) fn check_setting(
    name: &'static str,
    value: impl Display,
    valid: bool,
    expected: &'static str,
) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::Setting { name, value: value.to_string(), expected }) }
}

pub(crate) fn check_count(name: &'static str, value: usize) -> Result<()> {
    check_setting(name, value, value >= 1, "at least 1")
}

/// The bounds keep every sum that the setting scales within range.
pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<()> {
    check_setting(name, value, (1e-12..=1e12).contains(&value), "between 1e-12 and 1e12")
}

/// Checks training labels, and returns how many there are of each class, negative first.
pub(crate) fn check_labels(rows: usize, labels: &[bool]) -> Result<[usize; 2]> {
    if rows != labels.len() {
        return Err(Error::LabelCount { rows, labels: labels.len() });
    }
    let positives = labels.iter().filter(|&&label| label).count();
    if positives == 0 || positives == rows {
        return Err(Error::OneClass { positives, labels: rows });
    }
    Ok([rows - positives, positives])
}
