//! Reads papers in order, a batch at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::entry::Entry;
use super::expectation::{Expectation, Wanted};
use super::job::{Depth, Job, Jobs};
use super::outcome::Outcome;
use crate::{Error, PassedOver, Place, Reader, Result, Segmented};

/// Papers are read in parallel a batch at a time, which bounds memory and keeps their order.
const BATCH_PAPERS: usize = 128;
const BATCH_BYTES: usize = 8 << 20;

type Outcomes = Box<dyn Iterator<Item = Result<Outcome>> + Send>;

/// What became of a file or a record.
#[derive(Debug)]
#[non_exhaustive]
pub enum Found {
    /// It was read, perhaps with warnings.
    Paper(Box<Segmented>),
    /// It should have given a paper, and did not.
    Failed(Error),
    /// It is no paper, or is empty.
    PassedOver(PassedOver),
}

impl Reader {
    /// Every paper at `path`: one paper's file, archive or folder, a corpus file, or a folder or an archive of
    /// papers. Gzip is unpacked, and `-` is standard input.
    ///
    /// Papers are streamed, and read in parallel. One that cannot be read is an error in its
    /// place, and the rest follow. There is always at least one item. [`Reader::account`] also
    /// names the files that are no papers.
    pub fn read<P: AsRef<Path>>(&self, path: P) -> impl Iterator<Item = Result<Segmented>> + Send + use<P> {
        self.read_all([path])
    }

    /// [`Reader::read`] for several paths, in their order.
    pub fn read_all<I>(&self, paths: I) -> impl Iterator<Item = Result<Segmented>> + Send + use<I>
    where
        I: IntoIterator<Item: AsRef<Path>>,
    {
        let outcomes = self.outcomes(owned(paths), self.expecting(Wanted::Any));
        outcomes.filter_map(Outcome::strictly).map(|found| Ok(found?.1))
    }

    /// [`Reader::read_all`], with every file and record that gave no paper named in its place. The unused files
    /// of a LaTeX project are in its [`Segmented::passed_over`].
    pub fn account<I>(&self, paths: I) -> impl Iterator<Item = Found> + Send + use<I>
    where
        I: IntoIterator<Item: AsRef<Path>>,
    {
        self.outcomes(owned(paths), self.expecting(Wanted::Any)).map(|outcome| match outcome {
            Ok(Outcome::Paper(_, segmented)) => Found::Paper(segmented),
            Ok(Outcome::PassedOver(passed)) => Found::PassedOver(passed),
            Err(error) => Found::Failed(error),
        })
    }

    /// The one paper at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or `path` holds more than one.
    pub fn read_paper(&self, path: impl AsRef<Path>) -> Result<Segmented> {
        let expectation = Arc::new(self.expecting(Wanted::One));
        self.only(path.as_ref(), self.named_jobs(path.as_ref(), &expectation), &expectation)
    }

    /// The one paper in `bytes`, as if they were a file called `name`. Nothing is read from the disk.
    ///
    /// # Errors
    /// As [`Reader::read_paper`].
    pub fn read_bytes(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Segmented> {
        let jobs = self.file_jobs(&Entry::in_memory(name.as_ref(), bytes), Depth::default())?;
        self.only(name.as_ref(), jobs, &Arc::new(Expectation::in_memory()))
    }

    fn only(&self, path: &Path, jobs: Jobs, expectation: &Arc<Expectation>) -> Result<Segmented> {
        let mut paper = None;
        let mut others = Vec::new();
        for outcome in jobs.flat_map(|job| self.run(job, expectation)) {
            match outcome? {
                Outcome::Paper(..) if paper.is_some() => {
                    return Err(Error::invalid(
                        Place::file(path),
                        "expected one paper, but there are several",
                    ));
                }
                Outcome::Paper(_, segmented) => paper = Some(*segmented),
                Outcome::PassedOver(passed) => others.push(passed),
            }
        }
        let Some(mut paper) = paper else {
            let empty = others.into_iter().find_map(PassedOver::into_error);
            return Err(empty.unwrap_or_else(|| Error::invalid(Place::file(path), "there is no paper in it")));
        };
        paper.warnings.extend(others.iter().filter(|passed| !passed.is_ordinary()).map(ToString::to_string));
        paper.passed_over.extend(others);
        Ok(paper)
    }

    pub(crate) fn expecting(&self, wanted: Wanted) -> Expectation {
        Expectation::new(wanted, &self.passed_by)
    }

    /// What becomes of everything at `paths`.
    pub(crate) fn outcomes(&self, paths: Vec<PathBuf>, expectation: Expectation) -> Outcomes {
        let expectation = Arc::new(expectation);
        let finder = self.clone();
        let known = Arc::clone(&expectation);
        let jobs = paths.into_iter().flat_map(move |path| finder.named_jobs(&path, &known));
        self.in_batches(Box::new(jobs), expectation)
    }

    fn in_batches(&self, mut jobs: Jobs, expectation: Arc<Expectation>) -> Outcomes {
        let reader = self.clone();
        let batches = std::iter::from_fn(move || {
            let mut batch = Vec::new();
            let mut bytes = 0;
            while batch.len() < BATCH_PAPERS && bytes < BATCH_BYTES {
                let Some(job) = jobs.next() else { break };
                bytes += job.as_ref().map_or(0, Job::held_bytes);
                batch.push(job);
            }
            let outcomes: Vec<_> = batch.into_par_iter().map(|job| reader.run(job, &expectation)).collect();
            (!outcomes.is_empty()).then_some(outcomes)
        });
        Box::new(batches.flatten().flatten())
    }

    /// Does the job now, unless it turns out to be many, which are done as they are asked for.
    fn run(&self, job: Result<Job>, expectation: &Arc<Expectation>) -> Outcomes {
        let outcome = match job {
            Ok(Job::Single(single)) => single.run(self),
            Ok(Job::PassedOver(passed)) => Ok(passed.into()),
            Ok(Job::Bundle(bundle, depth)) => {
                match self.bundle_paper(&bundle, expectation, depth).transpose() {
                    Some(outcome) => outcome,
                    None => {
                        let reader = self.clone();
                        let expectation = Arc::clone(expectation);
                        let later = move || {
                            reader.in_batches(reader.bundle_jobs(&bundle, &expectation, depth), expectation)
                        };
                        return Box::new(std::iter::once_with(later).flatten());
                    }
                }
            }
            Err(error) => Err(error),
        };
        Box::new(std::iter::once(outcome))
    }
}

fn owned(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().map(|path| path.as_ref().to_owned()).collect()
}
