//! Type 3 fonts, as TeX's bitmap fonts are. The extractor ignores their matrix, so its widths and sizes are wrong.

use pdfboss_core::{Dict, Document, Name, Object};

const PREFIX: &str = "Type3 ";
/// The mean width of the lower-case letters of a text face, in ems.
const LETTER_WIDTH: f64 = 0.5;

/// If `font` is of Type 3, puts its widths in the usual unit and gives it a name that [`scale`] can read.
pub(super) fn mend(font: &mut Dict, number: u32, document: &Document) {
    if font.get_name("Subtype").is_none_or(|name| name.0 != "Type3") {
        return;
    }
    let entry = |key| font.get(key).and_then(|value| document.resolve(value).ok());
    let numbers = |key| -> Vec<f64> {
        let array = entry(key);
        array.iter().filter_map(Object::as_array).flatten().map(|item| item.as_f64().unwrap_or(0.0)).collect()
    };
    let Some(&unit) = numbers("FontMatrix").first() else { return };
    let widths: Vec<f64> = numbers("Widths").iter().map(|width| width * unit).collect();
    let first = entry("FirstChar").and_then(|first| first.as_int()).unwrap_or(0).clamp(0, 255);
    let mean = |codes: std::ops::RangeInclusive<i64>| {
        let used = widths.iter().zip(first..).filter(|(width, code)| **width > 0.0 && codes.contains(code));
        let used: Vec<f64> = used.map(|(width, _)| *width).collect();
        (!used.is_empty()).then(|| used.iter().sum::<f64>() / used.len() as f64)
    };
    // dvips draws at size 1 with glyphs that are measured in pixels. Then only the widths show the size.
    let em = mean(97..=122).or_else(|| mean(0..=255)).map_or(1.0, |width| width / LETTER_WIDTH);
    let em = if (0.4..2.5).contains(&em) { 1.0 } else { em };
    let has_numbered_glyphs = entry("Encoding").as_ref().and_then(Object::as_dict).is_some_and(names_codes);

    let widths = widths.iter().map(|width| Object::Real(width * 1000.0)).collect();
    font.insert(Name("Widths".into()), Object::Array(widths));
    font.insert(Name("BaseFont".into()), Object::Name(Name(format!("{PREFIX}{number} {em}"))));
    if has_numbered_glyphs {
        // The accented letters of TeX's eight-bit fonts are where Windows has them.
        font.insert(Name("Encoding".into()), Object::Name(Name("WinAnsiEncoding".into())));
    }
}

/// Whether the glyphs are called `a65` and so on, which says nothing but their codes.
fn names_codes(encoding: &Dict) -> bool {
    let names = encoding.get_array("Differences").into_iter().flatten().filter_map(Object::as_name);
    let mut names = names.filter(|name| name.0 != ".notdef").peekable();
    names.peek().is_some()
        && names.all(|name| name.0.strip_prefix('a').is_some_and(|code| code.parse::<u8>().is_ok()))
}

/// What the stated size of text in this font must be multiplied by.
pub(super) fn scale(font_name: &str) -> f32 {
    let em = font_name.strip_prefix(PREFIX).and_then(|rest| rest.split_once(' '));
    em.and_then(|(_, em)| em.parse().ok()).unwrap_or(1.0)
}
