//! From the lines after the title block to headings, paragraphs and the entries of the bibliography.

mod bibliography;
mod headings;
mod inline;
mod paragraphs;
mod prose;

use super::font::Fonts;
use super::line::{Line, is_same_size};
use super::measure::{Measure, is_wordy};
use super::run_in::abstract_label;
use crate::read::converted::{Kind, Piece};
use crate::segment::keywords::after_label;
use crate::segment::{Role, marks};
use crate::{DropReason, Section};
use headings::Heading;
use inline::Inline;
use paragraphs::Paragraph;
use prose::Writer;

const REFERENCES: Option<Role> = Some(Role::Drop(DropReason::References));
/// More lines than this in the body's own type, with no heading after them, are not all abstract.
const MOST_ABSTRACT_LINES: usize = 40;

const FEWEST_LINES_TO_JUDGE: usize = 40;

#[derive(Default)]
pub(super) struct Body {
    pub abstract_paragraphs: Vec<String>,
    pub pieces: Vec<Piece>,
    pub warning: Option<String>,
}

pub(super) fn read(mut lines: Vec<Line>, measure: &Measure, fonts: &Fonts) -> Body {
    let has_label = take_abstract_label(&mut lines, fonts);
    let mut headings = headings::find(&lines, measure, fonts);
    if headings.iter().all(|heading| heading.role != REFERENCES)
        && let Some(start) = bibliography::unheaded(&lines, measure)
    {
        // An entry's first line may have looked like a numbered heading.
        headings.retain(|heading| !heading.lines.contains(&start));
        let at = headings.partition_point(|heading| heading.lines.start < start);
        headings.insert(
            at,
            Heading { lines: start..start, level: 1, text: "References".into(), role: REFERENCES },
        );
    }
    let references = headings.iter().find(|heading| heading.role == REFERENCES).map(|heading| &heading.lines);
    let text = &lines[..references.map_or(lines.len(), |heading| heading.start)];
    let may_cite = references.is_none_or(|heading| bibliography::is_numbered(&lines[heading.end..]));
    let writer = Writer::new(&lines, Inline::of(text, may_cite, measure, fonts), fonts);
    let mut body = Body::default();

    let opening =
        paragraphs::find(&lines[..headings.first().map_or(lines.len(), |h| h.lines.start)], measure, fonts);
    let is_structured = opening.is_empty() || headings.first().is_some_and(|first| first.level > 1);
    let length = if has_label && is_structured && opening.len() <= 1 {
        body.pieces.push(Piece::new(Kind::Heading { level: 1 }, "Abstract"));
        0
    } else {
        abstract_length(
            &opening,
            has_label,
            headings
                .iter()
                .find(|heading| !matches!(heading.role, Some(Role::Drop(_))) && heading.level == 1),
        )
    };
    let summary = writer.paragraphs(&opening[..length], false);
    if length == opening.len() && length > 0 {
        body.pieces.push(Piece::new(Kind::Heading { level: 1 }, "Abstract").on(summary[0].page));
        body.pieces.extend(summary);
    } else {
        body.abstract_paragraphs.extend(summary.into_iter().map(on_its_page));
    }
    body.pieces.extend(writer.paragraphs(&opening[length..], false));

    let mut kept = wordy_lines(&opening);
    let ends = headings.iter().skip(1).map(|next| next.lines.start).chain([lines.len()]);
    for (heading, end) in headings.iter().zip(ends) {
        body.pieces.push(
            Piece::new(Kind::Heading { level: heading.level }, &heading.text)
                .on(lines[heading.lines.start].page.try_into().ok()),
        );
        let under = &lines[heading.lines.end..end];
        if heading.role == REFERENCES {
            body.pieces.extend(bibliography::entries(under, measure).iter().map(|entry| writer.entry(entry)));
        } else {
            let paragraphs = paragraphs::find(under, measure, fonts);
            kept += if end <= text.len() { wordy_lines(&paragraphs) } else { 0 };
            body.pieces.extend(writer.paragraphs(&paragraphs, true));
        }
    }
    let all = text.iter().filter(|line| is_wordy(line)).count();
    if all >= FEWEST_LINES_TO_JUDGE && 10 * kept < 6 * all {
        let lost = all - kept;
        body.warning =
            Some(format!("{lost} of {all} lines of text were taken for notes, tables or code, and left out"));
    }
    body
}

fn on_its_page(piece: Piece) -> String {
    piece.page.map(marks::page).unwrap_or_default() + &piece.text
}

fn wordy_lines(paragraphs: &[Paragraph]) -> usize {
    paragraphs.iter().flat_map(|paragraph| &paragraph.lines).filter(|line| is_wordy(line)).count()
}

/// Takes "Abstract" off the first line, if it is there.
fn take_abstract_label(lines: &mut Vec<Line>, fonts: &Fonts) -> bool {
    let Some(mut left) = lines.first().and_then(|first| abstract_label(first, fonts)) else { return false };
    let first = lines.remove(0);
    let mut runs = first.runs.clone();
    for (index, run) in runs.iter_mut().enumerate() {
        left = left.saturating_sub(usize::from(index > 0 && run.follows_space));
        let cut = run.text.floor_char_boundary(left);
        left = left.saturating_sub(run.text.len());
        run.text.drain(..cut);
    }
    runs.retain(|run| !run.text.is_empty());
    let rest = Line::of(runs, first.is_drawn, first.page).map(|rest| Line { left: first.left, ..rest });
    lines.splice(..0, rest);
    true
}

/// How many of the paragraphs before the first heading are the abstract: those that are set like the first.
fn abstract_length(opening: &[Paragraph], has_label: bool, next: Option<&Heading>) -> usize {
    let Some(first) = opening.first() else { return 0 };
    let width = |paragraph: &Paragraph| paragraph.lines.iter().map(|line| line.width()).fold(0.0, f32::max);
    let middle = |paragraph: &'_ Paragraph| paragraph.lines[paragraph.lines.len() / 2].font;
    let is_alike = |other: &&Paragraph| {
        let is_short = other.lines.len() < 3 || other.is_item || other.is_resumed;
        is_same_size(other.lines[0].size, first.lines[0].size)
            && after_label(&other.lines[0].text).is_none()
            && (is_short
                || (middle(other) == middle(first) && (width(other) / width(first) - 1.0).abs() < 0.06))
    };
    let alike = opening.iter().take_while(is_alike).count().max(1);
    let precedes_introduction = next
        .is_some_and(|next| matches!(next.role, Some(Role::Names(Section::Introduction) | Role::Opening)));
    let precedes_first_section =
        next.is_some_and(|next| ["1 ", "1. ", "I. "].iter().any(|one| next.text.starts_with(one)));
    let lines: usize = opening[..alike].iter().map(|paragraph| paragraph.lines.len()).sum();
    if precedes_introduction
        || (lines <= MOST_ABSTRACT_LINES && (has_label || precedes_first_section || alike < opening.len()))
    {
        alike
    } else if has_label {
        1 + opening[1..].iter().take_while(|part| part.is_resumed).count()
    } else {
        0
    }
}
