//! Markdown as Docling, Marker, Nougat and people write it.

mod metadata;
mod parse;
mod tex;

use std::path::Path;

use super::converted::{self, Origin, line_numbers, role};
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
    let (known, text) = metadata::read(text);
    let unnumbered = line_numbers::remove(text);
    let is_converted = unnumbered.is_some() || CONVERTER_MARKS.iter().any(|mark| text.contains(mark));
    let source = tex::replace(&without_div_fences(unnumbered.as_deref().unwrap_or(text)));
    let origin = if is_converted { Origin::Converted } else { Origin::Typed };
    Ok(converted::outline(known, parse::pieces(&source, path, limits)?, origin))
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
