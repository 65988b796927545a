//! The levels of headings whose markup may not tell them. Converters from PDF put every heading
//! at one level, or guess by the size of the type, so the numbering is the better witness.

use std::sync::LazyLock;

use crate::segment::Role;
use crate::segment::outline::Block;
use crate::{DropReason, HeadingRules, Section};

const ROMAN: [&str; 15] =
    ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV"];

/// A [`Block`] as the markup has it: a heading's level is the markup's, and its text has its number.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Piece {
    Heading { level: u8, text: String },
    Paragraph(String),
    Appendix,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Number {
    /// `2`, `2.1`, `II.`, or the `A.` under a Roman number, with its depth.
    Body(u8),
    /// `A` or `A.1` after the numbered sections, with its depth.
    Appendix(u8),
}

struct Heading<'a> {
    level: u8,
    number: Option<Number>,
    text: &'a str,
    role: Option<Role>,
}

/// What the default rules make of a heading, with or without its number.
pub(crate) fn role(heading: &str) -> Option<Role> {
    static RULES: LazyLock<HeadingRules> = LazyLock::new(HeadingRules::default);
    RULES.role(label(heading).filter(|(label, _)| is_number(label)).map_or(heading, |(_, text)| text))
}

pub(crate) fn is_numbered(heading: &str) -> bool {
    label(heading).is_some_and(|(label, _)| is_number(label))
}

fn is_number(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_digit()) || ROMAN.contains(&label)
}

/// What may be a heading's number, less its closing dot, and the rest.
fn label(heading: &str) -> Option<(&str, &str)> {
    let (first, rest) = heading.trim().split_once(char::is_whitespace)?;
    let label = first.trim_end_matches(['.', ')', ':']);
    let is_digits =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_uppercase();
    let mut parts = label.split('.');
    let fits = parts.next().is_some_and(|part| is_digits(part) || is_letter(part) || ROMAN.contains(&part))
        && parts.all(is_digits);
    fits.then(|| (label, rest.trim_start_matches([' ', '|'])))
}

fn depth(label: &str) -> u8 {
    label.split('.').take(8).count() as u8
}

fn headings<'a>(raw: &[(u8, &'a str)]) -> Vec<Heading<'a>> {
    let labels: Vec<_> = raw.iter().map(|(_, text)| label(text)).collect();
    let has = |wanted: &[&str]| labels.iter().flatten().any(|(label, _)| wanted.contains(label));
    // "A Simple Model" has no number, unless a B or an A.1 shows that letters number the headings.
    let (is_roman, is_lettered) = (has(&["II"]), has(&["B", "A.1"]));
    let body_end = raw.iter().position(|(_, text)| ends_body(role(text))).unwrap_or(raw.len());
    let is_decimal = |label: &str| label.starts_with(|c: char| c.is_ascii_digit());
    let last_decimal =
        labels[..body_end].iter().rposition(|label| label.is_some_and(|(label, _)| is_decimal(label)));
    let mut next_roman = 0;
    let mut read = |index: usize| {
        let (level, whole) = raw[index];
        let number = labels[index].and_then(|(label, rest)| {
            let has_dot = whole.trim_start()[label.len()..].starts_with('.');
            let roman = ROMAN.iter().position(|&known| known == label);
            let number =
                match roman.filter(|&at| (is_roman || has_dot) && (label.len() > 1 || at == next_roman)) {
                    Some(at) => {
                        next_roman = at + 1;
                        Number::Body(1)
                    }
                    None if is_decimal(label) && is_roman => Number::Body(depth(label).max(3)),
                    None if is_decimal(label) => Number::Body(depth(label)),
                    None if !is_lettered && !has_dot => return None,
                    None if is_roman => Number::Body(2),
                    None if last_decimal.is_some_and(|last| last < index) => Number::Appendix(depth(label)),
                    None => return None,
                };
            Some((number, rest))
        });
        let text = number.map_or(whole.trim(), |(_, rest)| rest);
        Heading { level, number: number.map(|(number, _)| number), text, role: role(text) }
    };
    (0..raw.len()).map(&mut read).collect()
}

fn ends_body(role: Option<Role>) -> bool {
    matches!(role, Some(Role::Drop(DropReason::References | DropReason::Checklist)))
}

/// The markup's level for sections, if its levels differ and agree with the numbers.
fn section_level(headings: &[Heading]) -> Option<u8> {
    let numbered = headings.iter().filter_map(|heading| match heading.number {
        Some(Number::Body(depth)) => Some((depth, heading.level)),
        _ => None,
    });
    let Some((_, top)) = numbered.clone().find(|&(depth, _)| depth == 1) else {
        let opening =
            headings.iter().find(|heading| heading.role == Some(Role::Names(Section::Introduction)));
        return opening.or(headings.iter().min_by_key(|heading| heading.level)).map(|heading| heading.level);
    };
    let agrees = numbered.clone().all(|(depth, level)| level.cmp(&top) == depth.cmp(&1));
    let is_body = |heading: &&Heading| heading.role != Some(Role::Names(Section::Abstract));
    let differs = headings.iter().filter(is_body).any(|heading| heading.level > top);
    (agrees && differs || numbered.count() < 2).then_some(top)
}

fn levels(headings: &[Heading]) -> Vec<u8> {
    let top = section_level(headings);
    let body =
        &headings[..headings.iter().position(|heading| ends_body(heading.role)).unwrap_or(headings.len())];
    let last_numbered = body.iter().rposition(|heading| matches!(heading.number, Some(Number::Body(_))));
    let mut above = 0;
    let level = |(index, heading): (usize, &Heading)| {
        let is_after = last_numbered.is_some_and(|last| last < index);
        let stands_alone = match heading.role {
            Some(Role::Names(Section::Abstract)) => above == 0,
            Some(Role::Drop(_) | Role::Names(Section::Conclusion | Section::RelatedWork)) => {
                top.is_none() && is_after
            }
            _ => false,
        };
        let level = match (top, heading.number) {
            _ if stands_alone => 1,
            (Some(top), _) => heading.level.saturating_sub(top).saturating_add(1),
            (None, Some(Number::Body(depth) | Number::Appendix(depth))) => depth,
            // Bold run-in headings are taken for headings, and belong to the numbered one above.
            (None, None) => return above + 1,
        };
        if heading.number.is_some() || is_after {
            above = level.min(u8::MAX - 1);
        }
        level
    };
    headings.iter().enumerate().map(level).collect()
}

/// Takes the numbers off the headings, and gives them their true levels.
pub(crate) fn blocks(pieces: Vec<Piece>) -> Vec<Block> {
    let raw: Vec<_> = pieces
        .iter()
        .filter_map(|piece| {
            if let Piece::Heading { level, text } = piece { Some((*level, text.as_str())) } else { None }
        })
        .collect();
    let headings = headings(&raw);
    let settled: Vec<_> = headings
        .iter()
        .zip(levels(&headings))
        .map(|(heading, level)| (heading.number, level, heading.text.to_owned()))
        .collect();
    let (mut settled, mut blocks, mut in_appendix) = (settled.into_iter(), Vec::new(), false);
    for piece in pieces {
        match piece {
            Piece::Paragraph(text) => blocks.push(Block::Paragraph(text)),
            Piece::Appendix => blocks.push(Block::Appendix),
            Piece::Heading { .. } => {
                let Some((number, level, text)) = settled.next().filter(|(.., text)| !text.is_empty()) else {
                    continue;
                };
                if matches!(number, Some(Number::Appendix(_))) && !std::mem::replace(&mut in_appendix, true) {
                    blocks.push(Block::Appendix);
                }
                blocks.push(Block::Heading { level, text });
            }
        }
    }
    blocks
}
