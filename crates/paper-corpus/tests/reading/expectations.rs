//! Whole papers against the `expected.json` in their folders, compared word by word.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use paper_corpus::{Reader, Section};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

#[derive(Deserialize)]
struct Expected {
    title: String,
    authors: Option<Vec<String>>,
    contains: BTreeMap<Section, Vec<String>>,
    empty: Vec<Section>,
    absent: Vec<String>,
    /// Each must come out as exactly one sentence.
    #[serde(default)]
    sentences: Vec<String>,
}

/// The words in lower case, each between spaces.
fn words(text: &str) -> String {
    let text = text.nfkc().collect::<String>().to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + word + " ")
}

/// Each check of the paper in `folder`, and whether it holds.
fn checks(folder: &Path) -> Vec<(String, bool)> {
    let expected: Expected =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    // A paper that is no LaTeX project is one file.
    let file = ["paper.md", "paper.txt", "paper.xml"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.exists());
    let paper = Reader::default().read_paper(file.as_deref().unwrap_or(folder)).unwrap().paper;
    let texts: BTreeMap<_, _> =
        Section::BODY.map(|section| (section, words(&paper.section(section).join(" ")))).into();
    let mut checks =
        vec![(format!("title {:?}", paper.title), words(&paper.title) == words(&expected.title))];
    checks.extend(expected.authors.map(|authors| {
        let holds = authors.iter().map(|name| words(name)).eq(paper.authors.iter().map(|name| words(name)));
        (format!("authors {:?}", paper.authors), holds)
    }));
    for (section, phrases) in &expected.contains {
        checks.extend(
            phrases
                .iter()
                .map(|phrase| (format!("{section} has {phrase:?}"), texts[section].contains(&words(phrase)))),
        );
    }
    checks
        .extend(expected.empty.iter().map(|section| (format!("{section} is empty"), texts[section] == " ")));
    for wanted in &expected.sentences {
        let mut sentences = Section::BODY.iter().flat_map(|&section| paper.section(section));
        checks.push((
            format!("{wanted:?} is one sentence"),
            sentences.any(|text| words(text) == words(wanted)),
        ));
    }
    for phrase in &expected.absent {
        checks.push((
            format!("{phrase:?} is absent"),
            texts.values().all(|text| !text.contains(&words(phrase))),
        ));
    }
    checks.into_iter().map(|(check, holds)| (format!("{}: {check}", folder.display()), holds)).collect()
}

fn assert_share(papers: &Path, at_least: f64) {
    let folders =
        fs::read_dir(papers).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let all: Vec<_> = folders.flat_map(|folder| checks(&folder)).collect();
    let misses: Vec<_> = all.iter().filter(|(_, holds)| !holds).map(|(check, _)| check).collect();
    assert!(
        1.0 - misses.len() as f64 / all.len() as f64 >= at_least,
        "of {} checks, these fail: {misses:#?}",
        all.len()
    );
}

#[test]
fn the_small_latex_projects_hold() {
    assert_share(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/latex"), 1.0);
}

#[test]
fn the_cases_of_journals_and_converters_hold() {
    assert_share(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/reading"), 1.0);
}

#[test]
#[ignore = "needs PAPERLENS_LATEX"]
fn real_latex_papers_hold() {
    let projects = PathBuf::from(std::env::var_os("PAPERLENS_LATEX").expect("PAPERLENS_LATEX is not set"));
    assert_share(&projects, 0.97);
}
