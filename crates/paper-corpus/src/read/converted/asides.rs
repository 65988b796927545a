//! What interrupts the prose: captions, footnotes and notices.

use super::notices::is_notice;
use super::piece::Piece;
use super::shape::{caption_mark, ends_sentence, is_page_number};

const FOOTNOTE_MARKS: [&str; 6] = ["∗", "†", "‡", "⋆", "¶", "Footnote "];
pub(super) const LONGEST_NOTE: usize = 400;

/// A converter that reads a page as one block runs its asides into the prose. This gives each a piece of its own.
pub(super) fn cut_out(piece: &Piece) -> Vec<Piece> {
    if !piece.is_text() {
        return vec![piece.clone()];
    }
    let opens_aside = |at: &usize| {
        let line = piece.text[at + 1..].lines().next().unwrap_or_default().trim();
        caption_mark(line) == Some(':') || !line.starts_with(char::is_lowercase) && is_notice(line)
    };
    let breaks = piece.text.match_indices('\n').map(|(at, _)| at).filter(opens_aside);
    let starts: Vec<_> = [0].into_iter().chain(breaks).chain([piece.text.len()]).collect();
    let parts = starts.windows(2).flat_map(|pair| {
        let end = pair[0] + aside_length(&piece.text[pair[0]..pair[1]]);
        [pair[0]..end, end..pair[1]]
    });
    parts.map(|range| piece.part(piece.kind, range)).filter(|part| !part.text.is_empty()).collect()
}

/// Nothing shows where an aside ends, so a long one is taken to end early: it costs less to keep the rest of a
/// caption than to lose the rest of a page.
fn aside_length(text: &str) -> usize {
    let opening = text.trim_start();
    if text.len() <= LONGEST_NOTE
        || !is_aside(&opening[..opening.floor_char_boundary(LONGEST_NOTE / 4)], false)
    {
        return text.len();
    }
    let near = &text[..text.floor_char_boundary(LONGEST_NOTE)];
    let line = near.match_indices('\n').map(|(at, _)| at).find(|&at| ends_sentence(text[..at].trim_end()));
    let sentence = || near.rfind(". ").map(|at| at + 1);
    line.or_else(sentence).unwrap_or(near.len())
}

pub(super) fn is_aside(text: &str, by_float: bool) -> bool {
    is_caption(text)
        || by_float && is_caption_part(text)
        || FOOTNOTE_MARKS.iter().any(|mark| text.starts_with(mark))
        || !text.contains(char::is_alphabetic)
        || is_page_number(text)
        || is_notice(text)
}

/// "Figure 2: …", "TABLE IV" and "Algorithm 1 Training", but not "Figure 2 shows".
pub(super) fn is_caption(text: &str) -> bool {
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
pub(super) fn without_captions(text: &str) -> String {
    let is_caption = |text: &str| caption_mark(text) == Some(':') && !is_algorithm(text);
    let mut starts = [". Fig", ". Tab"].into_iter().flat_map(|start| text.match_indices(start));
    if !starts.any(|(at, _)| is_caption(&text[at + 2..])) {
        return text.to_owned();
    }
    let mut sentences = paper_text::sentences(text);
    sentences.retain(|sentence| !is_caption(sentence));
    sentences.join(" ")
}

pub(super) fn is_algorithm(caption: &str) -> bool {
    caption.starts_with("Algorithm")
}

/// "(b) Recall", or a caption behind the labels of its figure's axes.
fn is_caption_part(text: &str) -> bool {
    let is_panel = matches!(text.as_bytes(), [b'(', b'a'..=b'h', b')', ..]) && text.len() < LONGEST_NOTE;
    let inner = text.split_once(": ").and_then(|(before, _)| before.rsplit_once(" Figure "));
    let is_labels = |text: &str| text.split(' ').all(|word| !word.starts_with(char::is_lowercase));
    is_panel || inner.is_some_and(|(before, number)| number.parse::<u8>().is_ok() && is_labels(before))
}
