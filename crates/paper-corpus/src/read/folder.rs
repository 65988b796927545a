//! From a folder to the jobs that read it: as a known data set, as one LaTeX project, or as many papers.

use std::path::Path;
use std::sync::Arc;

use super::accessory::{Mentions, is_named_as_figures};
use super::entry::Entry;
use super::expectation::{Expectation, Wanted};
use super::files::{file_name, paper_id};
use super::job::{Depth, Job, Jobs, Single, failure, only};
use super::survey::{Kind, Survey, mentions};
use crate::datasets::{aapr, peerread};
use crate::{Error, PassedOver, Place, Reader, Result};

const OWN_OUTPUT: &str = "this run's output goes to it; if it was a paper, the shell's `>` has emptied it";

impl Reader {
    /// The jobs of a path that the caller named. At least one of them is a paper or an error.
    pub(super) fn named_jobs(&self, path: &Path, expectation: &Arc<Expectation>) -> Jobs {
        let entry = Entry::at(path);
        if entry.on_disk().is_some_and(|path| expectation.is_being_written(path)) {
            return only(PassedOver::empty(Place::file(path), OWN_OUTPUT));
        }
        with_a_paper(self.jobs(&entry, expectation, Depth::default()), &entry.path)
    }

    pub(super) fn jobs(&self, entry: &Entry, expectation: &Arc<Expectation>, depth: Depth) -> Jobs {
        let jobs = match entry.is_folder() {
            true => self.folder_jobs(entry, expectation, depth),
            false => self.file_jobs(entry, depth),
        };
        jobs.unwrap_or_else(failure)
    }

    fn folder_jobs(&self, folder: &Entry, expectation: &Arc<Expectation>, depth: Depth) -> Result<Jobs> {
        let survey = Survey::of(folder, expectation, depth.folders, &self.limits)?;
        if let Some(path) = folder.on_disk() {
            if let Some(venue) = peerread::Venue::at(path)? {
                let papers = venue.papers.into_iter().map(|entry| Single::PeerRead(entry).into());
                let others = beside_a_data_set(survey, "PeerRead", peerread::is_part).chain(venue.others);
                return Ok(Box::new(papers.chain(others.map(Job::from)).map(Ok)));
            }
            let files = aapr::files(path);
            if !files.is_empty() {
                let is_part = |name: &str| files.iter().any(|file| file_name(file) == name);
                let others = Vec::from_iter(beside_a_data_set(survey, "AAPR", is_part));
                let parts = files.iter().map(|file| self.jobs(&Entry::at(file), expectation, depth));
                let others = others.into_iter().map(|passed| Ok(passed.into()));
                return Ok(Box::new(Vec::from_iter(parts).into_iter().flatten().chain(others)));
            }
        }
        // Among many papers, a folder with LaTeX at its top is one of them.
        let many = expectation.wanted == Wanted::Many && depth.folders == 0;
        if survey.seems_one_project(expectation, many) {
            return Ok(only(Job::Bundle(folder.clone(), depth)));
        }
        Ok(self.jobs_of_each(survey, expectation, depth))
    }

    /// Reads each entry of a folder as a paper or as more of them, or says why not.
    pub(super) fn jobs_of_each(&self, survey: Survey, expectation: &Arc<Expectation>, depth: Depth) -> Jobs {
        let has_latex = survey.of_kinds(&[Kind::Root]).next().is_some();
        let figures = match has_latex && survey.of_kinds(&[Kind::Foreign]).next().is_some() {
            true => mentions(survey.of_kinds(&[Kind::Root, Kind::Fragment]), &self.limits),
            false => Mentions::default(),
        };
        let reader = self.clone();
        let expectation = Arc::clone(expectation);
        let below = Depth { folders: depth.folders + 1, ..depth };
        Box::new(survey.0.into_iter().flat_map(move |(entry, kind)| {
            let place = Place::file(&entry.path);
            let is_figure = || figures.has(&entry.path) || is_named_as_figures(&entry.path);
            let may_support = has_latex && !expectation.ids.contains(&paper_id(&entry.path));
            match kind {
                Kind::Support(reason) | Kind::Clutter(reason) => only(PassedOver::ordinary(place, reason)),
                Kind::Unknown(reason) => only(PassedOver::doubtful(place, reason)),
                Kind::Fragment if may_support => only(PassedOver::ordinary(
                    place,
                    "no whole LaTeX document; it is read where one includes it",
                )),
                Kind::Foreign | Kind::Doubtful if may_support && is_figure() => {
                    only(PassedOver::ordinary(place, "a figure, or a folder of them"))
                }
                _ => reader.jobs(&entry, &expectation, below),
            }
        }))
    }
}

/// Ends `jobs` with an error if they only pass things over.
pub(super) fn with_a_paper(mut jobs: Jobs, path: &Path) -> Jobs {
    let mut lack = Some(Error::invalid(Place::file(path), "the folder holds no papers"));
    Box::new(std::iter::from_fn(move || match jobs.next() {
        Some(job) => {
            lack.take_if(|_| !matches!(job, Ok(Job::PassedOver(_))));
            Some(job)
        }
        None => lack.take().map(Err),
    }))
}

fn beside_a_data_set<F: Fn(&str) -> bool>(
    survey: Survey,
    name: &'static str,
    is_part: F,
) -> impl Iterator<Item = PassedOver> + use<F> {
    let others = survey.0.into_iter().filter(move |(entry, _)| !is_part(&file_name(&entry.path)));
    others.map(move |(entry, kind)| match kind {
        Kind::Support(reason) | Kind::Clutter(reason) => {
            PassedOver::ordinary(Place::file(entry.path), reason)
        }
        _ => PassedOver::doubtful(
            Place::file(entry.path),
            format!("its folder is read as the data set {name}; pass it by name"),
        ),
    })
}
