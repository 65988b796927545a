//! A line that could be a heading, judged by itself and its neighbours.

use std::ops::Range;

use super::lines::Line;
use crate::read::converted::numbering::{Number, Style};
use crate::read::converted::shape::{self, Shape, ends_sentence, is_in_capitals};
use crate::read::converted::{is_numbered, role};
use crate::segment::Role;
use crate::{DropReason, HeadingRules, Section};

const LONGEST: usize = 130;
const MOST_WORDS: usize = 18;

/// A line that could be a heading.
pub(super) struct Candidate {
    pub lines: Range<usize>,
    pub number: Option<Number>,
    /// The "A" of "A Proofs", the "B." of "B. Data" or the "A.1" of "A.1 Setup" precedes the text.
    pub is_lettered: bool,
    pub text: String,
    pub role: Option<Role>,
    pub marked_level: Option<u8>,
    pub is_capitals: bool,
    /// No sentence runs into it or out of it.
    pub stands_alone: bool,
    pub precedes_prose: bool,
}

impl Candidate {
    pub fn at(lines: &[Line], index: usize, follows_heading: bool) -> Option<Self> {
        let line = lines.get(index).filter(|line| line.text.len() <= LONGEST)?;
        let (first, rest) = line.text.split_once([' ', '\t']).unwrap_or((&line.text, ""));
        let number = Number::parse(first)
            .filter(|number| number.style != Style::Roman || first.ends_with('.') || is_in_capitals(rest));
        let is_lettered = matches!(
            first.as_bytes(),
            [b'A'..=b'H'] | [b'A'..=b'H', b'.'] | [b'A'..=b'H', b'.', b'1'..=b'9', ..]
        );
        let mut end = index + 1;
        let mut text =
            if number.is_some() || (is_lettered && first != "A") { rest.trim_start() } else { &line.text };
        // Some converters put the number on a line of its own.
        if rest.is_empty() && (number.is_some() || is_lettered) {
            text = &lines.get(end).filter(|line| line.text.len() <= LONGEST)?.text;
            end += 1;
        }
        let is_marked = line.marked_level.is_some();
        let starts_well = text
            .starts_with(|c: char| c.is_uppercase() || (number.is_some() && !c.is_ascii_lowercase()))
            || is_marked
            || text == "a b s t r a c t";
        if !starts_well
            || !text.contains(char::is_alphabetic)
            || text.ends_with([',', ';'])
            || text.split_whitespace().count() > MOST_WORDS
        {
            return None;
        }
        let is_capitals = is_in_capitals(text);
        let mut text = closed_up(text);
        let shape = Shape::of(&text);
        if !is_marked
            && (shape.numbers > 1
                || !(shape.is_worded(3) || (is_capitals && shape.numbers == 0))
                || shape::caption_mark(&text).is_some())
        {
            return None;
        }
        let wraps = |next: &&Line| {
            !next.follows_gap && is_in_capitals(&next.text) && next.text.starts_with(char::is_alphabetic)
        };
        if let Some(next) =
            lines.get(end).filter(wraps).filter(|_| is_capitals && number.is_some() && text.len() > 40)
        {
            text = format!("{text} {}", next.text);
            end += 1;
        }
        let next = lines.get(end);
        let is_set_off = line.follows_gap
            || follows_heading
            || lines[..index].last().is_none_or(|above| ends_sentence(&above.text) || above.text.len() < 50);
        let runs_on = next.is_some_and(|next| !next.follows_gap && next.text.starts_with(char::is_lowercase));
        let stands_alone = is_set_off && !runs_on;
        let is_short = shape.pieces <= if number.is_some() { 10 } else { 7 };
        let role = (is_short && (stands_alone || is_capitals || number.is_some()))
            .then(|| HeadingRules::default().role(&text))
            .flatten();
        if text.ends_with('.') && !is_marked && !is_capitals && (role.is_none() || shape.pieces > 3) {
            return None;
        }
        let is_prose = |line: &Line| {
            Shape::of(&line.text).lower_case_words >= if ends_sentence(&line.text) { 1 } else { 5 }
        };
        let precedes_prose = lines[end..].iter().take(2).any(is_prose);
        Some(Self {
            lines: index..end,
            number,
            is_lettered,
            text,
            role,
            marked_level: line.marked_level,
            is_capitals,
            stands_alone,
            precedes_prose,
        })
    }

    /// A figure may say "References" too, but no years follow it.
    pub fn is_references(&self, lines: &[Line]) -> bool {
        self.role == Some(Role::Drop(DropReason::References))
            && self.number.is_none_or(|number| number.level() == 1)
            && lines[self.lines.end..].iter().take(12).any(|line| shape::has_year(&line.text))
    }

    pub fn is_landmark(&self) -> bool {
        matches!(
            self.role,
            Some(Role::Names(Section::Introduction | Section::RelatedWork | Section::Conclusion))
        )
    }

    /// Whether the title and the authors must be over.
    pub fn opens_body(&self) -> bool {
        let is_title = self.lines.start == 0 && self.text.split(' ').count() > 2;
        !is_title
            && (self.is_landmark()
                || self.role == Some(Role::Names(Section::Abstract))
                || self.text.eq_ignore_ascii_case("summary"))
    }
}

/// "I N T RO D U C T I O N", as small capitals sometimes come out.
fn closed_up(text: &str) -> String {
    let is_spaced = text.len() > 10
        && text.split(' ').all(|piece| piece.len() <= 2 && piece.bytes().all(|b| b.is_ascii_alphabetic()));
    if is_spaced { text.replace(' ', "") } else { text.to_owned() }
}

/// Whether a line is a heading by itself alone: marked, or short and numbered or of a known name.
pub(super) fn stands_for_heading(line: &Line) -> bool {
    let text = &*line.text;
    let is_short = text.len() <= LONGEST && !text.ends_with(['.', ',', ';']);
    let is_titled = || is_numbered(text) && Shape::of(text).is_worded(5) && Shape::of(text).numbers <= 1;
    line.marked_level.is_some() || is_short && (is_titled() || text.len() < 50 && role(text).is_some())
}
