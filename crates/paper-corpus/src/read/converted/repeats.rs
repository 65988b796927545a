//! Text that a converter gives more than once.

use paper_text::prose::letters_and_digits;
use rustc_hash::FxHashMap;

use super::labels::{is_numbered, role};
use super::piece::{Kind, Piece};
use super::shape::ends_sentence;

const LONGEST_HEADER: usize = 160;
/// A line that stands alone this often is a running header.
const FEWEST_REPEATS: usize = 3;
/// A sentence with fewer letters than this may well come twice.
const SHORTEST_COPY: usize = 40;
/// How many letters back a first copy is looked for: about a page.
const MEMORY: usize = 5000;

/// Drops running headers. The first is kept if it stands at the top, where it may be the title.
pub(super) fn remove_running_headers(pieces: &mut Vec<Piece>) {
    let key = |piece: &Piece| {
        let text = piece.text.trim_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
        let may_be_header = match piece.kind {
            Kind::Heading { .. } => {
                text.split(' ').count() > 3 && !is_numbered(&piece.text) && role(text).is_none()
            }
            Kind::Paragraph => {
                !ends_sentence(text) && !text.ends_with([':', ',']) && text.split(' ').count() > 2
            }
            _ => false,
        };
        (text.len() < LONGEST_HEADER && text.starts_with(char::is_uppercase) && may_be_header)
            .then(|| text.to_owned())
    };
    let keys: Vec<_> = pieces.iter().map(key).collect();
    // Authors above the abstract repeat their affiliations.
    let opening = pieces.iter().position(|piece| piece.is_heading() && role(&piece.text).is_some());
    let front = opening.unwrap_or(1).min(keys.len());
    let mut counts = FxHashMap::<&str, usize>::default();
    for key in keys[front..].iter().flatten() {
        *counts.entry(key).or_default() += 1;
    }
    let mut is_header = keys.iter().enumerate().map(|(index, key)| {
        index >= front && key.as_ref().is_some_and(|key| counts[key.as_str()] >= FEWEST_REPEATS)
    });
    pieces.retain(|_| is_header.next() != Some(true));
}

/// Drops the sentences that the last page already has. Margin numbers make some converters read a passage twice.
pub(super) fn remove_second_copies(pieces: &mut [Piece]) {
    let mut recent = String::new();
    for piece in pieces.iter_mut().filter(|piece| piece.is_text()) {
        let sentences = paper_text::sentences(&piece.text);
        let mut kept = Vec::new();
        for sentence in &sentences {
            let letters = letters_and_digits(sentence);
            let page = &recent[recent.ceil_char_boundary(recent.len().saturating_sub(MEMORY))..];
            if letters.len() < SHORTEST_COPY || !page.contains(&letters) {
                recent.push_str(&letters);
                kept.push(*sentence);
            }
        }
        if kept.len() < sentences.len() {
            piece.text = kept.join(" ");
            piece.lead = 0;
        }
    }
}
