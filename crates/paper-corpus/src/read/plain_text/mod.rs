//! Plain text with headings: typed by hand, or taken from a PDF with all its debris.

mod emphasis;
pub(super) mod front;
mod headings;
mod lines;
mod numbering;
mod paragraphs;
pub(super) mod shape;

use crate::segment::outline::{Block, Outline};
use headings::Kind;
use lines::Line;
use paragraphs::Layout;

/// Reads a whole paper.
pub(crate) fn outline(text: &str) -> Outline {
    let lines = lines::read(text);
    let headings = headings::find(&lines);
    let first_heading = headings.first().map_or(lines.len(), |heading| heading.lines.start);
    let front = front::read(&lines[..first_heading], headings.is_empty());
    Outline {
        title: front.title,
        authors: front.authors,
        body: blocks(&lines, front.end, headings),
        ..Outline::default()
    }
}

/// Reads text that has no front matter.
pub(super) fn body(text: &str) -> Vec<Block> {
    let lines = lines::read(text);
    blocks(&lines, 0, headings::find(&lines))
}

fn blocks(lines: &[Line], mut start: usize, headings: Vec<headings::Heading>) -> Vec<Block> {
    let end =
        headings.iter().find(|heading| heading.kind != Kind::Section).map_or(lines.len(), |h| h.lines.start);
    let layout = Layout::of(&lines[..end]);
    let mut body = Vec::new();
    for heading in headings {
        body.extend(layout.paragraphs(&lines[start..heading.lines.start]).into_iter().map(Block::Paragraph));
        body.extend((heading.kind == Kind::Appendix).then_some(Block::Appendix));
        body.push(Block::Heading { level: heading.level, text: heading.text });
        start = heading.lines.end;
    }
    body.extend(layout.paragraphs(&lines[start..]).into_iter().map(Block::Paragraph));
    body
}

#[cfg(test)]
mod tests;
