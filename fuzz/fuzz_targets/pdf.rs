//! PDF: any bytes as a file, and as the content of pages, which takes them on to the layout.
#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/paper-corpus/tests/reading/pdf/writer.rs"]
mod writer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"%PDF-") {
        return paper_corpus_fuzz::read("paper.pdf", bytes);
    }
    let mut pdf = writer::Pdf::new();
    String::from_utf8_lossy(bytes).split('\u{c}').take(8).for_each(|page| pdf.page(&content(page)));
    paper_corpus_fuzz::read("paper.pdf", &pdf.bytes());
});

/// Sets text on a page. Its line breaks are kept, and these signs change the type or the place of what follows.
fn content(page: &str) -> String {
    let mut content = String::new();
    let mut y = 60.0;
    let mut margin = 72.0;
    for line in page.lines() {
        let mut x = margin;
        let mut font = "R";
        let mut size = 10.0;
        let mut rise = 0.0;
        for piece in line.split_inclusive(['#', '*', '_', '$', '`', '^', '~', '\t', '<', '>', '|', '=']) {
            let words =
                piece.get(..piece.len() - 1).filter(|_| piece.ends_with(|c| "#*_$`^~\t<>|=".contains(c)));
            let latin: String = words.unwrap_or(piece).chars().map(|c| char::from(c as u8)).collect();
            content += &writer::text(font, size, x, y - rise, &latin);
            x += writer::width(&latin, size);
            let toggled = |other| if font == other { "R" } else { other };
            match piece.chars().next_back() {
                Some('#') => size += 2.0,
                Some('*') => font = toggled("B"),
                Some('_') => font = toggled("I"),
                Some('$') => font = toggled("M"),
                Some('`') => font = toggled("T"),
                Some('^') => rise = 4.0 - rise,
                Some('~') => size *= 0.7,
                Some('\t') => x += 30.0,
                Some('<') => x -= 5.0,
                Some('>') => y -= 100.0,
                Some('|') => margin = 392.0 - margin,
                Some('=') => content += &format!("72 {0} m 300 {0} l S\n", writer::HEIGHT - y),
                _ => {}
            }
        }
        y += 12.0;
    }
    content
}
