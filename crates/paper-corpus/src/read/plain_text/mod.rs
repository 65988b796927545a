//! Plain text with headings: typed by hand, or taken from a PDF with all its debris.

mod candidate;
mod emphasis;
mod front;
mod headings;
mod lines;
mod paragraphs;

use std::borrow::Cow;

use super::converted::line_numbers::{self, GAP, LINE};
use super::converted::{self, Origin, Piece};
use crate::segment::outline::Outline;
use headings::{Heading, Kind};
pub(crate) use lines::Line;
use paragraphs::Layout;

/// Reads a whole paper.
pub(crate) fn outline(text: &str) -> Outline {
    let text = without_line_numbers(text);
    let lines = lines::read(&text);
    match run_together(&lines) {
        Some(pieces) => converted::outline(Outline::default(), pieces, Origin::Converted),
        None => outline_of_lines(Outline::default(), lines),
    }
}

/// The paragraphs as they stand, if a converter ran the lines of each page together, headings and all.
fn run_together(lines: &[Line]) -> Option<Vec<Piece>> {
    const LONGEST_WRAPPED_LINE: usize = 300;
    let long: usize =
        lines.iter().map(|line| line.text.len()).filter(|&length| length > LONGEST_WRAPPED_LINE).sum();
    if long * 2 < lines.iter().map(|line| line.text.len()).sum() {
        return None;
    }
    let piece = |line: &Line| {
        let is_heading = candidate::stands_for_heading(line);
        let kind =
            if is_heading { converted::Kind::Heading { level: 1 } } else { converted::Kind::Paragraph };
        Piece { lead: line.lead, ..Piece::new(kind, &*line.text).on(line.page) }
    };
    Some(lines.iter().map(piece).collect::<Vec<_>>()).filter(|pieces| converted::has_buried_headings(pieces))
}

/// Reads text that has no front matter.
pub(super) fn outline_of_body(known: Outline, text: &str) -> Outline {
    let text = without_line_numbers(text);
    let lines = lines::read(&text);
    converted::outline(known, pieces(&lines, 0, headings::find(&lines)), Origin::Layout)
}

/// Reads a paper's lines. The title and the authors are looked for among them, unless the title is known.
pub(crate) fn outline_of_lines(mut known: Outline, lines: Vec<Line>) -> Outline {
    let headings = headings::find(&lines);
    let mut start = 0;
    if known.title.is_empty() {
        let first_heading = headings.first().map_or(lines.len(), |heading| heading.lines.start);
        let front = front::read(&lines[..first_heading], headings.is_empty());
        known.title = front.title;
        known.authors = front.authors;
        start = front.end;
    }
    converted::outline(known, pieces(&lines, start, headings), Origin::Layout)
}

fn without_line_numbers(text: &str) -> Cow<'_, str> {
    line_numbers::remove(text).map_or(text.into(), |text| text.replace([LINE, GAP], "").into())
}

fn pieces(lines: &[Line], mut start: usize, headings: Vec<Heading>) -> Vec<Piece> {
    let end =
        headings.iter().find(|heading| heading.kind != Kind::Section).map_or(lines.len(), |h| h.lines.start);
    let layout = Layout::of(&lines[..end]);
    let text = |lines: &[Line], under: Kind| match under {
        Kind::References => layout.entries(lines),
        _ => layout.paragraphs(lines),
    };
    let mut pieces = Vec::new();
    let mut under = Kind::Section;
    for heading in headings {
        pieces.extend(text(&lines[start..heading.lines.start], under));
        pieces.extend((heading.kind == Kind::Appendix).then(|| Piece::new(converted::Kind::Appendix, "")));
        pieces.push(Piece::new(converted::Kind::Heading { level: heading.level }, heading.text));
        start = heading.lines.end;
        under = heading.kind;
    }
    pieces.extend(text(&lines[start..], under));
    pieces
}

#[cfg(test)]
mod tests;
