//! Drops notices, captions, footnotes and the debris of figures, and mends the paragraphs that they cut in two.

use super::hyphens::Hyphens;
use super::labels::role;
use super::notices::is_notice;
use super::piece::{Kind, Origin, Piece, RAISED};
use super::shape::{after_bullet, caption_mark, ends_sentence, is_code};
use crate::DropReason;
use crate::segment::bibliography::split_label;
use crate::segment::keywords::after_label;
use crate::segment::{Role, marks};

const FOOTNOTE_MARKS: [&str; 6] = ["∗", "†", "‡", "⋆", "¶", "Footnote "];
const LONGEST_NOTE: usize = 400;

/// The headings and the prose, with each paragraph whole and on one line.
pub(super) fn prose(pieces: &[Piece], origin: Origin) -> Vec<Piece> {
    let hyphens = Hyphens::new(pieces.iter().map(|piece| piece.text.as_str()));
    let pieces: Vec<_> = pieces.iter().flat_map(|piece| cut_at_asides(piece, origin)).collect();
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

/// A converter that reads a page as one block leaves its captions and notices on lines of their own.
fn cut_at_asides(piece: &Piece, origin: Origin) -> Vec<Piece> {
    let breaks = piece.text.match_indices('\n').map(|(at, _)| at).filter(|_| origin == Origin::Converted && piece.is_text());
    let is_aside = |at: &usize| {
        let line = piece.text[at + 1..].lines().next().unwrap_or_default().trim();
        caption_mark(line) == Some(':') || !line.starts_with(char::is_lowercase) && is_notice(line)
    };
    let cuts: Vec<_> = [0].into_iter().chain(breaks.filter(is_aside)).chain([piece.text.len()]).collect();
    cuts.windows(2).map(|pair| piece.part(piece.kind, pair[0]..pair[1])).collect()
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
            _ if is_notice(&text) => {}
            _ => kept.push(Piece::new(Kind::Paragraph, text).on(piece.page)),
        }
    }
}

fn is_aside(text: &str, by_float: bool) -> bool {
    is_caption(text)
        || by_float && is_caption_part(text)
        || FOOTNOTE_MARKS.iter().any(|mark| text.starts_with(mark))
        || !text.contains(char::is_alphabetic)
        || is_notice(text)
}

/// "Figure 2: …", "TABLE IV" and "Algorithm 1 Training", but not "Figure 2 shows".
fn is_caption(text: &str) -> bool {
    let is_named_by_a_symbol = || {
        let mut words = text.split(' ').skip(1);
        words.next().is_some_and(|number| number.parse::<u8>().is_ok())
            && words.next().is_some_and(|word| !word.starts_with(|c: char| c.is_ascii()))
    };
    caption_mark(text).is_some()
        || text.starts_with("Table: ")
        || is_algorithm(text) && is_named_by_a_symbol()
}

/// Drops a caption that follows a sentence in its paragraph. Only its first sentence can be told from the prose.
fn without_captions(text: &str) -> String {
    let is_caption = |text: &str| caption_mark(text) == Some(':') && !is_algorithm(text);
    let mut starts = [". Fig", ". Tab"].into_iter().flat_map(|start| text.match_indices(start));
    if !starts.any(|(at, _)| is_caption(&text[at + 2..])) {
        return text.to_owned();
    }
    let mut sentences = paper_text::sentences(text);
    sentences.retain(|sentence| !is_caption(sentence));
    sentences.join(" ")
}

fn is_algorithm(caption: &str) -> bool {
    caption.starts_with("Algorithm")
}

/// "(b) Recall", or a caption behind the labels of its figure's axes.
fn is_caption_part(text: &str) -> bool {
    let is_panel = matches!(text.as_bytes(), [b'(', b'a'..=b'h', b')', ..]) && text.len() < LONGEST_NOTE;
    let inner = text.split_once(": ").and_then(|(before, _)| before.rsplit_once(" Figure "));
    let is_labels = |text: &str| text.split(' ').all(|word| !word.starts_with(char::is_lowercase));
    is_panel || inner.is_some_and(|(before, number)| number.parse::<u8>().is_ok() && is_labels(before))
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
