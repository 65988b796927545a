//! Markdown as Docling, Marker, Nougat and people write it.

mod front;
mod item;
mod line_numbers;
mod parse;
mod tex;
mod tidy;

use std::path::Path;

use super::converted::{self, role};
use crate::segment::outline::Outline;
use crate::{Limits, Result};

/// What converters from PDF leave behind, and people do not type.
const CONVERTER_MARKS: [&str; 5] =
    ["<!-- image -->", "<!-- formula-not-decoded", "](_page_", "](#page-", "![Image]("];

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
    })
}

pub(crate) fn outline(text: &str, path: &Path, limits: &Limits) -> Result<Outline> {
    let (mut outline, text) = front::metadata(text);
    let is_converted = CONVERTER_MARKS.iter().any(|mark| text.contains(mark));
    let source = tex::replace(&without_div_fences(&line_numbers::remove(text)));
    let mut items = tidy::promote_headings(parse::items(&source, path, limits)?);
    front::take(&mut items, &mut outline);
    outline.body = converted::blocks(tidy::pieces(items, is_converted));
    Ok(outline)
}

/// Pandoc's `::: {.theorem}` and `:::` lines only part paragraphs.
fn without_div_fences(text: &str) -> String {
    text.split_inclusive('\n').map(|line| if line.starts_with(":::") { "\n" } else { line }).collect()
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
