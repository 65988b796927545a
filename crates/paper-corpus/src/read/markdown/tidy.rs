//! Drops captions, footnotes and the debris of figures, and mends the paragraphs that they cut in two.

use super::front::opens_body;
use super::item::Item;
use super::parse::MARK;
use crate::Section;
use crate::read::converted::{Piece, is_numbered, role};
use crate::read::plain_text::shape::{caption_mark, ends_sentence, is_code};
use crate::segment::Role;

const FOOTNOTE_MARKS: [&str; 7] = ["∗", "†", "‡", "⋆", "¶", "Footnote ", "[MISSING_PAGE"];
const LONGEST_HEADING: usize = 80;
const LONGEST_NOTE: usize = 400;

/// Makes headings of bold lines that name a section, and of an abstract's run-in label.
pub(super) fn promote_headings(items: Vec<Item>) -> Vec<Item> {
    let first_marked = items.iter().position(opens_body);
    let level =
        first_marked.map_or(2, |at| if let Item::Heading { level, .. } = items[at] { level } else { 2 });
    let mut promoted = Vec::with_capacity(items.len());
    for (index, item) in items.into_iter().enumerate() {
        let Item::Paragraph { text, bold } = &item else {
            promoted.push(item);
            continue;
        };
        let in_front = first_marked.is_none_or(|first| index < first);
        let is_line = text.len() <= LONGEST_HEADING
            && !text.contains('\n')
            && (*bold == text.len() || first_marked.is_none());
        // Among marked headings, a bold "Limitations" is a paragraph's label, but "References" ends the body.
        let names_a_part = || match role(text) {
            Some(Role::Drop(_)) => true,
            other => first_marked.is_none() && (other.is_some() || *bold > 0),
        };
        if let Some(rest) = after_abstract_label(text, *bold).filter(|_| in_front) {
            promoted.push(Item::Heading { level, text: "Abstract".into() });
            promoted.push(Item::Paragraph { text: rest.into(), bold: 0 });
        } else if is_line
            && (is_numbered(text) && !text.ends_with('.')
                || names_a_part() && (index > 1 || role(text).is_some()))
        {
            promoted.push(Item::Heading { level, text: text.clone() });
        } else {
            promoted.push(item);
        }
    }
    promoted
}

fn after_abstract_label(text: &str, bold: usize) -> Option<&str> {
    let (label, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let is_label = label.len() < 10 && role(label) == Some(Role::Names(Section::Abstract));
    let stripped = rest.trim_start_matches([' ', '.', ':', '—', '–', '-', '\n']);
    let is_set_off = bold > 0 || !stripped.starts_with(char::is_lowercase);
    (is_label && is_set_off).then_some(stripped)
}

pub(super) fn pieces(items: Vec<Item>, is_converted: bool) -> Vec<Piece> {
    let is_float = |index: Option<usize>| index.and_then(|index| items.get(index)) == Some(&Item::Float);
    let (mut pieces, mut in_algorithm) = (Vec::new(), false);
    for (index, item) in items.iter().enumerate() {
        let (text, is_listed) = match item {
            Item::Float => continue,
            Item::Heading { text, .. } if is_caption(text) => {
                in_algorithm = is_algorithm(text);
                continue;
            }
            Item::Heading { level, text } => {
                pieces.push(Piece::Heading { level: *level, text: text.replace(MARK, "") });
                in_algorithm = false;
                continue;
            }
            Item::Paragraph { text, .. } => (text, false),
            Item::Listed(text) => (text, true),
        };
        let text = text.replace(MARK, "").replace('\n', " ");
        in_algorithm =
            in_algorithm && (is_listed || is_code(&text)) || is_caption(&text) && is_algorithm(&text);
        let by_float = is_float(index.checked_sub(1)) || is_float(Some(index + 1));
        let dropped = in_algorithm
            || is_caption(&text)
            || by_float && is_caption_part(&text)
            || FOOTNOTE_MARKS.iter().any(|mark| text.starts_with(mark))
            || !text.contains(char::is_alphabetic)
            || is_converted && !is_listed && (is_debris(&text) || is_numbered_footnote(&text));
        match pieces.last_mut() {
            _ if dropped => {}
            Some(Piece::Paragraph(open)) if (is_converted || !is_listed) && continues(open, &text) => {
                open.extend([" ", &text])
            }
            _ => pieces.push(Piece::Paragraph(text)),
        }
    }
    pieces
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

fn is_closed(text: &str) -> bool {
    ends_sentence(text) || text.ends_with(':')
}

fn is_debris(text: &str) -> bool {
    let is_word = |word: &&str| {
        word.chars().count() > 1 && word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic)
    };
    let words = text.split_whitespace().filter(is_word).count();
    words == 0 || words < 4 && !is_closed(text)
}

fn is_numbered_footnote(text: &str) -> bool {
    let starts_a_note = |rest: &str| rest.starts_with(char::is_uppercase) || rest.starts_with("http");
    text.len() < LONGEST_NOTE
        && text
            .split_once(' ')
            .is_some_and(|(mark, rest)| mark.parse::<u8>().is_ok_and(|n| n < 30) && starts_a_note(rest))
}

fn continues(open: &str, next: &str) -> bool {
    !is_closed(open) && next.starts_with(char::is_lowercase)
}
