//! Real papers against what their LaTeX says.

use std::collections::HashMap;
use std::{env, fs};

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
        let paper = Reader::default().read_paper(folder.join("paper.pdf")).unwrap().paper;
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
