//! An archive or a project's folder: one LaTeX paper with what goes with it, unless other papers lie there too.

use std::sync::Arc;

use super::entry::Entry;
use super::expectation::{Expectation, Wanted};
use super::files::paper_id;
use super::folder::with_a_paper;
use super::job::{Depth, Jobs, failure};
use super::neighbours::{Neighbours, Standing};
use super::outcome::Outcome;
use super::project::Project;
use super::records::unread::listed;
use super::survey::{Kind, Survey};
use super::{jats, latex};
use crate::segment::outline::Outline;
use crate::{Error, PassedOver, Place, Reader, Result};

/// arXiv's bulk downloads are archives of archives. Any deeper, a small file could hold work without end.
const MOST_NESTED_ARCHIVES: usize = 2;

impl Reader {
    /// The bundle's one paper, or `None` if it is to be read with [`Reader::bundle_jobs`].
    pub(super) fn bundle_paper(
        &self,
        bundle: &Entry,
        expectation: &Expectation,
        depth: Depth,
    ) -> Result<Option<Outcome>> {
        let place = Place::file(&bundle.path);
        let id = paper_id(&bundle.path);
        let (folder, left_out) = self.as_folder(bundle, depth)?;
        let project = folder.project(&self.limits)?;
        let read = self.main_outline(&project).and_then(|(root, mut outline)| {
            outline.warnings.extend(left_out);
            Ok((root, self.segment_source(id.clone(), outline, &place)?))
        });
        let (root, mut segmented) = match read {
            Ok(read) => read,
            Err(_) if self.holds_other_papers(&folder, expectation)? => return Ok(None),
            Err(error) => return Err(error),
        };
        let may_divide = expectation.wanted != Wanted::One && !expectation.ids.contains(&id);
        let neighbours = Neighbours::of(self, &folder, &project, expectation)?;
        let mut papers = Vec::new();
        let mut unknown = Vec::new();
        let mut passed_over = Vec::new();
        for (neighbour, standing) in neighbours.judged(&root, &segmented) {
            let place = Place::file(&neighbour.entry.path);
            match standing {
                Standing::Paper if may_divide && !is_plainly_the_paper(&root, &neighbour.name) => {
                    return Ok(None);
                }
                Standing::Paper => {
                    papers.push(neighbour.name.as_str());
                    passed_over.push(PassedOver::doubtful(place, "another paper; pass it by name"));
                }
                Standing::Unknown(reason) => {
                    unknown.push(neighbour.name.as_str());
                    passed_over.push(PassedOver::doubtful(place, reason));
                }
                Standing::Companion(reason) => passed_over.push(PassedOver::ordinary(place, reason)),
            }
        }
        for (names, what) in [(papers, "another paper"), (unknown, "what may be another paper")] {
            let warning = || {
                format!(
                    "`{root}` is read, and not {what} beside it: {}; pass each by name",
                    listed(names.iter().copied())
                )
            };
            segmented.warnings.extend((!names.is_empty()).then(warning));
        }
        segmented.passed_over = passed_over;
        Ok(Some(Outcome::paper(place, segmented)))
    }

    /// The jobs of a bundle that holds many papers. An archive is unpacked anew, since a whole batch of them
    /// could not wait in memory.
    pub(super) fn bundle_jobs(&self, bundle: &Entry, expectation: &Arc<Expectation>, depth: Depth) -> Jobs {
        let jobs = self.as_folder(bundle, depth).and_then(|(folder, left_out)| {
            let inside = Depth { archives: depth.archives + usize::from(!bundle.is_folder()), ..depth };
            let survey = Survey::of(&folder, expectation, depth.folders, &self.limits)?;
            let place = Place::file(&bundle.path);
            let left_out = left_out
                .into_iter()
                .map(move |reason| Ok(PassedOver::doubtful(place.clone(), reason).into()));
            Ok(with_a_paper(
                Box::new(left_out.chain(self.jobs_of_each(survey, expectation, inside))),
                &bundle.path,
            ))
        });
        jobs.unwrap_or_else(failure)
    }

    /// The LaTeX paper, or the article in one of PubMed Central's packages, with the name of its file.
    fn main_outline(&self, project: &Project) -> Result<(String, Outline)> {
        if let Some(article) = jats::in_package(project, &self.limits) {
            return Ok((project.files_ending_in(&["nxml"]).concat(), article?));
        }
        latex::choose(project, &self.limits, self.keeps_full_text).map(|choice| (choice.root, choice.outline))
    }

    fn as_folder(&self, bundle: &Entry, depth: Depth) -> Result<(Entry, Vec<String>)> {
        if bundle.is_folder() {
            return Ok((bundle.clone(), Vec::new()));
        }
        if depth.archives >= MOST_NESTED_ARCHIVES {
            let cause = "an archive within two others is not read; unpack the outer one";
            return Err(Error::invalid(Place::file(&bundle.path), cause));
        }
        bundle.unpacked(&self.limits)
    }

    /// Whether there is more to read in a bundle than the LaTeX paper that failed, or is not there.
    fn holds_other_papers(&self, folder: &Entry, expectation: &Expectation) -> Result<bool> {
        let survey = Survey::of(folder, expectation, 0, &self.limits)?;
        let count = |kinds| survey.of_kinds(kinds).count();
        let roots = count(&[Kind::Root]);
        Ok(match expectation.wanted {
            _ if roots + count(&[Kind::Project]) == 0 => {
                count(&[Kind::Papers, Kind::Foreign, Kind::Doubtful]) > 0
            }
            Wanted::One => false,
            // A folder alone is looked into, where the same is asked again.
            _ => roots != 1 || count(&[Kind::Project, Kind::Papers]) > 0,
        })
    }
}

/// Whether `root` is named as a project's own paper is, and `other` only lies in its folder.
fn is_plainly_the_paper(root: &str, other: &str) -> bool {
    let folder = root.rfind('/').map_or("", |slash| &root[..=slash]);
    let is_package = root.to_lowercase().ends_with(".nxml") && other.to_lowercase().ends_with(".pdf");
    (is_package || latex::has_usual_name(root)) && !latex::has_usual_name(other) && other.starts_with(folder)
}
