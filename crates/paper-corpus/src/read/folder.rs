//! Whether a folder is one LaTeX project, a known data set, or many papers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::detect::Document;
use super::files::{self, entries, paper_id};
use super::job::{Job, Jobs, failure};
use super::reader::Reader;
use crate::datasets::{aapr, peerread};
use crate::read::decode::preview;
use crate::{Error, Place, Result};

/// How far down papers are looked for.
const DEPTH: usize = 8;

/// Folders whose LaTeX documents go with a paper and are not one, by the start of their names.
const ACCESSORIES: [&str; 16] = [
    "appendi",
    "backup",
    "cover",
    "fig",
    "letter",
    "old",
    "poster",
    "presentation",
    "rebuttal",
    "response",
    "sample",
    "slide",
    "supp",
    "talk",
    "template",
    "tikz",
];

/// What the caller knows about the folders that it passes.
#[derive(Default)]
pub(crate) struct Expectation {
    /// A corpus is wanted, so a folder is one paper only if it plainly is.
    pub many: bool,
    /// Ids that have labels. A folder with several of them is many papers.
    pub ids: FxHashSet<String>,
    /// Files that are not input, in canonical form.
    pub ignored: Vec<PathBuf>,
}

impl Expectation {
    pub fn of_many() -> Self {
        Self { many: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A LaTeX file that is a whole document.
    Root,
    /// A LaTeX file that is not.
    Fragment,
    /// A folder with a whole document somewhere in it.
    Project,
    /// A paper in another format, a corpus file, or a folder of them.
    Papers,
    /// A PDF or an office file, which may be a figure as well as a paper; or a folder of them.
    Foreign,
    Other,
}

fn head(path: &Path) -> Vec<u8> {
    // A file that cannot be read is reported when its turn comes.
    files::open(path).map(|(head, _)| head).unwrap_or_default()
}

fn kind(path: &Path, depth: usize) -> Kind {
    if path.is_dir() {
        // Links may form a ring, so only those at the top are followed.
        let follow = depth < DEPTH && (depth == 0 || !path.is_symlink());
        let inside = if follow { entries(path).unwrap_or_default() } else { Vec::new() };
        let mut found = Kind::Other;
        for entry in inside {
            match kind(&entry, depth + 1) {
                Kind::Root | Kind::Project => return Kind::Project,
                Kind::Papers => found = Kind::Papers,
                Kind::Foreign if found == Kind::Other => found = Kind::Foreign,
                _ => {}
            }
        }
        return found;
    }
    match files::extension(path).as_str() {
        _ if path.exists() && !path.is_file() => Kind::Other,
        "tex" | "ltx" | "latex" if preview(&head(path)).is_ok_and(|text| is_root(&text)) => Kind::Root,
        "tex" | "ltx" | "latex" => Kind::Fragment,
        "pdf" | "doc" | "docx" | "odt" | "rtf" | "html" => Kind::Foreign,
        _ if files::has_paper_extension(path) => Kind::Papers,
        // arXiv's downloads are named by their id alone, such as 1301.3781v3.
        extension
            if !extension.starts_with(char::is_alphabetic)
                && crate::read::project::is_archive(&head(path)) =>
        {
            Kind::Papers
        }
        _ => Kind::Other,
    }
}

fn is_root(text: &str) -> bool {
    let starts = ["\\documentclass", "\\documentstyle", "\\begin{document}"];
    text.lines().any(|line| {
        let code = line.split('%').next().unwrap_or_default();
        starts.iter().any(|start| code.contains(start)) && !code.contains("{standalone}")
    })
}

struct Survey(Vec<(PathBuf, Kind)>);

impl Survey {
    fn of(folder: &Path, expectation: &Expectation, depth: usize) -> Result<Self> {
        let here = folder.canonicalize().map_err(|cause| Error::io(folder, cause))?;
        let ignored = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|path| here.starts_with(&path) || expectation.ignored.contains(&path))
        };
        let wanted = entries(folder)?.into_iter().filter(|path| !ignored(path));
        let mut found: Vec<_> = wanted.map(|path| (path.clone(), kind(&path, depth))).collect();
        // A PDF beside its own source or conversion is neither a figure nor another paper.
        let sources = found.iter().filter(|(_, kind)| !matches!(kind, Kind::Foreign | Kind::Other));
        let converted: FxHashSet<String> = sources.map(|(path, _)| paper_id(path)).collect();
        found.retain(|(path, kind)| *kind != Kind::Foreign || !converted.contains(&paper_id(path)));
        Ok(Self(found))
    }

    fn count(&self, kinds: &[Kind]) -> usize {
        self.0.iter().filter(|(_, kind)| kinds.contains(kind)).count()
    }

    fn accessories(&self) -> usize {
        let names = self
            .0
            .iter()
            .filter(|(_, kind)| *kind == Kind::Project)
            .map(|(path, _)| paper_id(path).to_lowercase());
        names.filter(|name| ACCESSORIES.iter().any(|start| name.starts_with(start))).count()
    }

    fn candidates(&self) -> usize {
        self.count(&[Kind::Root, Kind::Project, Kind::Papers])
    }

    fn is_one_project(&self, expectation: &Expectation, many: bool) -> bool {
        let labelled =
            self.0.iter().map(|(path, _)| paper_id(path)).filter(|id| expectation.ids.contains(id));
        if labelled.collect::<FxHashSet<_>>().len() > 1 {
            return false;
        }
        let supporting = self.count(&[Kind::Fragment, Kind::Foreign, Kind::Other]) > 0;
        match (self.count(&[Kind::Root]), self.count(&[Kind::Project])) {
            (0, 0) => self.count(&[Kind::Fragment]) > 0 && self.candidates() == 0,
            (0, 1) => !many,
            (0, projects) => !many && projects - self.accessories() == 1,
            _ => !many || supporting || self.candidates() == 1,
        }
    }
}

impl Reader {
    pub(super) fn folder_jobs(
        &self,
        folder: &Path,
        expectation: &Arc<Expectation>,
        depth: usize,
    ) -> Result<Jobs<'static>> {
        if let Some(entries) = peerread::entries(folder)? {
            return Ok(Box::new(entries.into_iter().map(|entry| Ok(Job::PeerRead(entry)))));
        }
        let mut members = aapr::files(folder);
        if members.is_empty() {
            let survey = Survey::of(folder, expectation, depth)?;
            // Among many papers, a folder with LaTeX at its top is one of them.
            let many = expectation.many && depth == 0;
            if survey.is_one_project(expectation, many) {
                let ambiguous = many || survey.count(&[Kind::Root, Kind::Project]) == 1;
                let warning = (ambiguous && survey.candidates() > 1).then(|| {
                    "the folder was read as one LaTeX project; if it holds several papers, pass each by name".into()
                });
                let job =
                    Job::Document { path: folder.into(), format: Document::Latex, bytes: None, warning };
                return Ok(Box::new(std::iter::once(Ok(job))));
            }
            members =
                survey.0.into_iter().filter(|(_, kind)| *kind != Kind::Other).map(|(path, _)| path).collect();
        }
        if members.is_empty() || depth >= DEPTH {
            return Err(Error::invalid(Place::file(folder), "the folder holds no papers"));
        }
        let (reader, inner) = (self.clone(), Arc::clone(expectation));
        Ok(Box::new(members.into_iter().flat_map(move |path| reader.jobs(&path, &inner, depth + 1))))
    }

    pub(super) fn jobs(&self, path: &Path, expectation: &Arc<Expectation>, depth: usize) -> Jobs<'static> {
        let jobs =
            if path.is_dir() { self.folder_jobs(path, expectation, depth) } else { self.file_jobs(path) };
        jobs.unwrap_or_else(failure)
    }
}
