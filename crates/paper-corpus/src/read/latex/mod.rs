//! Reads LaTeX into an outline.
//!
//! The scanner works as TeX does, on a stack of open files and expansions, but on text instead of
//! tokens: arguments are slices of their source. What it knows of commands is in [`tables`].

mod authors;
mod bibliography;
mod bibtex;
mod commands;
mod conditionals;
mod definitions;
mod document;
mod environments;
mod expansion;
mod fielded;
mod front_matter;
mod includes;
mod inclusion;
mod input;
mod labels;
mod macros;
mod meaning;
mod root;
mod scanner;
mod syntax;
mod tables;
mod text;
mod title_block;

pub(crate) use self::root::{Choice, has_usual_name, is_of_another_class};
use crate::read::project::Project;
use crate::segment::outline::Outline;
use crate::{Limits, Result};

/// Reads the paper of a project.
pub(crate) fn outline(project: &Project, limits: &Limits) -> Result<Outline> {
    choose(project, limits, false).map(|choice| choice.with_doubts(project))
}

/// Finds the paper of a project and reads it. Its bibliography may be in large files of its own.
pub(crate) fn choose(project: &Project, limits: &Limits, with_bibliography: bool) -> Result<Choice> {
    root::best_outline(project, limits, |root| {
        let mut scanner = scanner::Scanner::new(project, root, limits);
        let mut outline = scanner.outline(root)?;
        if with_bibliography {
            scanner.read_bibliography(root, &mut outline);
        }
        Ok(outline)
    })
}

/// Gives a paper in another format the entries that it cites from these BibTeX files beside it.
pub(crate) fn add_bibliography(
    project: &Project,
    files: Vec<String>,
    limits: &Limits,
    outline: &mut Outline,
) {
    let root = project.root().unwrap_or_default();
    let mut scanner = scanner::Scanner::new(project, root, limits);
    scanner.bibliography_files = files;
    scanner.read_bibliography(root, outline);
}

/// Whether a line of `text` starts with a command that gives a LaTeX document its structure.
pub(crate) fn looks_like_latex(text: &str) -> bool {
    const STARTS: [&str; 11] = [
        "\\documentclass",
        "\\documentstyle",
        "\\begin{document}",
        "\\begin{abstract}",
        "\\usepackage",
        "\\title{",
        "\\section{",
        "\\section*{",
        "\\chapter{",
        "\\input{",
        "\\include{",
    ];
    // Markdown may quote LaTeX in a fenced block.
    let mut lines = text.lines().map(str::trim_start).take_while(|line| !line.starts_with("```"));
    lines.any(|line| line.starts_with('\\') && STARTS.iter().any(|start| line.starts_with(start)))
}

#[cfg(test)]
mod tests;
