//! Real papers against what their LaTeX says.

use std::collections::HashMap;
use std::{env, fs};

use paper_corpus::citing::{CitingPaper, Work};
use paper_corpus::{Reader, Section, fold_to_ascii, tokens};
use serde_json::Value;

type Bag = HashMap<Vec<String>, usize>;

fn words(text: &str) -> Vec<String> {
    let folded = fold_to_ascii(text);
    tokens(&folded)
        .filter(|token| !token.text.starts_with('<'))
        .map(|token| token.text.into_owned())
        .collect()
}

fn bag(items: impl Iterator<Item = Vec<String>>) -> Bag {
    let mut bag = Bag::new();
    items.for_each(|item| *bag.entry(item).or_default() += 1);
    bag
}

/// Each three neighbouring words of letters, with their section.
fn trigrams(sections: impl Fn(Section) -> Vec<String>) -> Bag {
    bag(Section::BODY.into_iter().flat_map(|section| {
        let mut words = words(&sections(section).join(" "));
        words.retain(|word| word.chars().all(char::is_alphabetic));
        words.windows(3).map(|three| [&[section.to_string()], three].concat()).collect::<Vec<_>>()
    }))
}

fn f1(wanted: &Bag, found: &Bag) -> f64 {
    let size: usize = wanted.values().chain(found.values()).sum();
    let shared: usize = wanted.iter().map(|(item, &count)| count.min(*found.get(item).unwrap_or(&0))).sum();
    if size == 0 { 1.0 } else { 2.0 * shared as f64 / size as f64 }
}

#[test]
#[ignore = "needs PAPERLENS_PDF"]
fn real_pdfs_agree_with_their_latex() {
    let folder = env::var("PAPERLENS_PDF").expect("PAPERLENS_PDF names a folder of papers");
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let folder = entry.unwrap().path();
        let expected: Value =
            serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let wanted = |section: Section| -> Vec<String> {
            serde_json::from_value(expected[section.name()].clone()).unwrap_or_default()
        };
        let read = Reader::default().with_full_text().read_paper(folder.join("paper.pdf")).unwrap();
        assert!(
            read.full_text.unwrap().sentences.iter().all(|sentence| sentence.page.is_some()),
            "{folder:?}"
        );
        let paper = read.paper;
        let found = |section| paper.section(section).to_vec();
        let names = |names: Vec<String>| bag(names.iter().map(|name| words(name)));
        rows.push([
            f64::from(words(expected["title"].as_str().unwrap()) == words(&paper.title)),
            f1(&names(wanted(Section::Authors)), &names(found(Section::Authors))),
            f1(&trigrams(wanted), &trigrams(found)),
        ]);
    }
    let [title, authors, text] =
        [0, 1, 2].map(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64);
    let scores = format!("{} papers: title {title:.3}, authors {authors:.3}, text {text:.3}", rows.len());
    println!("{scores}");
    assert!(title >= 0.93 && authors >= 0.9 && text >= 0.96, "{scores}");
}

#[test]
#[ignore = "needs PAPERLENS_PDF"]
fn real_citations_are_found() {
    let folder = env::var("PAPERLENS_PDF").expect("PAPERLENS_PDF names a folder of papers");
    let letters = |text: &str| fold_to_ascii(text).to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    for (source, least) in [("paper.pdf", [0.97, 0.92]), ("source", [0.99, 0.97])] {
        let mut references = Vec::new();
        let mut citances = Vec::new();
        for folder in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            let expected: Value =
                serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
            let works = CitingPaper::read(folder.join(source)).map(|paper| paper.works).unwrap_or_default();
            for wanted in expected["references"].as_array().into_iter().flatten() {
                let title = letters(wanted["title"].as_str().unwrap());
                let has_title = |work: &&Work| {
                    work.entry
                        .title
                        .iter()
                        .chain([&work.entry.text])
                        .any(|text| letters(text).contains(&title))
                };
                let same = Vec::from_iter(works.iter().filter(has_title).take(2));
                references.push(!same.is_empty());
                for words in wanted["after"].as_array().unwrap() {
                    let words = letters(words.as_str().unwrap());
                    let mut found = same.iter().flat_map(|work| &work.citances);
                    citances.push(found.any(|citance| letters(&citance.printed).contains(&words)));
                }
            }
        }
        for ((name, found), least) in
            [("references", references), ("citances", citances)].into_iter().zip(least)
        {
            let count = found.iter().filter(|&&is_found| is_found).count();
            println!("{source}: {count} of {} {name}", found.len());
            assert!(count as f64 >= least * found.len() as f64, "{source}: {count} {name}");
        }
    }
}
