//! Expected values are what LaTeX typesets, worked out by hand.

mod authors;
mod files;
mod prose;
mod robustness;
mod structure;

use std::fs;
use std::path::Path;

use crate::read::project::Project;
use crate::segment::outline::{Block, Outline};
use crate::segment::{marks, run_in};
use crate::{HeadingRules, Limits, Result};

fn read_with(source: &str, limits: &Limits) -> Result<Outline> {
    super::outline(&Project::from_bytes("main.tex", source.as_bytes(), limits)?, limits)
}

fn read(source: &str) -> Outline {
    read_with(source, &Limits::default()).unwrap()
}

fn document(body: &str) -> String {
    format!("\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
}

/// The body on one line: `|` between blocks, `#` for each level of a heading.
fn flat(outline: &Outline) -> String {
    let body = run_in::promote(outline.body.clone(), &HeadingRules::default());
    let blocks = body.iter().map(|block| match block {
        Block::Heading { level, text } => format!("{} {text}", "#".repeat(usize::from(*level))),
        Block::Paragraph(text) => marks::remove(text).text.into_owned(),
        Block::Appendix => "APPENDIX".to_owned(),
    });
    blocks.collect::<Vec<_>>().join(" | ")
}

/// Checks pairs of a document's content and its body, none of which earns a warning.
fn assert_bodies(cases: &[(&str, &str)]) {
    let misses: Vec<_> = cases
        .iter()
        .map(|&(source, expected)| (source, expected, read(&document(source))))
        .filter(|(_, expected, outline)| flat(outline) != *expected || !outline.warnings.is_empty())
        .map(|(source, expected, got)| {
            format!("{source}\n want {expected}\n got  {} {:?}", flat(&got), got.warnings)
        })
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

fn write_files(folder: &Path, files: &[(&str, &str)]) {
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn read_folder(files: &[(&str, &str)], limits: &Limits) -> Result<Outline> {
    let folder = tempfile::tempdir().unwrap();
    write_files(folder.path(), files);
    super::outline(&Project::open(folder.path(), limits)?, limits)
}
