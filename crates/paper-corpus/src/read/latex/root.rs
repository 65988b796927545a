//! Chooses the paper's root file among the files of a project.

use super::syntax;
use crate::read::project::Project;
use crate::segment::outline::{Block, Outline};
use crate::{Error, Limits, Place, Result};

/// Classes of things that lie beside a paper.
const OTHER_CLASSES: [&str; 14] = [
    "beamer",
    "standalone",
    "subfiles",
    "letter",
    "scrlttr2",
    "a0poster",
    "tikzposter",
    "baposter",
    "slides",
    "powerdot",
    "prosper",
    "moderncv",
    "ltxdoc",
    "minimal",
];
/// Words in the names of files and folders that lie beside a paper. A `*` ends a prefix.
const OTHER_NAMES: &str =
    "supp* appendi* si rebuttal* response* reply* cover* poster* slides diff old backup* copy highlights";
/// The same of a venue's kit, whose names many papers keep.
const KIT_NAMES: &str = "template* sample* example* instruction* bare";
/// Parts of the titles of things that lie beside a paper.
#[rustfmt::skip]
const OTHER_TITLES: &[&str] = &[
    "formatting instructions", "instructions for", "author guidelines", "guidelines for author", "bare demo",
    "paper title", "contribution title", "the name of the title", "supplementary", "supplemental",
    "supplement to", "supporting information", "appendix", "response to", "reply to", "rebuttal",
    "cover letter",
];
const USUAL_NAMES: [&str; 5] = ["main", "ms", "paper", "manuscript", "article"];
/// No more candidates than this are read in full.
const MOST_CANDIDATES: usize = 8;

/// A project's paper.
pub(crate) struct Choice {
    pub root: String,
    pub outline: Outline,
    /// Another file that reads nearly as much like the paper.
    rival: Option<String>,
}

impl Choice {
    /// The outline, for a caller that does not itself account for the project's other files.
    pub fn with_doubts(self, project: &Project) -> Outline {
        let Self { root, mut outline, rival } = self;
        let doubt = |rival| format!("`{root}` is read as the paper, though `{rival}` could be it too");
        outline.warnings.extend(rival.map(doubt));
        outline.warnings.extend_from_slice(project.warnings());
        outline
    }
}

/// Reads the project's paper: of the files that could be its root, the one that reads most like one.
pub(super) fn best_outline(
    project: &Project,
    limits: &Limits,
    scan: impl Fn(&str) -> Result<Outline>,
) -> Result<Choice> {
    if let Some(root) = project.root().map(str::to_owned).or_else(|| declared_root(project, limits)) {
        return Ok(Choice { outline: scan(&root)?, root, rival: None });
    }
    let (candidates, unread) = candidates(project, limits)?;
    let mut read = Vec::new();
    for name in &candidates {
        let outline = scan(name)?;
        read.push((score(project, name, &outline), name, outline));
    }
    read.sort_by_key(|(score, ..)| std::cmp::Reverse(*score));
    let mut read = read.into_iter();
    let Some((best, name, mut outline)) = read.next() else {
        let cause = "holds no LaTeX paper: no file has \\documentclass, \\begin{document} or \\section";
        return Err(Error::invalid(Place::file(project.path()), cause));
    };
    let rival = read.next().filter(|(score, ..)| *score > best / 2).map(|(_, rival, _)| rival.clone());
    // A file in a broken encoding may be the real root, beside a supplement that is not.
    let broken = unread.iter().filter(|error| matches!(error, Error::Invalid { .. }));
    outline
        .warnings
        .extend(broken.map(|error| format!("a file that could be the paper was passed over: {error}")));
    Ok(Choice { root: name.clone(), outline, rival })
}

/// Whether `text` is a document of a class such as slides or a letter.
pub(crate) fn is_of_another_class(text: &str) -> bool {
    rank(text) == Some(Rank::OtherDocument)
}

/// The root that arXiv's `00README` names.
fn declared_root(project: &Project, limits: &Limits) -> Option<String> {
    let text = |name| Some(project.read(&project.find(name)?, limits).ok()?.text);
    let mut roots: Vec<String> = Vec::new();
    if let Some(json) = text("00README.json") {
        let readme: serde_json::Value = serde_json::from_str(&json).ok()?;
        let top_level = readme["sources"].as_array()?.iter().filter(|source| source["usage"] == "toplevel");
        roots.extend(top_level.filter_map(|source| source["filename"].as_str().map(str::to_owned)));
    } else {
        let lines = text("00README.XXX")?;
        roots.extend(
            lines
                .lines()
                .filter_map(|line| line.trim().strip_suffix("toplevelfile"))
                .map(|name| name.trim().to_owned()),
        );
    }
    match &roots[..] {
        [root] => project.find(&crate::read::project::resolve("", root)?),
        _ => None,
    }
}

/// How surely a file is a paper's root, from its own text alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Fragment,
    OtherDocument,
    Document,
}

fn rank(text: &str) -> Option<Rank> {
    let (mut has_class, mut has_input, mut rank) = (false, false, None);
    for (command, rest) in syntax::commands(text) {
        match command {
            "documentclass" | "documentstyle" if !has_class => {
                let class = rest.split(['{', '}']).nth(1).unwrap_or_default();
                if OTHER_CLASSES.contains(&class.trim()) {
                    return Some(Rank::OtherDocument);
                }
                has_class = true;
            }
            "begin" if rest.trim_start().starts_with("{document}") => return Some(Rank::Document),
            "input" | "include" => has_input = true,
            "section" | "chapter" | "title" => rank = Some(Rank::Fragment),
            _ => {}
        }
    }
    // A root may leave `\begin{document}` to a file that it includes.
    if has_class && has_input { Some(Rank::Document) } else { rank }
}

/// The likeliest roots, and why other files could not be read.
fn candidates(project: &Project, limits: &Limits) -> Result<(Vec<String>, Vec<Error>)> {
    let mut ranked = Vec::new();
    let mut unread = Vec::new();
    for name in project.sources() {
        match project.read(name, limits) {
            Ok(file) => ranked.extend(rank(&file.text).map(|rank| (rank, name, file.text.len()))),
            Err(error) => unread.push(error),
        }
    }
    let best = ranked.iter().map(|&(rank, ..)| rank).max();
    // A file that could not be read matters only if it may have been the root.
    if let Some(error) = unread.pop_if(|_| best != Some(Rank::Document)) {
        return Err(error);
    }
    ranked.retain(|&(rank, ..)| Some(rank) == best);
    ranked.sort_by_key(|&(_, name, size)| {
        (
            is_named_like(name, OTHER_NAMES),
            name.matches('/').count(),
            !has_usual_name(name),
            std::cmp::Reverse(size),
            name,
        )
    });
    Ok((ranked.into_iter().take(MOST_CANDIDATES).map(|(_, name, _)| name.to_owned()).collect(), unread))
}

fn is_named_like(name: &str, words: &str) -> bool {
    let fits = |word: &str| {
        words
            .split_whitespace()
            .any(|listed| listed.strip_suffix('*').map_or(word == listed, |prefix| word.starts_with(prefix)))
    };
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(fits)
}

pub(crate) fn has_usual_name(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    USUAL_NAMES.contains(&file.trim_end_matches(".tex"))
}

/// The length of the prose, weighted by the signs that it is, or is not, the paper.
fn score(project: &Project, name: &str, outline: &Outline) -> u64 {
    let main = outline.body.iter().take_while(|block| **block != Block::Appendix);
    let paragraphs: Vec<_> =
        main.filter_map(|block| if let Block::Paragraph(text) = block { Some(text) } else { None }).collect();
    let prose: usize = paragraphs.iter().map(|text| text.len()).sum();
    let title = outline.title.to_lowercase();
    let bibliography = format!("{}.bbl", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let signs = [
        (OTHER_TITLES.iter().any(|part| title.contains(part)), 0.02),
        (is_named_like(name, OTHER_NAMES), 0.1),
        (is_named_like(name, KIT_NAMES), 0.6),
        // A kit's text is about LaTeX itself.
        (paragraphs.iter().filter(|text| text.contains("LaTeX")).count() >= 3, 0.1),
        (title.is_empty(), 0.3),
        (outline.abstract_paragraphs.is_empty(), 0.3),
        (outline.authors.is_empty(), 0.8),
        (name.contains('/'), 0.7),
        (has_usual_name(name), 1.5),
        (project.find(&bibliography).is_some(), 2.0),
    ];
    let weight: f64 = signs.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
    ((prose + 100) as f64 * weight * 100.0) as u64
}
