//! Building a corpus from papers in any format, past those that cannot be read.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::output::Output;
use super::papers::{Admission, Corpus};
use crate::read::expectation::{Wanted, is_same_file};
use crate::read::files::paper_id;
use crate::read::outcome::Outcome;
use crate::{Decision, Error, Labels, PassedOver, Reader, Result, Segmented};

/// What became of one paper, or of a file that is none, on the way to a corpus.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It was read, perhaps with warnings.
    Read(&'a Segmented),
    /// It was left out.
    Failed(&'a Error),
    /// It is no paper, or is empty.
    PassedOver(&'a PassedOver),
}

/// What [`Reader::convert`] wrote.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// Papers written.
    pub papers: usize,
    /// How many of them were accepted.
    pub accepted: usize,
    /// How many of them were rejected.
    pub rejected: usize,
    /// How many of them were withdrawn, and so have no label.
    pub withdrawn: usize,
    /// How many of them went to a workshop, and so have no label.
    pub workshop: usize,
    /// How many of them have a score.
    pub scored: usize,
    /// Papers left out, each reported as [`Event::Failed`].
    pub failed: usize,
    /// Empty records, and unread files that may be papers, each reported as [`Event::PassedOver`].
    pub passed_over: usize,
    /// The ids of papers written without a label.
    pub papers_without_label: Vec<String>,
    /// The ids, or titles, of labels that no paper took.
    pub labels_without_paper: Vec<String>,
    /// The ids that the replaced corpus had and this one lacks, if it lay in a folder that was read.
    pub papers_no_longer_there: Vec<String>,
}

impl Reader {
    /// Reads the papers at `paths`, labels them, and writes them to `out` as a corpus, in order. A name that ends
    /// in `.gz` gets gzip, and `-` is standard output.
    ///
    /// Only their ids stay in memory. A paper that cannot be read, or repeats an id, is left out.
    ///
    /// # Errors
    /// If `out` is an input, is a file other than an earlier corpus, is being written by another run or cannot be
    /// written; or if no paper could be read. The old file then stays.
    pub fn convert(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        labels: Option<&Labels>,
        out: impl AsRef<Path>,
        mut on_event: impl FnMut(Event),
    ) -> Result<Conversion> {
        let none = Labels::default();
        let labels = labels.unwrap_or(&none);
        let mut paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut output =
            Output::begin(out.as_ref(), paths.iter().map(PathBuf::as_path).chain(labels.path()))?;
        if paths.len() > 1 {
            // A shell's `*` takes in the label file too.
            paths.retain(|path| !labels.path().is_some_and(|labels| is_same_file(path, labels)));
        }
        let folder_ids = ids_from_folders(&paths);
        let mut expectation =
            self.clone().passing_by(labels.path().into_iter().chain([out.as_ref()])).expecting(Wanted::Many);
        expectation.ids = labels.ids();
        let met = expectation.met();

        let mut report = Conversion::default();
        let mut admission = Admission::default();
        let mut used = FxHashSet::default();
        for outcome in self.outcomes(paths, expectation) {
            let admitted = outcome.and_then(|mut outcome| {
                if let Outcome::Paper(place, read) = &mut outcome {
                    if let Some(id) =
                        folder_ids.get(&place.path).filter(|_| read.paper.id == paper_id(&place.path))
                    {
                        read.paper.id.clone_from(id);
                    }
                    used.extend(labels.apply(read));
                    admission.admit(&read.paper, place)?;
                }
                Ok(outcome)
            });
            if let Ok(Outcome::Paper(_, read)) = &admitted {
                output.add(&read.paper)?;
            }
            report.count(&admitted);
            on_event(event(&admitted));
        }
        report.papers_no_longer_there = output.publish(&admission, met.includes(out.as_ref()))?;
        let unused = labels.names().enumerate().filter(|(index, _)| !used.contains(index));
        report.labels_without_paper = unused.map(|(_, name)| name.to_owned()).collect();
        Ok(report)
    }

    /// [`Corpus::read`], except that a paper that cannot be read, or repeats an id, is left out.
    ///
    /// # Errors
    /// If no paper could be read.
    pub fn read_corpus(&self, path: impl AsRef<Path>, mut on_event: impl FnMut(Event)) -> Result<Corpus> {
        let mut admission = Admission::default();
        let expectation = self.expecting(Wanted::Many);
        let found = self.outcomes(vec![path.as_ref().into()], expectation).filter_map(|outcome| {
            let admitted = outcome.and_then(|outcome| match &outcome {
                Outcome::Paper(place, read) => admission.admit(&read.paper, place).map(|()| outcome),
                Outcome::PassedOver(_) => Ok(outcome),
            });
            on_event(event(&admitted));
            match admitted {
                Ok(Outcome::Paper(place, read)) => Some(Ok((place, read.paper))),
                _ => None,
            }
        });
        Corpus::gather(path.as_ref(), found)
    }
}

fn event(outcome: &Result<Outcome>) -> Event<'_> {
    match outcome {
        Ok(Outcome::Paper(_, read)) => Event::Read(read),
        Ok(Outcome::PassedOver(passed)) => Event::PassedOver(passed),
        Err(error) => Event::Failed(error),
    }
}

impl Conversion {
    fn count(&mut self, outcome: &Result<Outcome>) {
        match outcome {
            Ok(Outcome::Paper(_, read)) => {
                self.papers += 1;
                self.scored += usize::from(read.paper.score.is_some());
                self.withdrawn += usize::from(read.decision == Some(Decision::Withdrawn));
                self.workshop += usize::from(read.decision == Some(Decision::Workshop));
                match read.paper.accepted {
                    Some(true) => self.accepted += 1,
                    Some(false) => self.rejected += 1,
                    None => self.papers_without_label.push(read.paper.id.clone()),
                }
            }
            Ok(Outcome::PassedOver(passed)) => self.passed_over += usize::from(!passed.is_ordinary()),
            Err(_) => self.failed += 1,
        }
    }
}

/// Files that share a name in different folders, such as `*/main.tex`, are named after their folders.
fn ids_from_folders(paths: &[PathBuf]) -> FxHashMap<PathBuf, String> {
    let mut by_name = FxHashMap::<_, Vec<&PathBuf>>::default();
    paths.iter().for_each(|path| by_name.entry(path.file_name()).or_default().push(path));
    let namesakes =
        by_name.into_values().filter(|group| group.iter().any(|path| path != &group[0])).flatten();
    namesakes
        .filter_map(|path| Some((path.clone(), path.parent()?.file_name()?.to_string_lossy().into())))
        .collect()
}
