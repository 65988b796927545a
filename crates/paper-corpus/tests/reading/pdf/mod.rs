//! PDF: the sample, made-up pages, and real papers.

mod faults;
mod layout;
mod properties;
mod real;
mod title_block;
mod typesetter;
mod writer;

use std::path::Path;

use paper_corpus::{FullText, Reader, Section, tokens};

use crate::{paper, sample, segmented};
use writer::{Pdf, text};

fn sample_pdf() -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/paper.pdf")).unwrap()
}

fn full_text(pdf: &[u8]) -> FullText {
    Reader::default().with_full_text().read_bytes("paper.pdf", pdf).unwrap().full_text.unwrap()
}

fn entries(pdf: &[u8]) -> Vec<String> {
    full_text(pdf).bibliography.into_iter().map(|entry| entry.text).collect()
}

fn pages(contents: &[&str]) -> Vec<u8> {
    let mut pdf = Pdf::new();
    contents.iter().for_each(|content| pdf.page(content));
    pdf.bytes()
}

/// Lines of the body's type, of which the first is `y` points down the page.
fn lines(y: f32, lines: &[&str]) -> String {
    lines
        .iter()
        .zip(0_u8..)
        .map(|(line, row)| text("R", 10.0, 72.0, y + 12.0 * f32::from(row), line))
        .collect()
}

/// A title, and an introduction of one sentence that ends 274 points down the page.
fn opening() -> String {
    let sentence = [
        "The tides of a small harbour can be told from a short",
        "record of the height of the water, if it is taken for",
        "a month at the same place and with the same rod.",
    ];
    text("B", 17.0, 72.0, 100.0, "Tide Tables for Small Harbours")
        + &text("B", 12.0, 72.0, 230.0, "1 Introduction")
        + &lines(250.0, &sentence)
}

#[test]
fn the_sample_gives_the_tokens_of_its_latex() {
    let from_pdf = segmented("paper.pdf", sample_pdf());
    let from_latex = paper("paper.tex", sample("paper.tex"));
    let words = |items: &[String]| -> Vec<Vec<String>> {
        items.iter().map(|item| tokens(item).map(|token| token.text.into_owned()).collect()).collect()
    };
    for section in Section::ALL {
        assert_eq!(words(from_pdf.paper.section(section)), words(from_latex.section(section)), "{section}");
    }
    assert_eq!(from_pdf.warnings, [""; 0]);
}

#[test]
fn a_stamp_in_the_margin_and_a_footer_give_the_papers_own_ids() {
    let stamp = "BT /R 20 Tf 0 1 -1 0 35 250 Tm (arXiv:2002.01234v2 [cs.CL] 3 Feb 2020) Tj ET\n";
    let footer = text("R", 8.0, 72.0, 760.0, "https://doi.org/10.1000/tides");
    let full = full_text(&pages(&[&(opening() + stamp + &footer)]));
    assert_eq!((full.arxiv.as_deref(), full.doi.as_deref()), (Some("2002.01234"), Some("10.1000/tides")));
}

#[test]
fn the_sample_keeps_its_pages_and_its_bibliography() {
    let full = full_text(&sample_pdf());
    let page = |start| full.sentences.iter().find(|sentence| sentence.text.starts_with(start)).unwrap().page;
    assert_eq!([page("This is a sample"), page("These figures are optimistic")], [Some(1), Some(2)]);
    let keys: Vec<_> = full.bibliography.iter().map(|entry| entry.key.as_str()).collect();
    assert_eq!(keys, ["1", "2", "3", "4"]);
    let second = "E. B. Wilson. Probable inference, the law of succession, and statistical inference. \
        Journal of the American Statistical Association, 1927.";
    assert_eq!(full.bibliography[1].text, second);
}
