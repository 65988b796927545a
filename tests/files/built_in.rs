//! The rater and the linker that version 0.1.0 had built in, on prose with capitals, accents and placeholders.
//!
//! The paper is saved as sentences, so that the readers stay free to improve.

use std::path::{Path, PathBuf};

use paper_corpus::scisumm::Sentence;
use paperlens::{Corpus, Facet, Linker, Paper, Rater, Reader, Reference, Section};

use crate::saved::{assert_as_when_saved, cpu, saved};

const CITANCES: [&str; 4] = [
    "Example et al. (2019) show that half the margin costs FOUR times the papers [3, 5].",
    "They give Wilson's 95% confidence-interval of an accuracy on a small test set <cite>.",
    "Naïve re-sampling (§2; Schütze, 1998) under-estimates the eﬀect of <math> seeds.",
    "Penguins huddle.",
];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn model_file(name: &str) -> PathBuf {
    saved(&format!("built-in-{name}-1.safetensors"), |path| {
        std::fs::copy(in_repository(&format!("crates/paperlens/models/{name}.safetensors")), path).unwrap();
    })
}

/// The sample paper, its abstract alone, and a paper of awkward spellings.
fn papers() -> Vec<Paper> {
    let file = saved("prose.jsonl", |path| {
        let mut whole = Reader::default().read_paper(in_repository("samples/paper.tex")).unwrap().paper;
        whole.id = "whole".into();
        let mut short = Paper::new("abstract");
        short.title = whole.title.clone();
        short.r#abstract = whole.r#abstract.clone();
        let mut awkward = Paper::new("awkward").with_text(Section::Title, "Eﬃcient Zero-Shot GANs: Why?");
        awkward.authors = vec!["Zoë A. Example-Sample".into()];
        awkward.r#abstract = CITANCES.map(String::from).into();
        awkward.methods = vec!["We Fine-Tune ResNet50 to 91.5% (Table <ref>; <url>), don't we?".into()];
        let lines = [whole, short, awkward].map(|paper| serde_json::to_string(&paper).unwrap() + "\n");
        std::fs::write(path, lines.concat()).unwrap();
    });
    Corpus::read(file).unwrap().into_papers()
}

#[test]
fn the_first_built_in_rater_gives_the_ratings_and_reasons_that_it_gave() {
    let rater = Rater::load(model_file("rater"), &cpu()).unwrap();
    let mut answers = Vec::new();
    for paper in papers() {
        let rating = rater.rate(&paper).unwrap();
        answers.push(rating.probability);
        let shares = rating.explanation.sections;
        answers.extend(Section::ALL.map(|section| shares.get(&section).map_or(0.0, |share| share.log_odds)));
    }
    assert_as_when_saved(&model_file("rater"), &answers, 1e-5);
}

#[test]
fn the_first_built_in_linker_gives_the_scores_links_and_facets_that_it_gave() {
    let linker = Linker::load(model_file("linker"), &cpu()).unwrap();
    let paper = &papers()[0];
    let placed = Section::BODY
        .iter()
        .flat_map(|&section| paper.section(section).iter().map(move |text| (section, text)));
    let sentences = (1..).zip(placed).map(|(sid, (section, text))| Sentence::new(sid, text, section));
    let reference = Reference::new(&paper.id, sentences);

    let mut answers = linker.rank(&reference, &CITANCES).unwrap().concat();
    for link in linker.link(&reference, &CITANCES).unwrap() {
        answers.extend(link.sentences.iter().map(|sentence| f64::from(sentence.sid)));
        answers.extend(Facet::ALL.iter().map(|facet| f64::from(link.facets.contains(facet))));
    }
    assert_as_when_saved(&model_file("linker"), &answers, 1e-5);
}

#[test]
fn the_first_built_in_linker_passes_over_appendices_as_it_did_and_today_s_searches_them() {
    let body = "# Tides\n\n## Introduction\n\nThe sea rises daily. We predict tides with sine waves. Gulls were counted.";
    let whole = format!("{body}\n\n## Appendix\n\nThe brass gauge was calibrated against a barometer.");
    let [body, whole] =
        [body, &whole].map(|text| Reference::read_bytes("p.md", text.as_bytes()).unwrap().value);
    let citance = ["They calibrate a brass gauge with a barometer."];

    let first = Linker::load(model_file("linker"), &cpu()).unwrap();
    assert_eq!(first.link(&whole, &citance).unwrap(), first.link(&body, &citance).unwrap());
    assert_eq!(first.rank(&whole, &citance).unwrap()[0][4..], [0.0]);
    let link = Linker::built_in(&cpu()).unwrap().link(&whole, &citance).unwrap().remove(0);
    assert_eq!((link.sentences[0].sid, link.warnings.len()), (4, 0));
}

/// Version 0.1.0 took these names for maths, and later releases keep them as words.
#[test]
fn the_first_built_in_linker_puts_in_the_placeholders_that_it_did() {
    let sentences = ["It binds protein G in v3.", "It binds protein H in x3.", "Gulls nest."];
    let reference = Reference::new(
        "p",
        (1..).zip(sentences).map(|(sid, text)| Sentence::new(sid, text, Section::Methods)),
    );
    let ranks = |linker: Linker| {
        ["The protein G binds v3.", "The protein <math> binds <math>."]
            .map(|citance| linker.rank(&reference, &[citance]).unwrap())
    };
    let [named, hidden] = ranks(Linker::load(model_file("linker"), &cpu()).unwrap());
    assert_eq!(named, hidden);
    let [named, hidden] = ranks(Linker::built_in(&cpu()).unwrap());
    assert!(named[0][0] > hidden[0][0]);
}
