//! Headings that a converter ran into its paragraphs, as in "…is shown. 2 RELATED WORK Earlier counts…".
//!
//! Margin numbers cause this, so it is common in submissions. A numbered one counts only if it fits among the
//! paper's other numbers.

use std::ops::Range;

use super::labels::role;
use super::numbering::{Number, Style, best_run};
use super::piece::{Kind, Piece};
use super::run_on::{Candidate, candidates};
use crate::segment::Role;
use crate::{DropReason, Section};

/// A marked heading outweighs any that is only guessed.
const MARKED_WEIGHT: i32 = 12;
const REFERENCES: Option<Role> = Some(Role::Drop(DropReason::References));

/// A heading in the piece at this index. A marked one has no candidate.
struct Found {
    piece: usize,
    number: Option<Number>,
    role: Option<Role>,
    candidate: Option<Candidate>,
}

/// Cuts the paragraphs at their headings, and says whether any of the body's was buried.
pub(super) fn uncover(pieces: Vec<Piece>) -> (Vec<Piece>, bool) {
    let pieces: Vec<_> = pieces.into_iter().flat_map(without_its_paragraph).collect();
    let found = survey(&pieces);
    let mut is_chosen = numbered(&found, false);
    let is_landmark = |found: &Found| {
        found.candidate.is_some() && matches!(found.role, Some(Role::Names(_) | Role::Closing))
    };
    let is_sick = found.iter().zip(&is_chosen).any(|(found, &is_chosen)| is_chosen && is_landmark(found));
    if is_sick {
        is_chosen = numbered(&found, true);
    }
    let is_sick = choose_unnumbered(&found, &mut is_chosen, is_sick);

    let is_section =
        |found: &&Found| found.candidate.is_none() && found.number.is_some_and(|number| number.level() == 1);
    let model = found
        .iter()
        .find(is_section)
        .or(found.iter().find(|found| found.candidate.is_none() && found.role.is_some()));
    let top = model.and_then(|found| pieces[found.piece].level()).unwrap_or(2);
    let mut chosen = (found.into_iter().zip(is_chosen))
        .filter_map(|(found, is_chosen)| Some((found.piece, found.candidate.filter(|_| is_chosen)?)))
        .peekable();
    let mut cut = Vec::with_capacity(pieces.len());
    for (index, piece) in pieces.into_iter().enumerate() {
        let mut done = 0;
        let text = |range: Range<usize>| {
            Some(piece.part(Kind::Paragraph, range)).filter(|part| !part.text.is_empty())
        };
        while let Some((_, heading)) = chosen.next_if(|(at, _)| *at == index) {
            let level = top.saturating_add(heading.number.map_or(0, |number| number.level() - 1));
            let before = piece.text[done..heading.span.start].trim_end_matches([' ', '#', '>']);
            cut.extend(text(done..done + before.len()));
            done = heading.span.end;
            cut.push(piece.part(Kind::Heading { level }, heading.span));
        }
        cut.extend(if done == 0 { Some(piece) } else { text(done..piece.text.len()) });
    }
    (cut, is_sick)
}

/// A marked heading may have taken in the paragraph after it.
fn without_its_paragraph(piece: Piece) -> Vec<Piece> {
    let is_long = piece.is_heading() && piece.text.ends_with('.') && piece.text.split(' ').count() > 5;
    let first = is_long.then(|| candidates(&piece.text).into_iter().next()).flatten();
    match first.filter(|first| {
        first.span.start == 0 && !first.ends_line && (first.is_capitals || first.role.is_some())
    }) {
        Some(Candidate { span, .. }) => {
            vec![
                piece.part(piece.kind, span.clone()),
                piece.part(Kind::Paragraph, span.end..piece.text.len()),
            ]
        }
        None => vec![piece],
    }
}

/// The marked headings and the candidates, in order.
fn survey(pieces: &[Piece]) -> Vec<Found> {
    let mut found: Vec<Found> = Vec::new();
    let mut in_contents = false;
    for (index, piece) in pieces.iter().enumerate() {
        if piece.is_heading() {
            let number = piece.text.split_once(' ').and_then(|(first, _)| Number::parse(first));
            let role = role(&piece.text);
            in_contents = role == Some(Role::Drop(DropReason::FrontMatter))
                && piece.text.to_lowercase().contains("contents");
            found.push(Found { piece: index, number, role, candidate: None });
        } else if piece.is_text() && !in_contents {
            found.extend(candidates(&piece.text).into_iter().map(|candidate| Found {
                piece: index,
                number: candidate.number,
                role: candidate.role,
                candidate: Some(candidate),
            }));
        }
    }
    found
}

/// Which of them are in the paper's own run of numbers. `may_guess` admits those with no sign but their number.
fn numbered(found: &[Found], may_guess: bool) -> Vec<bool> {
    let is_surely = |found: &Found| found.candidate.as_ref().is_none_or(|candidate| candidate.is_capitals);
    let end =
        found.iter().position(|found| found.role == REFERENCES && is_surely(found)).unwrap_or(found.len());
    let is_section = |found: &&Found| found.number.is_some_and(|number| number.level() == 1);
    let sections = || found[..end].iter().filter(is_section);
    let model =
        sections().find(|found| found.candidate.is_none()).or(sections().find(|found| found.role.is_some()));
    let style = model.and_then(|found| found.number).map_or(Style::Bare, |number| number.style);
    let has_marked_introduction = found
        .iter()
        .any(|found| found.candidate.is_none() && found.role == Some(Role::Names(Section::Introduction)));
    // Where the marked headings have no numbers, a numbered line is an item of a list.
    let is_unnumbered = has_marked_introduction && sections().all(|found| found.candidate.is_some());
    let weigh = |found: &Found| {
        let number = found.number?;
        let Some(candidate) = &found.candidate else { return Some((number, MARKED_WEIGHT)) };
        let is_known = matches!(found.role, Some(Role::Names(_) | Role::Closing | Role::Drop(_)));
        let signs = i32::from(candidate.is_capitals)
            + i32::from(candidate.is_set_off)
            + i32::from(candidate.ends_line);
        let is_credible = if is_known {
            signs >= 1
        } else {
            candidate.is_capitals && signs >= 3 || may_guess && signs >= 1
        };
        let is_in_style = number.level() > 1 || number.style == style;
        (is_credible && is_in_style && (candidate.is_capitals || !is_unnumbered))
            .then_some((number, signs + 4 * i32::from(is_known)))
    };
    let (indices, weighed): (Vec<_>, Vec<_>) =
        (0..end).filter_map(|index| Some((index, weigh(&found[index])?))).unzip();
    let mut is_chosen = vec![false; found.len()];
    best_run(&weighed).into_iter().for_each(|index| is_chosen[indices[index]] = true);
    is_chosen
}

/// Adds the headings that have no number. Returns whether the body's headings are buried, by now.
fn choose_unnumbered(found: &[Found], is_chosen: &mut [bool], mut is_sick: bool) -> bool {
    let is_heading = |index: &usize| is_chosen[*index] || found[*index].candidate.is_none();
    let last_numbered = (0..found.len()).filter(is_heading).rfind(|&index| found[index].number.is_some());
    let has = |section| {
        (0..found.len()).filter(is_heading).any(|index| found[index].role == Some(Role::Names(section)))
    };
    let mut has_abstract = has(Section::Abstract);
    let mut has_introduction = has(Section::Introduction);
    let has_related_work = has(Section::RelatedWork);
    let has_conclusion = has(Section::Conclusion);
    // The parts of a structured abstract are no sections.
    let mut in_body = false;
    let mut has_ended = false;
    for (index, found) in found.iter().enumerate() {
        if let Some(candidate) = found.candidate.as_ref().filter(|_| found.number.is_none()) {
            let is_in_tail = last_numbered.is_none_or(|last| last < index);
            let is_plain = candidate.is_set_off && (candidate.is_capitals || is_sick)
                || is_sick && candidate.is_capitals;
            is_chosen[index] = is_plain
                && match found.role {
                    Some(Role::Drop(DropReason::Appendix)) => in_body && is_in_tail && candidate.is_capitals,
                    _ if has_ended => false,
                    Some(Role::Names(Section::Abstract)) => !in_body && !has_abstract,
                    Some(Role::Names(Section::Introduction)) => !in_body && !has_introduction,
                    Some(Role::Names(Section::Conclusion)) => in_body && is_in_tail && !has_conclusion,
                    Some(Role::Names(Section::RelatedWork)) => in_body && is_sick && !has_related_work,
                    Some(Role::Drop(DropReason::FrontMatter)) => false,
                    Some(Role::Drop(_)) => in_body && is_in_tail,
                    Some(Role::Caveats) => in_body && is_in_tail && is_sick && candidate.ends_line,
                    _ => {
                        in_body
                            && is_sick
                            && last_numbered.is_none()
                            && candidate.is_capitals
                            && candidate.is_set_off
                    }
                };
            has_abstract |= is_chosen[index] && found.role == Some(Role::Names(Section::Abstract));
            let is_introduction = is_chosen[index] && found.role == Some(Role::Names(Section::Introduction));
            has_introduction |= is_introduction;
            is_sick |= is_introduction;
        }
        if is_chosen[index] || found.candidate.is_none() {
            let is_front = matches!(found.role, None | Some(Role::Names(Section::Abstract) | Role::Drop(_)));
            in_body |= found.number.is_some() || !is_front;
            has_ended |= in_body && found.role == REFERENCES;
        }
    }
    is_sick
}
