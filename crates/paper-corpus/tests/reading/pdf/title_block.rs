//! Titles, authors and abstracts, as classes and journals set them.

use paper_corpus::{Paper, Section};

use super::writer::{text, width};
use super::{lines, opening, pages};
use crate::paper;

fn with(content: &[String]) -> Paper {
    paper("paper.pdf", pages(&[&(opening() + &content.concat())]))
}

fn authors(content: &[String]) -> Vec<String> {
    with(content).section(Section::Authors).to_vec()
}

#[test]
fn a_larger_masthead_is_no_title() {
    let paper = with(&[
        text("B", 22.0, 72.0, 50.0, "Journal of Fixture Studies"),
        text("B", 20.0, 400.0, 72.0, "OPEN"),
    ]);
    assert_eq!(paper.title, "Tide Tables for Small Harbours");
}

#[test]
fn names_over_addresses_in_the_same_type_are_told_from_them() {
    let block = |x, rows: [&str; 3]| {
        let rows = rows.iter().zip([130.0, 143.0, 156.0]);
        rows.map(|(row, y)| text("R", 11.0, x, y, row)).collect::<String>()
    };
    let blocks = [
        block(72.0, ["Ada Maria Example Fixture", "Example University", "Little Haven"]),
        block(300.0, ["Bo Sample", "Sample Institute", "Great Haven"]),
    ];
    assert_eq!(authors(&blocks), ["Ada Maria Example Fixture", "Bo Sample"]);
}

#[test]
fn a_list_loses_its_marks_and_honours_and_may_wrap_inside_a_name() {
    let rest = 72.0 + width("Ada Example", 11.0);
    let list = [
        text("R", 11.0, 72.0, 130.0, "Ada Example"),
        text("R", 7.0, rest, 126.0, "a,b"),
        text("R", 11.0, rest + 10.5, 130.0, ", Bo Sample, Jr., Member, IEEE, and Cy D."),
        text("R", 11.0, 72.0, 143.0, "Placeholder"),
        text("I", 9.0, 72.0, 160.0, "Little Haven"),
    ];
    assert_eq!(authors(&list), ["Ada Example", "Bo Sample Jr.", "Cy D. Placeholder"]);
}

#[test]
fn an_address_in_smaller_type_may_follow_each_name() {
    let row = |y, name: &str| {
        text("R", 11.0, 72.0, y, name)
            + &text("R", 9.0, 72.0 + width(name, 11.0), y, ", Little Haven, Example Land")
    };
    assert_eq!(authors(&[row(130.0, "ADA EXAMPLE"), row(144.0, "BO SAMPLE")]), ["ADA EXAMPLE", "BO SAMPLE"]);
}

#[test]
fn an_anonymous_paper_has_no_authors() {
    let block =
        [text("B", 11.0, 72.0, 130.0, "Anonymous Authors"), text("B", 11.0, 72.0, 143.0, "Little Haven")];
    assert_eq!(authors(&block), [""; 0]);
}

#[test]
fn an_abstract_may_have_its_label_in_any_form_or_none() {
    let rest = "that a month of readings is enough for a table.";
    let abstract_of = |first: &str| {
        let head = text("B", 17.0, 72.0, 100.0, "Tide Tables for Small Harbours");
        let content = opening()
            .replace(&head, &(head.clone() + &lines(160.0, &[first, rest, "Keywords: tides, rods"])));
        paper("paper.pdf", pages(&[&content])).section(Section::Abstract).to_vec()
    };
    for label in ["", "Abstract. ", "ABSTRACT: ", "A B S T R A C T - ", "Summary: "] {
        let sentence = format!("We read the tides of a bay for a year and we find {rest}");
        assert_eq!(
            abstract_of(&format!("{label}We read the tides of a bay for a year and we find")),
            [sentence]
        );
    }
}

#[test]
fn a_title_loses_its_mark_and_the_hyphen_of_a_broken_word() {
    let head = text("B", 17.0, 72.0, 100.0, "Tide Tables for Small Harbours");
    let title = text("B", 17.0, 72.0, 100.0, "Well-Kept Tables for a Small Har-")
        + &text("B", 17.0, 72.0, 120.0, "bour")
        + &text("R", 11.0, 106.0, 114.0, "*");
    let paper = paper("paper.pdf", pages(&[&opening().replace(&head, &title)]));
    assert_eq!(paper.title, "Well-Kept Tables for a Small Harbour");
}
