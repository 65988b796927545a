//! Lines that could be headings: short, set off from the text above, and numbered or in another type.

use std::ops::Range;

use crate::Section;
use crate::read::converted::numbering::Number;
use crate::read::converted::role;
use crate::read::converted::shape::{Shape, after_bullet, ends_sentence};
use crate::read::pdf::font::{FontId, Fonts};
use crate::read::pdf::line::{Line, Run, Shift, is_same_size, text_of};
use crate::read::pdf::measure::{Measure, NARROW_COLUMN, is_wordy};
use crate::read::pdf::run_in::lead;
use crate::segment::Role;

const MOST_LINES: usize = 3;
const MOST_WORDS: usize = 26;

#[derive(Debug, PartialEq)]
pub(in crate::read::pdf::body) struct Heading {
    pub lines: Range<usize>,
    pub level: u8,
    /// With its number.
    pub text: String,
    pub role: Option<Role>,
}

/// Ordered by prominence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Style {
    pub half_points: i32,
    pub is_capitals: bool,
    pub is_bold: bool,
    pub is_upright: bool,
    pub font: FontId,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Label {
    None,
    Number(Number),
    /// "B", "B." or "B.2", with its depth.
    Letter(u8),
}

pub(super) struct Candidate {
    pub heading: Heading,
    pub label: Label,
    pub style: Style,
    /// Its type is not the body's.
    pub is_marked: bool,
    /// It is marked by more than italics.
    pub is_strong: bool,
    pub precedes_prose: bool,
    /// The very next line is prose, which the header of a table never has under it.
    pub is_over_prose: bool,
    /// The very next line may be a heading too.
    pub precedes_candidate: bool,
}

fn label(text: &str) -> (Label, &str) {
    let Some((first, rest)) = text.split_once(' ') else { return (Label::None, text) };
    let rest = rest.trim_start_matches(['|', ' ']);
    let is_letter = matches!(
        first.as_bytes(),
        [b'A'..=b'Z'] | [b'A'..=b'Z', b'.'] | [b'A'..=b'Z', b'.', b'1'..=b'9', ..]
    );
    match Number::parse(first).filter(|_| !first.ends_with(')')) {
        Some(number) => (Label::Number(number), rest),
        None if is_letter => {
            (Label::Letter(first.trim_end_matches('.').split('.').count().min(4) as u8), rest)
        }
        None => (Label::None, text),
    }
}

fn style(line: &Line, fonts: &Fonts) -> Style {
    let count = |is: fn(&char) -> bool| line.text.chars().filter(is).count();
    let capitals = count(|c| c.is_uppercase());
    Style {
        half_points: (line.size * 2.0).round() as i32,
        is_capitals: fonts[line.font].is_small_capitals
            || (capitals >= 4 && capitals > 4 * count(|c| c.is_lowercase())),
        is_bold: fonts[line.font].is_bold,
        is_upright: !fonts[line.font].is_italic,
        font: line.font,
    }
}

impl Candidate {
    fn at(
        lines: &[Line],
        index: usize,
        follows_heading: bool,
        measure: &Measure,
        fonts: &Fonts,
    ) -> Option<Self> {
        let line = &lines[index];
        let own = style(line, fonts);
        let font = &fonts[line.font];
        let is_in_body_type = |run: &Run| run.font == measure.font && run.text.contains(char::is_lowercase);
        let is_whole = |line: &Line| {
            // "Lemma 2." in bold before a statement in italics is no heading.
            let rest = &line.runs[lead(line, fonts)..];
            let is_statement = fonts[line.runs[0].font].is_bold
                && rest.iter().any(|run| !fonts[run.font].is_bold && run.text.contains(' '));
            !line.runs.iter().any(is_in_body_type) && !is_statement
        };
        let is_large = line.size > 1.08 * measure.size;
        let is_other_font =
            is_whole(line) && line.font != measure.font && !font.is_maths && !font.is_monospaced;
        let is_marked = is_large || own.is_capitals || is_other_font;
        let above = index.checked_sub(1).map(|above| &lines[above]);
        let is_set_off = follows_heading
            || above.is_none_or(|above| {
                !measure.is_next(above, line)
                    || (is_marked && above.font != line.font && ends_sentence(&above.text))
            });
        if !is_set_off || line.size < 0.74 * measure.size || line.cells(2.5).count() > 2 {
            return None;
        }
        let wraps = |pair: &&[Line]| {
            let next = style(&pair[1], fonts);
            // A heading directly over another of its style is flush with it, and stops well short of the margin.
            let is_flush = (pair[0].left - pair[1].left).abs() < 2.0;
            let is_long = pair[0].width()
                > if is_flush { 0.6 * measure.width } else { 0.4 * measure.width.min(NARROW_COLUMN) };
            let is_smaller = own.is_capitals && is_same_size(pair[1].size, 0.8 * line.size);
            is_marked
                && (next == own || (is_smaller && next.is_capitals))
                && pair[1]
                    .drop_from(&pair[0])
                    .is_some_and(|drop| drop < (1.5 * line.size).max(1.1 * measure.leading))
                && is_long
                && !matches!(label(&pair[1].text).0, Label::Number(_) | Label::Letter(2..))
                && (is_large || own.is_capitals || is_whole(&pair[1]))
        };
        let end = index + 1 + lines[index..].windows(2).take(MOST_LINES).take_while(wraps).count();
        let text = text(&lines[index..end]);
        let (label, words) = label(&text);
        let shape = Shape::of(words);
        let next = lines.get(end);
        let runs_on = next.is_some_and(|next| {
            let last = &lines[end - 1];
            measure.is_next(last, next)
                && (measure.is_full(last) || (last.right - next.right).abs() < 2.5)
                && (!is_marked || !is_whole(next) && is_run_in(next, own))
        });
        let has_cells =
            line.runs.iter().skip(1 + usize::from(label != Label::None)).any(|run| run.gap > 2.0 * line.size);
        if end - index > MOST_LINES
            || !(1..=MOST_WORDS).contains(&shape.pieces)
            || !words.contains(|c: char| c.is_alphabetic())
            || (words.starts_with(char::is_lowercase) && label == Label::None && !is_large)
            || !(shape.is_worded(3) || (is_marked && label != Label::None && !font.is_maths))
            || words.ends_with([',', ';'])
            || words.contains(". . .")
            || has_cells
            || (label == Label::None && (after_bullet(words).is_some() || words.starts_with('(')))
            || runs_on
        {
            return None;
        }
        let role = (shape.pieces <= 10).then(|| role(words)).flatten();
        let is_near =
            |next: &&Line| next.drop_from(line).is_some() || next.page != line.page || next.left > line.right;
        Some(Self {
            precedes_prose: lines[end..].iter().take(3).filter(is_near).any(is_wordy),
            precedes_candidate: false,
            is_over_prose: next.is_some_and(|next| {
                next.size > 0.85 * measure.size
                    && next.size < 1.05 * line.size + 1.0
                    && next.drop_from(line).is_some()
                    && is_wordy(next)
            }),
            heading: Heading { lines: index..end, level: 1, text, role },
            label,
            style: own,
            is_marked,
            is_strong: is_large || own.is_capitals || (is_other_font && (font.is_bold || !font.is_italic)),
        })
    }

    pub fn depth(&self) -> Option<u8> {
        if let Label::Number(number) = self.label { Some(number.level()) } else { None }
    }

    pub fn is_landmark(&self) -> bool {
        matches!(self.heading.role, Some(Role::Names(section)) if section != Section::Abstract)
            || self.heading.role == Some(Role::Closing)
    }

    pub fn leads_to_text(&self) -> bool {
        self.precedes_prose || self.precedes_candidate
    }
}

/// Whether the line starts with the end of an opening in this style.
fn is_run_in(line: &Line, style: Style) -> bool {
    line.runs[0].font == style.font || line.text.starts_with(char::is_lowercase)
}

fn text(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        let words = text_of(
            line.runs
                .iter()
                .filter(|run| run.shift != Shift::Raised || run.text.contains(char::is_alphabetic)),
        );
        match text.strip_suffix('-') {
            Some(stem) => text.truncate(stem.len()),
            None => text.extend((!text.is_empty()).then_some(' ')),
        }
        text.push_str(&words);
    }
    // "R E F E R E N C E S"
    let is_spaced = text.split(' ').count() > 5 && text.split(' ').all(|piece| piece.len() <= 2);
    if is_spaced {
        text.replace(' ', "")
    } else {
        text.trim_start_matches(['■', '▪', '\u{fffd}', ' ']).to_owned()
    }
}

pub(super) fn candidates(lines: &[Line], measure: &Measure, fonts: &Fonts) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    let mut index = 0;
    while index < lines.len() {
        let previous = found.last_mut().filter(|last| last.heading.lines.end == index && last.is_marked);
        let candidate = Candidate::at(lines, index, previous.is_some(), measure, fonts)
            .filter(|found| found.is_marked || found.depth().is_some() || found.heading.role.is_some());
        index = candidate.as_ref().map_or(index + 1, |candidate| candidate.heading.lines.end);
        if let Some(previous) = previous {
            previous.precedes_candidate =
                candidate.as_ref().is_some_and(|next| next.precedes_prose || next.depth().is_some());
        }
        found.extend(candidate);
    }
    found
}
