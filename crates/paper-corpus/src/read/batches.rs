//! Reads papers in order, a batch at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::Expectation;
use super::job::{Job, Jobs};
use crate::{Error, Place, Reader, Result, Segmented};

/// Papers are read in parallel a batch at a time, which bounds memory and keeps their order.
const BATCH_PAPERS: usize = 128;
const BATCH_BYTES: usize = 8 << 20;

impl Reader {
    /// Every paper at `path`: one paper's file, archive or folder, a corpus file, or a folder of papers.
    ///
    /// Papers are streamed, and read in parallel. One that cannot be read is an error in its
    /// place, and the rest follow. There is always at least one item.
    pub fn read<P: AsRef<Path>>(&self, path: P) -> impl Iterator<Item = Result<Segmented>> + Send + use<P> {
        self.read_all([path])
    }

    /// [`Reader::read`] for several paths, in their order.
    pub fn read_all<I>(&self, paths: I) -> impl Iterator<Item = Result<Segmented>> + Send + use<I>
    where
        I: IntoIterator<Item: AsRef<Path>>,
    {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self.placed(paths, Expectation::default()).map(|found| Ok(found?.1))
    }

    /// The one paper at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or `path` holds more than one.
    pub fn read_paper(&self, path: impl AsRef<Path>) -> Result<Segmented> {
        self.only(path.as_ref(), self.jobs(path.as_ref(), &Arc::default(), 0))
    }

    /// The one paper in `bytes`, as if they were a file called `name`. Nothing is read from the disk.
    ///
    /// # Errors
    /// As [`Reader::read_paper`].
    pub fn read_bytes(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Segmented> {
        self.only(name.as_ref(), self.memory_jobs(name.as_ref(), bytes)?)
    }

    fn only(&self, path: &Path, mut jobs: Jobs) -> Result<Segmented> {
        match (jobs.next().transpose()?, jobs.next().transpose()?) {
            (Some(job), None) => Ok(job.run(self)?.1),
            _ => Err(Error::invalid(Place::file(path), "expected one paper, but there are several")),
        }
    }

    /// The papers at `paths`, each with where it was found.
    pub(crate) fn placed(
        &self,
        paths: Vec<PathBuf>,
        expectation: Expectation,
    ) -> impl Iterator<Item = Result<(Place, Segmented)>> + Send + use<> {
        let (finder, reader, expectation) = (self.clone(), self.clone(), Arc::new(expectation));
        let mut jobs = paths.into_iter().flat_map(move |path| finder.jobs(&path, &expectation, 0));
        let batches = std::iter::from_fn(move || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while batch.len() < BATCH_PAPERS && bytes < BATCH_BYTES {
                let Some(job) = jobs.next() else { break };
                bytes += job.as_ref().map_or(0, Job::held_bytes);
                batch.push(job);
            }
            let papers: Vec<_> = batch.into_par_iter().map(|job| job?.run(&reader)).collect();
            (!papers.is_empty()).then_some(papers)
        });
        batches.flatten()
    }
}
