//! Reading papers through the public interface, one module a subject.

mod accounting;
mod check;
mod citations;
mod citing;
mod convert;
mod corpus;
mod detection;
mod documents;
mod expectations;
mod exports;
mod faults;
mod full_text;
mod jats;
mod mutation;
mod pdf;
mod records;
mod saved_files;
mod scoring;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use paper_corpus::{Paper, Reader, Segmented};

const SAMPLES: [&str; 4] = ["paper.tex", "paper.md", "paper.txt", "paper.tei.xml"];

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples").join(name)).unwrap()
}

fn segmented(name: &str, content: impl AsRef<[u8]>) -> Segmented {
    Reader::default().read_bytes(name, content.as_ref()).unwrap()
}

fn paper(name: &str, content: impl AsRef<[u8]>) -> Paper {
    segmented(name, content).paper
}

fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    Reader::default().read_bytes(name, content.as_ref()).unwrap_err().to_string()
}

/// A folder that is removed when it is dropped.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A message without this folder's path.
    fn short(&self, message: impl ToString) -> String {
        message.to_string().replace(self.path("").to_str().unwrap(), "")
    }

    /// Each paper's id, or its error.
    fn outcomes(&self, reader: &Reader, name: &str) -> Vec<String> {
        let found = reader.read(self.path(name));
        found.map(|found| found.map_or_else(|error| self.short(error), |read| read.paper.id)).collect()
    }
}

/// Every paper of a file with this content, all of which must be readable.
fn papers(name: &str, content: impl AsRef<[u8]>) -> Vec<Paper> {
    let scratch = Scratch::new();
    Reader::default().read(scratch.write(name, content)).map(|found| found.unwrap().paper).collect()
}

fn outcomes(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write(name, content);
    scratch.outcomes(&Reader::default(), name)
}

/// Papers `p0`, `p1`, … of which the even ones are accepted.
fn labelled(count: usize) -> Vec<Paper> {
    let make = |index: usize| {
        let mut paper = Paper::new(format!("p{index}"));
        paper.accepted = Some(index.is_multiple_of(2));
        paper
    };
    (0..count).map(make).collect()
}

fn latex(title: &str) -> String {
    format!(
        "\\documentclass{{article}}\n\\title{{{title}}}\n\\begin{{document}}\n\\section{{Introduction}}\nTides repeat.\n\\end{{document}}\n"
    )
}
