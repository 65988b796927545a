//! Drops notices, captions, footnotes and the debris of figures, and mends the paragraphs that they cut in two.

use super::asides::{LONGEST_NOTE, is_algorithm, is_aside, is_caption, without_captions};
use super::hyphens::Hyphens;
use super::labels::role;
use super::notices::is_notice;
use super::piece::{Kind, Origin, Piece, RAISED};
use super::shape::{after_bullet, ends_sentence, is_code};
use crate::DropReason;
use crate::segment::bibliography::{opens_with_authors, split_label};
use crate::segment::keywords::after_label;
use crate::segment::{Role, is_thanks, marks};

/// The headings and the prose, with each paragraph whole and on one line.
pub(super) fn prose(pieces: &[Piece], origin: Origin) -> Vec<Piece> {
    let hyphens = Hyphens::new(pieces.iter().map(|piece| piece.text.as_str()));
    let is_float = |index: usize| pieces.get(index).is_some_and(|piece| piece.kind == Kind::Float);
    let mut kept: Vec<Piece> = Vec::new();
    let mut in_algorithm = false;
    let mut in_references = false;
    let mut follows_label = false;
    for (index, piece) in pieces.iter().enumerate() {
        let text = hyphens.mend(&piece.text.replace(RAISED, ""));
        let is_listed = piece.kind == Kind::Listed;
        match piece.kind {
            Kind::Float | Kind::Entry => {}
            Kind::Heading { .. } if is_caption(&text) => in_algorithm = is_algorithm(&text),
            Kind::Heading { .. } if is_notice(&text) && role(&text).is_none() => {
                follows_label = text.ends_with(':')
            }
            Kind::Heading { .. } | Kind::Appendix => {
                in_algorithm = false;
                follows_label = false;
                in_references = role(&text) == Some(Role::Drop(DropReason::References));
                kept.push(Piece::new(piece.kind, text));
            }
            _ if in_references => add_reference(&mut kept, piece, text, &hyphens),
            _ => {
                let text = if is_listed { after_bullet(&text).unwrap_or(&text) } else { &text };
                in_algorithm =
                    in_algorithm && (is_listed || is_code(text)) || is_caption(text) && is_algorithm(text);
                let by_float = is_float(index.wrapping_sub(1)) || is_float(index + 1);
                let keywords = after_label(text);
                let is_dropped = in_algorithm
                    || keywords.is_some()
                    || follows_label && text.len() < LONGEST_NOTE && !is_sentence(text)
                    || is_aside(text, by_float)
                    // A first page's footnote on funding, in the middle of a sentence.
                    || is_thanks(text) && kept.last().is_some_and(|open| open.is_text() && !is_closed(&open.text))
                    || origin == Origin::Converted
                        && !is_listed
                        && (is_debris(text) || is_numbered_footnote(text));
                follows_label = keywords == Some("");
                if !is_dropped {
                    let may_continue = origin == Origin::Converted || !is_listed;
                    add_paragraph(&mut kept, piece, without_captions(text), may_continue, &hyphens);
                }
            }
        }
    }
    kept
}

fn add_paragraph(kept: &mut Vec<Piece>, piece: &Piece, text: String, may_continue: bool, hyphens: &Hyphens) {
    match kept.last_mut() {
        Some(open) if may_continue && open.is_text() && continues(&open.text, &text) => {
            hyphens.prepare(&mut open.text, &text);
            open.text.extend(piece.page.filter(|&page| Some(page) != open.page).map(marks::page));
            open.text.push_str(&text);
        }
        _ => {
            let lead = if text.starts_with(piece.lead().trim_end()) { piece.lead } else { 0 };
            kept.push(Piece { kind: Kind::Paragraph, text, lead, page: piece.page });
        }
    }
}

/// An entry is kept as it is, unless it is a page's furniture or the second half of the one before.
fn add_reference(kept: &mut Vec<Piece>, piece: &Piece, text: String, hyphens: &Hyphens) {
    if text.contains(char::is_alphabetic) && !is_caption(&text) {
        match kept.last_mut().filter(|open| open.is_text() && split_label(&text).is_none()) {
            Some(open) if continues(&open.text, &text) => hyphens.append(&mut open.text, &text),
            _ if is_notice(&text) && split_label(&text).is_none() && !opens_with_authors(&text, 2) => {}
            _ => kept.push(Piece::new(Kind::Paragraph, text).on(piece.page)),
        }
    }
}

fn is_sentence(text: &str) -> bool {
    ends_sentence(text) && text.split([',', ';', '·']).any(|part| part.split(' ').count() > 6)
}

fn is_closed(text: &str) -> bool {
    ends_sentence(text) || text.ends_with(':')
}

fn is_debris(text: &str) -> bool {
    let is_word = |word: &&str| {
        word.chars().count() > 1 && word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic)
    };
    let words = text.split_whitespace().filter(is_word).take(4).count();
    words == 0 || words < 4 && !is_closed(text)
}

fn is_numbered_footnote(text: &str) -> bool {
    let starts_a_note = |rest: &str| rest.starts_with(char::is_uppercase) || rest.starts_with("http");
    text.len() < LONGEST_NOTE
        && text
            .split_once(' ')
            .is_some_and(|(mark, rest)| mark.parse::<u8>().is_ok_and(|n| n < 30) && starts_a_note(rest))
}

/// Whether `next` is the rest of a sentence that a page, a float or a formula cut short.
fn continues(open: &str, next: &str) -> bool {
    let last_word = &open[open.floor_char_boundary(open.len().saturating_sub(8))..];
    let needs_more = [" the", " a", " an", " of", " and", " in", " to", " with", " from"]
        .iter()
        .any(|word| last_word.ends_with(word));
    !is_closed(open) && (next.starts_with(char::is_lowercase) || needs_more)
}
