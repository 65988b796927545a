//! The papers that the user has, set against a bibliography.

use std::path::Path;
use std::sync::Arc;

use super::citing_paper::reader;
use super::matching::Matcher;
use super::{CitedPaper, CitingPaper, MatchedBy};
use crate::read::expectation::Wanted;
use crate::read::outcome::Outcome;
use crate::{Error, PassedOver, Place};

/// What [`CitingPaper::find_papers`] found. Every file is in one of its lists.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Shelf {
    /// For each of the [`works`](CitingPaper::works), its paper if there is one.
    pub holdings: Vec<Option<Holding>>,
    /// The papers that are in no entry, and second copies of those that are.
    pub unused: Vec<PassedOver>,
    /// The files that are no papers.
    pub passed_over: Vec<PassedOver>,
    /// Why some papers could not be read.
    pub failures: Vec<Error>,
}

/// The paper of an entry.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holding {
    /// The paper. Two entries may share one.
    pub paper: Arc<CitedPaper>,
    /// How it was known.
    pub matched_by: MatchedBy,
}

impl CitingPaper {
    /// The indices of the [`works`](Self::works) that are this paper: by DOI, arXiv id or title.
    pub fn entries_of(&self, paper: &CitedPaper) -> Vec<usize> {
        Matcher::new(&self.works).entries(&paper.identity).into_iter().map(|(entry, _)| entry).collect()
    }

    /// Looks for each entry's paper among the files, folders and archives at `paths`. Nothing is downloaded.
    ///
    /// Papers are read in parallel, and only those that fit an entry are kept in memory.
    pub fn find_papers(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Shelf {
        let matcher = Matcher::new(&self.works);
        let mut shelf = Shelf { holdings: vec![None; self.works.len()], ..Shelf::default() };
        let reader = reader();
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        for outcome in reader.outcomes(paths, reader.expecting(Wanted::Any)) {
            match outcome {
                Ok(Outcome::Paper(place, read)) => {
                    let paper = CitedPaper::of_segmented(&place.path, *read);
                    let entries = matcher.entries(&paper.identity);
                    if entries.is_empty() {
                        let title = format!("no entry fits its title, `{:.200}`", paper.title);
                        let reason =
                            if paper.title.is_empty() { "no title was found in it".into() } else { title };
                        shelf.unused.push(PassedOver::ordinary(place, reason));
                    } else {
                        shelf.add(paper, entries);
                    }
                }
                Ok(Outcome::PassedOver(passed)) => shelf.passed_over.push(passed),
                Err(error) => shelf.failures.push(error),
            }
        }
        shelf
    }
}

impl Shelf {
    /// Of two papers for an entry the surer stays, and else the longer, since one may be only an abstract.
    fn add(&mut self, paper: CitedPaper, entries: Vec<(usize, MatchedBy)>) {
        let paper = match paper.with_sentences() {
            Ok(paper) => Arc::new(paper),
            Err(error) => return self.failures.push(error),
        };
        let length = |holding: &Holding| holding.paper.reference.sentences.len();
        for (entry, matched_by) in entries {
            let mut other = Holding { paper: Arc::clone(&paper), matched_by };
            let Some(kept) = &mut self.holdings[entry] else {
                self.holdings[entry] = Some(other);
                continue;
            };
            let certainty = |holding: &Holding| holding.matched_by.max(MatchedBy::Title);
            if certainty(&other).cmp(&certainty(kept)).then(length(kept).cmp(&length(&other))).is_lt() {
                std::mem::swap(kept, &mut other);
            }
            let reason = format!("its entry also fits `{}`, which is used", kept.paper.path.display());
            self.unused.push(PassedOver::ordinary(Place::file(&other.paper.path), reason));
        }
    }
}
