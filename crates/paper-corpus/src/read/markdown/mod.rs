//! Markdown as Docling, Marker, Nougat and people write it.

mod collector;
mod commands;
mod formulas;
mod html;
mod metadata;
mod pandoc;
mod parse;
mod pictures;
mod tex;
mod unclosed;

use std::path::Path;

use super::converted::{self, Origin, line_numbers, role};
use crate::segment::outline::Outline;
use crate::{Limits, Result};
pub(crate) use metadata::bibliography_files;

/// What converters from PDF leave behind, and people do not type.
#[rustfmt::skip]
const CONVERTER_MARKS: &[&str] = &[
    "<!-- image -->", "<!-- formula-not-decoded", "](_page_", "](#page-", "![Image](", "Under review as a ",
    "Published as a ",
];

/// Whether `text` has a Markdown heading that names a part of a paper.
pub(crate) fn looks_like_a_paper(text: &str) -> bool {
    let is_rule =
        |line: &str| line.len() >= 3 && ['=', '-'].iter().any(|&mark| line.trim_matches(mark).is_empty());
    let mut above = "";
    text.lines().map(str::trim_end).any(|line| {
        let marked = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        let heading = marked.or(is_rule(line).then_some(above));
        above = line;
        heading.is_some_and(|heading| heading.len() < 80 && role(heading.trim_matches(['*', ' '])).is_some())
    }) || has_bold_line_numbers(text)
        || text.contains("**Anonymous ")
}

/// As in "**012** We count **013** snails", where few headings are left marked.
fn has_bold_line_numbers(text: &str) -> bool {
    let is_number = |(at, _): &(usize, &str)| {
        matches!(text.as_bytes()[at + 3..], [b'0'..=b'9', b'0'..=b'9', b'*' | b' ', ..])
    };
    text.match_indices("**0").filter(is_number).nth(9).is_some()
}

/// MinerU names each figure by its hash.
fn has_hashed_image(text: &str) -> bool {
    text.split("images/")
        .skip(1)
        .any(|name| name.bytes().take(32).filter(u8::is_ascii_hexdigit).count() == 32)
}

pub(crate) fn outline(text: &str, path: &Path, limits: &Limits) -> Result<Outline> {
    let cites_by_key = text.contains("[@") || text.contains("\nbibliography:") || text.contains("@fig-");
    let (mut known, text) = metadata::read(text);
    let mut source = unclosed::close(&pandoc::without_blocks(text));
    if pictures::are_in(&source) {
        source = pictures::unpack(&source);
    }
    let unnumbered = line_numbers::remove(&source);
    let is_converted = unnumbered.is_some()
        || has_hashed_image(&source)
        || CONVERTER_MARKS.iter().any(|mark| source.contains(mark));
    let source = commands::replace(&tex::replace(&unnumbered.unwrap_or(source)));
    let pieces = parse::pieces(&source, cites_by_key.then_some(&mut known.citations), path, limits)?;
    Ok(converted::outline(known, pieces, if is_converted { Origin::Converted } else { Origin::Typed }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::segment::outline::Block;

    #[test]
    fn a_fenced_div_keeps_only_its_prose() {
        let text = "# Snails\n\n## Introduction\n\n::: {.theorem}\nSnails are slow.\n:::\n";
        let outline = outline(text, Path::new("a.md"), &Limits::default()).unwrap();
        assert_eq!(outline.body.last(), Some(&Block::Paragraph("Snails are slow.".into())));
    }
}
