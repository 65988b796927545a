//! What the body makes of things that are set in a certain way.

use super::writer::{HEIGHT, Pdf, text, width};
use super::{entries, full_text, lines, opening, pages};
use crate::paper;

/// The sentences that `content` adds to the introduction.
fn added(content: &str) -> Vec<String> {
    paper("paper.pdf", pages(&[&(opening() + content)])).introduction.split_off(1)
}

/// One line of runs, each after the last. The font `^` is small and raised.
fn runs(y: f32, runs: &[(&str, &str)]) -> String {
    let mut x = 72.0;
    let drawn = runs.iter().map(|&(font, words)| {
        let size = if font == "^" { 7.0 } else { 10.0 };
        let run =
            if font == "^" { text("R", size, x, y - 4.0, words) } else { text(font, size, x, y, words) };
        x += width(words, size);
        run
    });
    drawn.collect()
}

#[test]
fn broken_words_are_mended_and_real_hyphens_stay() {
    let content = [
        "It is well known that the rod is one of the old instru-",
        "ments, and that the height of the water is also a well-",
        "known thing, as the tables at https://example.org/tide-",
        "tables show.",
    ];
    let sentence = "It is well known that the rod is one of the old instruments, and that the height of the water \
        is also a well-known thing, as the tables at <url> show.";
    assert_eq!(added(&lines(300.0, &content)), [sentence]);
}

#[test]
fn an_accent_goes_on_the_letter_that_it_is_drawn_over() {
    let before =
        text("R", 10.0, 72.0, 300.0, "We met in the caf´") + &text("R", 10.0, 157.0, 300.0, "e by the sea.");
    assert_eq!(added(&before), ["We met in the café by the sea."]);
    let after = [(72.0, "We saw the fac"), (137.0, "¸"), (142.0, "ade of the inn.")];
    assert_eq!(
        added(&after.map(|(x, part)| text("R", 10.0, x, 300.0, part)).concat()),
        ["We saw the façade of the inn."]
    );
}

#[test]
fn unnamed_ligatures_are_spelled_out() {
    let content = lines(300.0, &["The \u{2}rst rod is e\u{4}cient in a \u{3}ood of the bay."]);
    assert_eq!(added(&content), ["The first rod is efficient in a flood of the bay."]);
}

#[test]
fn a_type_3_font_is_measured_by_its_matrix() {
    // As dvips sets a bitmap font: at size 1, with glyphs that are 50 units of 0.1 point wide.
    let mut pdf = Pdf::new();
    let widths = "50 ".repeat(128);
    pdf.font("P", &format!("/Subtype /Type3 /FontMatrix [0.1 0 0 0.1 0 0] /FirstChar 0 /Widths [{widths}]"));
    let parts = [(72.0, "The"), (92.0, "w"), (97.0, "ater"), (122.0, "is"), (137.0, "deep.")];
    pdf.page(&(opening() + &parts.map(|(x, part)| text("P", 1.0, x, 300.0, part)).concat()));
    assert_eq!(paper("bitmap.pdf", pdf.bytes()).introduction[1], "The water is deep.");
}

#[test]
fn formulas_are_placeholders_and_displayed_ones_are_left_out() {
    let inline =
        runs(300.0, &[("R", "The height "), ("M", "hw"), ("^", "max"), ("R", " of the water is given by")]);
    let display = text("M", 10.0, 150.0, 324.0, "h = a + b") + &text("R", 10.0, 322.0, 324.0, "(1)");
    let content = inline + &display + &lines(348.0, &["where the sea is calm."]);
    assert_eq!(added(&content), ["The height <math> of the water is given by where the sea is calm."]);
}

#[test]
fn raised_numbers_are_citations_unless_they_are_footnote_marks_or_powers() {
    let cited = |y, mark| runs(y, &[("R", "The moon moves all of the water."), ("^", mark)]);
    let note =
        text("R", 5.0, 72.0, 697.0, "1") + &text("R", 8.0, 75.0, 700.0, "A note on the rods that we used.");
    let noted =
        runs(300.0, &[("R", "We read the rod"), ("^", "1"), ("R", " on 10"), ("^", "2"), ("R", " days.")]);
    assert_eq!(added(&(noted.clone() + &note)), ["We read the rod on <math> days."]);

    let first = opening()
        + &[(300.0, "1"), (320.0, "2,3"), (340.0, "4-6"), (360.0, "7")]
            .map(|(y, mark)| cited(y, mark))
            .concat();
    let full = full_text(&pages(&[&first, &(noted + &note)]));
    let citations: Vec<_> = full.sentences.iter().flat_map(|sentence| &sentence.citations).collect();
    assert_eq!(
        citations.iter().map(|citation| &citation.printed).collect::<Vec<_>>(),
        ["[1]", "[2,3]", "[4-6]", "[7]"]
    );
    assert_eq!(full.sentences[1].text, "The moon moves all of the water <cite>.");
    assert_eq!(full.sentences[5].text, "We read the rod on <math> days.");
}

#[test]
fn ruled_tables_and_algorithms_are_left_out_and_a_sentence_about_a_figure_is_not() {
    let rules = |ys: [f32; 3]| ys.map(|y| format!("72 {0} m 340 {0} l S\n", HEIGHT - y)).concat();
    let table = rules([290.0, 305.0, 335.0])
        + &lines(300.0, &["The name of the bay"])
        + &text("R", 10.0, 260.0, 300.0, "Its depth")
        + &lines(316.0, &["the one that is in the north,"])
        + &text("R", 10.0, 260.0, 316.0, "12");
    let algorithm = rules([360.0, 375.0, 410.0])
        + &runs(370.0, &[("B", "Algorithm 1"), ("R", " Reading a rod")])
        + &lines(388.0, &["Walk to the end of the pier and wait for the tide."]);
    let prose = lines(
        440.0,
        &["The height of the water on each of the days is in our", "Figure 2. It is low in the morning."],
    );
    let kept =
        ["The height of the water on each of the days is in our Figure <ref>.", "It is low in the morning."];
    assert_eq!(added(&(table + &algorithm + &prose)), kept);
}

#[test]
fn a_heading_that_runs_in_has_room_after_it_and_bold_words_do_not() {
    let heading =
        text("B", 10.0, 72.0, 300.0, "Rods.") + &text("R", 10.0, 107.0, 300.0, "They are made of oak.");
    let bold = runs(330.0, &[("B", "Piers."), ("R", " They are made of stone.")]);
    assert_eq!(added(&(heading + &bold)), ["They are made of oak.", "Piers.", "They are made of stone."]);
}

#[test]
fn a_sentence_goes_on_over_the_page_and_keeps_the_page_that_it_starts_on() {
    let first = opening() + &lines(700.0, &["We read the rod at each of the hours of the day with"]);
    let full =
        full_text(&pages(&[&first, &lines(100.0, &["Ada and the keeper of the light. It was cold."])]));
    let found: Vec<_> =
        full.sentences[1..].iter().map(|sentence| (sentence.text.as_str(), sentence.page)).collect();
    let long = "We read the rod at each of the hours of the day with Ada and the keeper of the light.";
    assert_eq!(found, [(long, Some(1)), ("It was cold.", Some(2))]);
}

#[test]
fn columns_that_are_drawn_row_by_row_are_read_one_by_one() {
    let sentence = |side: &str, row: u8| format!("We read the {side} rod on day {row} of it.");
    let row = |row: u8| {
        let y = 300.0 + 12.0 * f32::from(row);
        text("R", 10.0, 72.0, y, &sentence("left", row)) + &text("R", 10.0, 350.0, y, &sentence("right", row))
    };
    let expected: Vec<_> =
        ["left", "right"].iter().flat_map(|side| (1..9).map(|row| sentence(side, row))).collect();
    assert_eq!(added(&(1..9).map(row).collect::<String>()), expected);
}

#[test]
fn pages_that_are_wrapped_in_drawings_or_turned_are_read() {
    let plain = paper("paper.pdf", pages(&[&opening()]));
    let mut wrapped = Pdf::new();
    let page = wrapped.drawing(&opening());
    wrapped.page(&page);
    assert_eq!(paper("paper.pdf", wrapped.bytes()), plain);

    let mut turned = Pdf::new();
    let contents = turned.add(super::writer::stream("", &format!("0 1 -1 0 792 0 cm {}", opening())));
    turned.page_with(&format!("/Rotate 90 /MediaBox [0 0 792 612] /Contents {contents} 0 R"));
    assert_eq!(paper("paper.pdf", turned.bytes()), plain);
    assert_eq!(plain.introduction.len(), 1);
}

#[test]
fn a_numbered_bibliography_needs_no_heading_and_a_volume_starts_no_entry() {
    let list = [
        "1. A. Example, Fixture Letters",
        "12 (2019).",
        "2. B. Sample, Shells (2020).",
        "3. C. Placeholder (2021).",
    ];
    let small =
        list.iter().zip(0_u8..).map(|(line, row)| text("R", 8.0, 72.0, 400.0 + 10.0 * f32::from(row), line));
    let pdf = pages(&[&(opening() + &small.collect::<String>())]);
    assert_eq!(
        entries(&pdf),
        ["A. Example, Fixture Letters 12 (2019).", "B. Sample, Shells (2020).", "C. Placeholder (2021)."]
    );
}

#[test]
fn spaces_that_are_only_room_after_a_letter_are_found() {
    let letters = "(W)400(er)400(e)400(a)400(dar)400(o)400(d)400(.)";
    let content = format!("BT /R 10 Tf 4 Tc 72 {} Td [{letters}] TJ ET", HEIGHT - 300.0);
    assert_eq!(added(&content), ["We read a rod."]);
}

#[test]
fn a_dropped_capital_starts_its_word() {
    let content =
        text("R", 30.0, 72.0, 312.0, "W") + &text("R", 10.0, 87.0, 300.0, "ater is the whole of our study.");
    assert_eq!(added(&content), ["Water is the whole of our study."]);
}
