//! The levels of headings whose markup may not tell them. Converters from PDF put every heading
//! at one level, or guess by the size of the type, so the numbering is the better witness.

use super::labels::{label, role};
use super::numbering::ROMAN;
use super::piece::{Kind, Piece};
use super::shape::is_in_capitals;
use crate::segment::outline::Block;
use crate::segment::{Role, marks};
use crate::{DropReason, Section};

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
    /// The 3 of "3.1".
    section: Option<u8>,
    text: &'a str,
    role: Option<Role>,
    /// Another heading comes straight after it.
    is_empty: bool,
}

fn depth(label: &str) -> u8 {
    label.split('.').take(8).count() as u8
}

fn headings(pieces: &[Piece]) -> Vec<Heading<'_>> {
    let mut headings: Vec<_> = (pieces.iter().enumerate())
        .filter_map(|(index, piece)| {
            Some(Heading {
                level: piece.level()?,
                number: None,
                section: None,
                text: piece.text.trim(),
                role: role(&piece.text),
                is_empty: pieces.get(index + 1).is_some_and(Piece::is_heading),
            })
        })
        .collect();
    let labels: Vec<_> = headings.iter().map(|heading| label(heading.text)).collect();
    let has = |wanted: &[&str]| labels.iter().flatten().any(|(label, _)| wanted.contains(label));
    let is_roman = has(&["II"]);
    // "A Simple Model" has no number, unless a B or an A.1 shows that letters number the headings.
    let is_lettered = has(&["B", "A.1"]);
    let body_end = body(&headings).len();
    let is_decimal = |label: &str| label.starts_with(|c: char| c.is_ascii_digit());
    let last_decimal =
        labels[..body_end].iter().rposition(|label| label.is_some_and(|(label, _)| is_decimal(label)));
    let concludes = |heading: &Heading| heading.role == Some(Role::Names(Section::Conclusion));
    let conclusion = headings[..body_end].iter().rposition(concludes);
    let mut next_roman = 0;
    for (index, heading) in headings.iter_mut().enumerate() {
        let Some((label, rest)) = labels[index] else { continue };
        let has_dot = heading.text[label.len()..].starts_with('.');
        let follows = |other: Option<usize>| other.is_some_and(|other| other < index);
        let is_after_body = index > body_end || follows(last_decimal.or(conclusion));
        let is_last_letter = follows(last_decimal) && follows(conclusion) || index > body_end;
        let roman = ROMAN.iter().position(|&known| known == label);
        let number = match roman.filter(|&at| (is_roman || has_dot) && (label.len() > 1 || at == next_roman))
        {
            Some(at) => {
                next_roman = at + 1;
                Number::Body(1)
            }
            None if is_decimal(label) && is_roman => Number::Body(depth(label).max(3)),
            None if is_decimal(label) => Number::Body(depth(label)),
            None if !is_lettered && !has_dot && !is_last_letter => continue,
            None if is_roman => Number::Body(2),
            None if is_after_body => Number::Appendix(depth(label)),
            None => continue,
        };
        heading.number = Some(number);
        heading.section = label.split('.').next().and_then(|first| first.parse().ok()).filter(|_| !is_roman);
        heading.text = rest;
        heading.role = role(rest);
    }
    find_unmarked_appendix(&mut headings[..body_end]);
    headings
}

/// After a numbered conclusion, numbers that start again, or a heading such as "Proofs" with none, open the appendix.
fn find_unmarked_appendix(headings: &mut [Heading]) {
    #[rustfmt::skip]
    const OPENINGS: &[&str] = &[
        "proof", "derivation", "additional", "implementation detail", "experimental detail", "training detail",
        "hyperparameter", "details of", "s1", "s.1",
    ];
    let concludes = |heading: &Heading| {
        heading.role == Some(Role::Names(Section::Conclusion)) && heading.number == Some(Number::Body(1))
    };
    let Some(conclusion) = headings.iter().rposition(concludes) else { return };
    let last = headings[conclusion].section;
    let mut after = headings[conclusion + 1..].iter_mut().take_while(|heading| heading.section <= last);
    let opens = |heading: &&mut Heading| match heading.number {
        Some(Number::Body(1)) => heading.section == Some(1) && last > Some(2) && heading.role.is_none(),
        None => OPENINGS.iter().any(|start| heading.text.to_lowercase().starts_with(start)),
        _ => false,
    };
    if let Some(first) = after.find(opens) {
        first.number = Some(Number::Appendix(1));
    }
}

/// The headings before the bibliography.
fn body<'a, 'b>(headings: &'a [Heading<'b>]) -> &'a [Heading<'b>] {
    let ends = |heading: &Heading| {
        matches!(heading.role, Some(Role::Drop(DropReason::References | DropReason::Checklist)))
    };
    &headings[..headings.iter().position(ends).unwrap_or(headings.len())]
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
    let last_numbered =
        body(headings).iter().rposition(|heading| matches!(heading.number, Some(Number::Body(_))));
    let mut above = 0;
    let mut section = None;
    let level = |(index, heading): (usize, &Heading)| {
        let is_after = last_numbered.is_some_and(|last| last < index);
        let stands_alone = match heading.role {
            Some(Role::Names(Section::Abstract)) => above == 0,
            Some(Role::Drop(_) | Role::Names(Section::Conclusion | Section::RelatedWork)) => {
                top.is_none() && is_after
            }
            // With a full stop, it is a paragraph's bold opening.
            Some(Role::Caveats) => top.is_none() && is_after && !heading.text.ends_with(['.', ':']),
            Some(Role::Outlook) => {
                top.is_none() && is_after && matches!(headings[index - 1].role, Some(Role::Drop(_)))
            }
            _ => false,
        };
        // A subsection whose section's heading was lost must not follow the section before.
        let is_orphan = heading.section.is_some() && section.is_some() && heading.section > section;
        section = heading.section.or(section);
        let level = match (top, heading.number) {
            _ if stands_alone || is_orphan && heading.number != Some(Number::Body(1)) => 1,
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
    let mut levels: Vec<_> = headings.iter().enumerate().map(level).collect();
    let is_flat =
        levels.iter().zip(body(headings)).all(|(&level, heading)| level == 1 && heading.number.is_none());
    if is_flat {
        nest_by_name(body(headings), &mut levels);
    }
    levels
}

/// Where headings have neither numbers nor levels, finds the subsections by their case and their neighbours.
fn nest_by_name(headings: &[Heading], levels: &mut [u8]) {
    let is_named = |heading: &&Heading| match heading.role {
        Some(Role::Names(section)) => section != Section::Abstract,
        role => role == Some(Role::Closing),
    };
    let capitals = headings.iter().filter(is_named).filter(|heading| is_in_capitals(heading.text)).count();
    if capitals >= 2 && capitals * 2 > headings.iter().filter(is_named).count() {
        let first = headings.iter().position(|heading| is_named(&heading) && is_in_capitals(heading.text));
        for (heading, level) in headings.iter().zip(levels).skip(first.unwrap_or(0)) {
            let is_own = matches!(heading.role, Some(Role::Drop(_) | Role::Caveats));
            *level = if is_in_capitals(heading.text) || is_own { 1 } else { 2 };
        }
        return;
    }
    let mut start = 0;
    for group in headings.chunk_by(|_, next| next.role.is_none()) {
        let next = headings.get(start + group.len());
        let precedes_methods = next.is_some_and(|next| crate::segment::names_methods(next.text));
        let children = match group[0].role {
            Some(Role::Closing | Role::Names(Section::Methods)) => group.len(),
            Some(Role::Names(Section::Abstract) | Role::Drop(_)) | None => 0,
            _ if !group[0].is_empty => 0,
            _ if precedes_methods => group.len(),
            // A section with no text of its own has two subsections at least. What follows may be the method.
            _ => 2,
        };
        levels[start + 1..start + group.len()].iter_mut().take(children).for_each(|level| *level = 2);
        start += group.len();
    }
}

/// Takes the numbers off the headings, and gives them their true levels.
pub(super) fn blocks(pieces: Vec<Piece>) -> Vec<Block> {
    let headings = headings(&pieces);
    let settled: Vec<_> = headings
        .iter()
        .zip(levels(&headings))
        .map(|(heading, level)| (heading.number, level, heading.text.to_owned()))
        .collect();
    let mut settled = settled.into_iter();
    let mut blocks = Vec::new();
    let mut in_appendix = false;
    for piece in pieces {
        match piece.kind {
            Kind::Appendix => blocks.push(Block::Appendix),
            Kind::Heading { .. } => {
                let Some((number, level, text)) = settled.next().filter(|(.., text)| !text.is_empty()) else {
                    continue;
                };
                if matches!(number, Some(Number::Appendix(_))) && !std::mem::replace(&mut in_appendix, true) {
                    blocks.push(Block::Appendix);
                }
                blocks.push(Block::Heading { level, text });
            }
            _ => blocks.push(Block::Paragraph(marked(piece))),
        }
    }
    blocks
}

fn marked(piece: Piece) -> String {
    let lead = piece.lead().len();
    let mut text = piece.text;
    if lead > 0 {
        text.insert(lead, marks::LEAD);
    }
    text.insert_str(0, &piece.page.map(marks::page).unwrap_or_default());
    text
}
