//! A set of papers, and its file.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::read::expectation::Wanted;
use crate::read::files::paper_id;
use crate::read::outcome::Outcome;
use crate::read::stream::shown;
use crate::{Error, Paper, Place, Reader, Result, write_atomically};

/// Papers with distinct ids, of which all or none have a fixed [`Split`](crate::Split).
#[derive(Debug, Clone)]
pub struct Corpus {
    pub(super) name: String,
    pub(super) papers: Vec<Paper>,
    /// The corpus as a whole, and each paper, for messages.
    pub(super) source: Place,
    pub(super) places: Vec<Place>,
    pub(super) labelled_by_scores: bool,
}

impl Corpus {
    /// A corpus of papers that are already in memory. Messages call it `name`.
    ///
    /// # Errors
    /// If there are no papers, an id recurs, or only some papers have a split.
    pub fn new(name: impl Into<String>, papers: Vec<Paper>) -> Result<Self> {
        let name = name.into();
        let places = (1..=papers.len()).map(|line| Place::line(&name, line)).collect();
        Self { source: Place::file(&name), name, papers, places, labelled_by_scores: false }.checked()
    }

    /// Reads a corpus in any format that [`Reader`] knows, and names it after the file.
    ///
    /// [`Reader::read_corpus`] also reports warnings, and goes on past a bad paper.
    ///
    /// # Errors
    /// At the first paper that cannot be read, and as [`Corpus::new`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let reader = Reader::default();
        let found =
            reader.outcomes(vec![path.into()], reader.expecting(Wanted::Many)).filter_map(Outcome::strictly);
        Self::gather(path, found.map(|found| found.map(|(place, segmented)| (place, segmented.paper))))
    }

    pub(super) fn gather(path: &Path, found: impl Iterator<Item = Result<(Place, Paper)>>) -> Result<Self> {
        let (places, papers) = found.collect::<Result<_>>()?;
        Self {
            name: paper_id(path),
            papers,
            source: Place::file(shown(path)),
            places,
            labelled_by_scores: false,
        }
        .checked()
    }

    fn checked(self) -> Result<Self> {
        if self.papers.is_empty() {
            return Err(Error::invalid(self.source, "the corpus has no papers"));
        }
        let mut admission = Admission::default();
        self.papers.iter().zip(&self.places).try_for_each(|(paper, place)| admission.admit(paper, place))?;
        Ok(self)
    }

    /// Writes the corpus as JSON Lines, atomically.
    ///
    /// # Errors
    /// As [`write_atomically`].
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| self.papers.iter().try_for_each(|paper| write_line(out, paper)))
    }

    /// The corpus's name: its file's, without the extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The papers, in the order they were read.
    pub fn papers(&self) -> &[Paper] {
        &self.papers
    }

    /// Gives the papers back, for example to filter them into a new corpus.
    pub fn into_papers(self) -> Vec<Paper> {
        self.papers
    }

    /// Keeps the papers that `keep` wants, each asked once and in order.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Paper) -> bool) {
        let all = std::mem::take(&mut self.papers).into_iter().zip(std::mem::take(&mut self.places));
        (self.papers, self.places) = all.filter(|(paper, _)| keep(paper)).unzip();
    }

    /// The SHA-256, in hexadecimal, of the file that [`Corpus::write`] writes.
    pub fn hash(&self) -> String {
        let (mut hasher, mut line) = (Sha256::new(), Vec::new());
        for paper in &self.papers {
            line.clear();
            write_line(&mut line, paper).expect("writing to memory cannot fail");
            hasher.update(&line);
        }
        hex::encode(hasher.finalize())
    }
}

fn write_line(out: &mut dyn Write, paper: &Paper) -> io::Result<()> {
    let mut line = serde_json::to_vec(paper)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Decides, one paper at a time, which may stand in one corpus.
#[derive(Default)]
pub(super) struct Admission {
    seen: FxHashMap<String, Place>,
    /// The first paper's id, and whether it has a split.
    first: Option<(String, bool)>,
}

impl Admission {
    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    pub fn has(&self, id: &str) -> bool {
        self.seen.contains_key(id)
    }

    pub fn admit(&mut self, paper: &Paper, place: &Place) -> Result<()> {
        let refuse = |cause: String| Err(Error::invalid(place.clone(), cause));
        if let Some(earlier) = self.seen.get(&paper.id) {
            return refuse(format!("duplicate id `{}`, first used at {earlier}", paper.id));
        }
        let (first, has_split) = self.first.get_or_insert_with(|| (paper.id.clone(), paper.split.is_some()));
        if paper.split.is_some() != *has_split {
            let (with, without) = if *has_split { (&*first, &paper.id) } else { (&paper.id, &*first) };
            return refuse(format!(
                "paper `{with}` has a `split` and paper `{without}` has none; give one to every paper or to none"
            ));
        }
        self.seen.insert(paper.id.clone(), place.clone());
        Ok(())
    }
}
