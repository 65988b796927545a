//! What can go wrong while reading, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::Section;

/// The result of reading or writing papers.
pub type Result<T> = std::result::Result<T, Error>;

/// A file, and the line in it where that is known.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file or folder. An archive member is `archive/member`.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<usize>,
}

impl Place {
    /// A whole file or folder.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), line: None }
    }

    /// One line of a file, counted from 1.
    pub fn line(path: impl AsRef<Path>, line: usize) -> Self {
        Self { path: path.as_ref().to_owned(), line: Some(line) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// A failure to read or write papers. Its message names the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read or a write.
    #[error("{place}: {cause}")]
    Io {
        /// The file.
        place: Place,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The content is not what its format requires.
    #[error("{place}: {cause}")]
    Invalid {
        /// Where the fault is.
        place: Place,
        /// What is wrong, and how to mend it where that is known.
        cause: String,
    },
    /// No [`Section`] has this name.
    #[error("unknown section `{name}`; expected one of {}", Section::ALL.map(Section::name).join(", "))]
    UnknownSection {
        /// What was asked for.
        name: String,
    },
    /// The input is past one of a reader's limits.
    #[error("{place}: over the limit `{name}` of {value}")]
    Limit {
        /// The paper.
        place: Place,
        /// The field of `paper_corpus::Limits`.
        name: &'static str,
        /// That field's value.
        value: usize,
    },
}

impl Error {
    /// An [`Error::Io`] about the whole file at `path`.
    pub fn io(path: impl AsRef<Path>, cause: std::io::Error) -> Self {
        Self::Io { place: Place::file(path), cause }
    }

    /// An [`Error::Invalid`].
    pub fn invalid(place: Place, cause: impl fmt::Display) -> Self {
        Self::Invalid { place, cause: cause.to_string() }
    }
}

impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = text.trim().to_lowercase().replace(['-', ' '], "_");
        let unknown = || Error::UnknownSection { name: text.to_owned() };
        Self::ALL.into_iter().find(|section| section.name() == wanted).ok_or_else(unknown)
    }
}
