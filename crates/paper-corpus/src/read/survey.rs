//! What a folder's entries seem to be, by their names and first lines.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::accessory::{self, Mentions};
use super::decode::preview;
use super::entry::Entry;
use super::expectation::Expectation;
use super::files::{self, file_name, paper_id};
use super::own_output::own_output;
use super::project::is_archive;
use super::web_page::WEB_PAGE;
use crate::{Limits, Result};

/// How far down papers are looked for.
pub(super) const DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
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
    /// A folder in which something is [`Kind::Unknown`], and nothing better.
    Doubtful,
    /// It is not read, for this reason, and might be a paper.
    Unknown(&'static str),
    /// It is no paper, but this, of which a LaTeX project has some.
    Support(&'static str),
    /// It is no paper, but this, which says nothing of its folder.
    Clutter(&'static str),
}

const UNKNOWN_EXTENSION: &str = "its extension is none that is read in a folder; convert it to Markdown, or pass it by name if it is text";

fn head(entry: &Entry, limits: &Limits) -> Vec<u8> {
    // A file that cannot be read is reported when its turn comes.
    entry.open(limits).map(|stream| stream.head).unwrap_or_default()
}

pub(super) fn kind(entry: &Entry, depth: usize, limits: &Limits) -> Kind {
    if let Some(reason) = accessory::never_read(&entry.path) {
        return Kind::Clutter(reason);
    }
    if entry.is_folder() {
        return kind_of_folder(entry, depth, limits);
    }
    if entry.is_pipe() {
        return Kind::Unknown("a pipe or a device is read only by name");
    }
    if let Some(reason) = accessory::support(&entry.path) {
        return Kind::Support(reason);
    }
    match files::extension(&entry.path).as_str() {
        "tex" | "ltx" | "latex" if preview(&head(entry, limits)).is_ok_and(|text| is_root(&text)) => {
            Kind::Root
        }
        "tex" | "ltx" | "latex" => Kind::Fragment,
        "pdf" | "doc" | "docx" | "odt" | "rtf" | "html" => Kind::Foreign,
        "htm" | "xhtml" | "mht" | "mhtml" => Kind::Unknown(WEB_PAGE),
        _ if files::has_paper_extension(&entry.path) => Kind::Papers,
        extension => match entry.open(limits) {
            // arXiv's downloads are named by their id alone, such as 1301.3781v3.
            Ok(stream)
                if !extension.starts_with(char::is_alphabetic)
                    && (stream.was_gzip || is_archive(&stream.head) || stream.head.starts_with(b"%PDF-")) =>
            {
                Kind::Papers
            }
            stream => stream
                .ok()
                .and_then(|stream| own_output(&stream.head))
                .map_or(Kind::Unknown(UNKNOWN_EXTENSION), Kind::Clutter),
        },
    }
}

fn kind_of_folder(folder: &Entry, depth: usize, limits: &Limits) -> Kind {
    if depth >= DEPTH {
        return Kind::Unknown("it lies too many folders down; pass it by name");
    }
    // Links may form a ring, so only those at the top are followed.
    if depth > 0 && folder.is_link() {
        return Kind::Unknown("a link to a folder is followed only at the top; pass it by name");
    }
    let Ok(children) = folder.children() else { return Kind::Unknown("the folder cannot be listed") };
    let mut found = Kind::Support("a folder that holds no whole paper");
    for child in children {
        found = match (kind(&child, depth + 1, limits), found) {
            (Kind::Root | Kind::Project, _) => return Kind::Project,
            (Kind::Papers, _) | (_, Kind::Papers) => Kind::Papers,
            (Kind::Foreign, _) | (_, Kind::Foreign) => Kind::Foreign,
            (Kind::Unknown(_) | Kind::Doubtful, _) => Kind::Doubtful,
            _ => found,
        };
    }
    found
}

fn is_root(text: &str) -> bool {
    let starts = ["\\documentclass", "\\documentstyle", "\\begin{document}"];
    text.lines().any(|line| {
        let code = line.split('%').next().unwrap_or_default();
        starts.iter().any(|start| code.contains(start)) && !code.contains("{standalone}")
    })
}

/// The figures that these LaTeX files name.
pub(super) fn mentions<'a>(sources: impl Iterator<Item = &'a Entry>, limits: &Limits) -> Mentions {
    let mut mentions = Mentions::default();
    for source in sources {
        let bytes = source.open(limits).and_then(|stream| stream.bounded("text_bytes", limits.text_bytes));
        mentions.add(&String::from_utf8_lossy(&bytes.unwrap_or_default()));
    }
    mentions
}

pub(super) struct Survey(pub Vec<(Entry, Kind)>);

impl Survey {
    pub fn of(folder: &Entry, expectation: &Expectation, depth: usize, limits: &Limits) -> Result<Self> {
        let here = folder.on_disk().and_then(|path| path.canonicalize().ok());
        let leads_back = |path: &Path| {
            path.is_symlink()
                && path.canonicalize().is_ok_and(|real| here.iter().any(|here| here.starts_with(&real)))
        };
        let mut found = Vec::new();
        for child in folder.children()? {
            let kind = match child.on_disk() {
                Some(path) if expectation.is_spoken_for(path) => continue,
                Some(path) if expectation.is_being_written(path) => Kind::Clutter("this run's own output"),
                Some(path) if leads_back(path) => Kind::Clutter("a link that leads back to this folder"),
                _ => kind(&child, depth, limits),
            };
            found.push((child, kind));
        }
        let mut survey = Self(found);
        survey.mark_copies();
        Ok(survey)
    }

    /// A PDF beside its own source or conversion is neither a figure nor another paper.
    fn mark_copies(&mut self) {
        let sources = self.of_kinds(&[Kind::Root, Kind::Fragment, Kind::Project, Kind::Papers]);
        let ids: FxHashSet<String> = sources.map(|entry| paper_id(&entry.path)).collect();
        for (entry, kind) in &mut self.0 {
            let name = file_name(&entry.path);
            if *kind == Kind::Foreign && !entry.is_folder() && ids.contains(&paper_id(&entry.path)) {
                *kind = Kind::Clutter("another form of a paper beside it, which is read");
            } else if name.strip_suffix("_meta.json").is_some_and(|paper| ids.contains(paper)) {
                *kind = Kind::Clutter("Marker's statistics of a paper beside it");
            }
        }
    }

    pub fn of_kinds(&self, kinds: &[Kind]) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|(_, kind)| kinds.contains(kind)).map(|(entry, _)| entry)
    }

    fn count(&self, kinds: &[Kind]) -> usize {
        self.of_kinds(kinds).count()
    }

    /// Whether the folder has the look of one LaTeX project. Reading it may still show that it holds more.
    pub fn seems_one_project(&self, expectation: &Expectation, many: bool) -> bool {
        let ids = self.0.iter().map(|(entry, _)| paper_id(&entry.path));
        if ids.filter(|id| expectation.ids.contains(id)).collect::<FxHashSet<_>>().len() > 1 {
            return false;
        }
        let is_candidate = |kind: &Kind| matches!(kind, Kind::Root | Kind::Project | Kind::Papers);
        let candidates = self.0.iter().filter(|(_, kind)| is_candidate(kind)).count();
        let supporting =
            self.0.iter().any(|(_, kind)| !is_candidate(kind) && !matches!(kind, Kind::Clutter(_)));
        let projects = self.of_kinds(&[Kind::Project]);
        let main_projects = projects.filter(|entry| !accessory::is_named_as_companion(&entry.path)).count();
        match (self.count(&[Kind::Root]), self.count(&[Kind::Project])) {
            (0, 0) => self.count(&[Kind::Fragment]) > 0 && candidates == 0,
            (0, projects) => !many && (projects == 1 || main_projects == 1),
            _ => !many || supporting || candidates == 1,
        }
    }
}
