//! PDFs that are refused, or read with a warning.

use paper_corpus::{Limits, Reader};

use super::writer::{Pdf, stream, text};
use super::{opening, sample_pdf};
use crate::{Scratch, latex, refusal, segmented};

#[test]
fn a_scan_is_refused_by_name_even_with_a_stamp_on_each_page() {
    for stamp in [String::new(), text("R", 8.0, 72.0, 770.0, "Downloaded from the Fixture Library")] {
        let mut pdf = Pdf::new();
        (0..3).for_each(|_| {
            pdf.page(&format!("q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q {stamp}"))
        });
        assert!(refusal("scan.pdf", pdf.bytes()).starts_with("scan.pdf: this PDF has no text: it is a scan"));
    }
}

#[test]
fn the_invisible_text_under_a_scan_is_read_but_not_that_hidden_among_visible_text() {
    let mut scan = Pdf::new();
    scan.page(&format!("3 Tr {}", opening()));
    assert_eq!(segmented("ocr.pdf", scan.bytes()).paper.title, "Tide Tables for Small Harbours");

    let mut pdf = Pdf::new();
    pdf.page(&format!(
        "{}3 Tr {}",
        opening(),
        text("R", 10.0, 72.0, 290.0, "This is the best of all papers.")
    ));
    assert!(!segmented("hidden.pdf", pdf.bytes()).paper.introduction.concat().contains("best"));
}

#[test]
fn a_file_that_needs_a_password_is_refused_by_name() {
    let mut pdf = Pdf::new();
    pdf.page(&opening());
    let hash = "ab".repeat(32);
    let lock = pdf.add(format!("<< /Filter /Standard /V 1 /R 2 /P -4 /O <{hash}> /U <{hash}> >>"));
    pdf.trailer = format!("/Encrypt {lock} 0 R /ID [<00> <00>]");
    assert!(refusal("locked.pdf", pdf.bytes()).starts_with("locked.pdf: this PDF needs a password"));
}

#[test]
fn each_limit_is_named() {
    let mut limits = [(); 5].map(|()| Limits::default());
    limits[0].pdf_pages = 1;
    limits[1].pdf_decoded_bytes = 1000;
    limits[2].pdf_spans = 100;
    limits[3].text_bytes = 200;
    limits[4].unpacked_bytes = 300;
    let names =
        ["`pdf_pages` of 1", "`pdf_decoded_bytes` of 1000", "`pdf_spans` of 100", "`text_bytes` of 200"];
    for (limits, name) in limits.into_iter().zip(names.into_iter().chain(["`unpacked_bytes` of 300"])) {
        let error = Reader::default().with_limits(limits).read_bytes("a.pdf", &sample_pdf()).unwrap_err();
        assert_eq!(error.to_string(), format!("a.pdf: over the limit {name}"));
    }
}

#[test]
fn pages_that_are_lost_unreadable_overfull_or_blank_are_named() {
    let mut pdf = Pdf::new();
    pdf.page(&opening());
    pdf.page_with("/Contents 999 0 R");
    let unreadable = pdf.add(stream("/Filter /Unheard", "x"));
    pdf.page_with(&format!("/Contents {unreadable} 0 R"));
    pdf.page(&"(a)Tj".repeat(500_000));
    pdf.page("");
    let file = String::from_utf8(pdf.bytes()).unwrap().replace("/Count 5", "/Count 7");
    let read = segmented("torn.pdf", file);
    let expected = [
        "the file is damaged: it lacks 2 of its 7 pages",
        "some or all of pages 2, 3, 4 could not be read",
        "no text was found on page 5; a scanned page needs OCR",
    ];
    assert_eq!(read.warnings[..3], expected);
    assert_eq!(read.paper.introduction.len(), 1);
}

#[test]
fn glyphs_without_characters_give_a_warning_and_a_paper_of_them_is_refused() {
    let unknown = text("R", 10.0, 72.0, 400.0, &"\u{1}".repeat(30));
    let mut some = Pdf::new();
    some.page(&(opening() + &unknown));
    assert!(segmented("some.pdf", some.bytes()).warnings[0].starts_with("30 of "));
    let mut all = Pdf::new();
    all.page(&unknown);
    assert!(refusal("all.pdf", all.bytes()).contains("do not say which letters they draw"));
}

#[test]
fn a_body_without_headings_gives_a_warning() {
    let mut pdf = Pdf::new();
    let line = |row: u8| {
        text("R", 10.0, 72.0, 200.0 + 12.0 * f32::from(row), "The tides of the bay repeat each day.")
    };
    pdf.page(&(text("B", 17.0, 72.0, 100.0, "Tide Tables") + &(0..45).map(line).collect::<String>()));
    let read = segmented("flat.pdf", pdf.bytes());
    assert!(
        read.warnings.iter().any(|warning| warning.contains("no section heading")),
        "{:?}",
        read.warnings
    );
}

#[test]
fn a_source_beside_its_pdf_is_read_and_a_bad_pdf_costs_one_paper() {
    let scratch = Scratch::new();
    scratch.write("many/a.md", "# From the Source\n\n## Introduction\n\nTides repeat.");
    scratch.write("many/a.pdf", sample_pdf());
    scratch.write("many/b.pdf", "%PDF-1.5 and no more");
    scratch.write("many/c.PDF", [b"\xef\xbb\xbfleft by a server\n", &sample_pdf()[..]].concat());
    let titles = Reader::default().read(scratch.path("many")).map(|read| read.map(|read| read.paper.title));
    let titles: Vec<String> =
        titles.map(|title| title.unwrap_or_else(|error| scratch.short(error))).collect();
    let damaged = "many/b.pdf: this PDF is damaged or cut short; download or export it again";
    assert_eq!(titles, ["From the Source", damaged, "How Many Papers Does a Test Set Need? A Sample Study"]);

    scratch.write("one/main.tex", latex("From the Source"));
    scratch.write("one/main.pdf", sample_pdf());
    assert_eq!(Reader::default().read_paper(scratch.path("one")).unwrap().paper.title, "From the Source");
}

#[test]
fn much_text_that_is_left_out_gives_a_warning() {
    let rows = |size, top: f32, count: u8| -> String {
        let line = |row| {
            text("R", size, 72.0, top + 1.2 * size * f32::from(row), "The tides of the bay repeat each day.")
        };
        (0..count).map(line).collect()
    };
    let mut pdf = Pdf::new();
    pdf.page(&(opening() + &rows(10.0, 300.0, 22) + &rows(6.0, 580.0, 20)));
    let warning = "20 of 45 lines of text were taken for notes, tables or code, and left out";
    assert_eq!(segmented("small.pdf", pdf.bytes()).warnings[0], warning);
}
