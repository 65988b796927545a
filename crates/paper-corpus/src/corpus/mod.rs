//! A set of papers, and its division into training, validation and test parts.

pub(crate) mod json_lines;
mod rounds;

use std::fs::File;
use std::path::Path;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

pub use rounds::{Parts, ROUNDS};

use crate::{Error, Limits, Paper, Place, Result, write_atomically};

/// Papers with distinct ids, of which all or none have a fixed [`Split`](crate::Split).
#[derive(Debug, Clone)]
pub struct Corpus {
    name: String,
    papers: Vec<Paper>,
    /// The corpus as a whole, and each paper, for messages.
    source: Place,
    places: Vec<Place>,
}

impl Corpus {
    /// A corpus of papers that are already in memory. Messages call it `name`.
    ///
    /// # Errors
    /// If there are no papers, an id recurs, or only some papers have a split.
    pub fn new(name: impl Into<String>, papers: Vec<Paper>) -> Result<Self> {
        let name = name.into();
        let places = (1..=papers.len()).map(|line| Place::line(&name, line)).collect();
        Self { source: Place::file(&name), name, papers, places }.checked()
    }

    /// Reads a corpus, and names it after the file.
    ///
    /// # Errors
    /// At the first paper that cannot be read, and as [`Corpus::new`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        let (places, papers) = json_lines::papers(file, path, &Limits::default()).collect::<Result<_>>()?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, papers, source: Place::file(path), places }.checked()
    }

    fn checked(self) -> Result<Self> {
        let Some(first) = self.papers.first() else {
            return Err(Error::invalid(self.source, "the corpus has no papers"));
        };
        let mut seen = FxHashMap::default();
        for (paper, place) in self.papers.iter().zip(&self.places) {
            if let Some(earlier) = seen.insert(&paper.id, place) {
                return Err(duplicate_id(&paper.id, place, earlier));
            }
            if paper.split.is_some() != first.split.is_some() {
                let (with, without) = if first.split.is_some() { (first, paper) } else { (paper, first) };
                let cause = format!(
                    "paper `{}` has a `split` and paper `{}` has none; give one to every paper or to none",
                    with.id, without.id
                );
                return Err(Error::invalid(place.clone(), cause));
            }
        }
        Ok(self)
    }

    /// Writes the corpus as JSON Lines, atomically.
    ///
    /// # Errors
    /// As [`write_atomically`].
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.papers.iter().try_for_each(|paper| json_lines::write(out, paper)))
    }

    /// The corpus's name: its file's, without the extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The papers, in the order they were read.
    pub fn papers(&self) -> &[Paper] {
        &self.papers
    }

    /// The SHA-256, in hexadecimal, of the file that [`Corpus::write`] writes.
    pub fn hash(&self) -> String {
        let (mut hasher, mut line) = (Sha256::new(), Vec::new());
        for paper in &self.papers {
            line.clear();
            json_lines::write(&mut line, paper).expect("writing to memory cannot fail");
            hasher.update(&line);
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

pub(crate) fn duplicate_id(id: &str, place: &Place, earlier: &Place) -> Error {
    Error::invalid(place.clone(), format!("duplicate id `{id}`, first used at {earlier}"))
}
