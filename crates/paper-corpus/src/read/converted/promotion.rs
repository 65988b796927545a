//! Headings that the markup leaves as paragraphs: bold lines, and the label that opens an abstract.

use super::front::opens_body;
use super::labels::{is_numbered, role};
use super::piece::{Kind, Piece};
use super::shape::ends_sentence;
use crate::Section;
use crate::segment::Role;

const LONGEST_HEADING: usize = 80;

/// Where the first heading of the body is, and a heading at its level.
fn first_heading(pieces: &[Piece]) -> (Option<usize>, Kind) {
    let first = pieces.iter().position(opens_body);
    (first, first.map_or(Kind::Heading { level: 2 }, |at| pieces[at].kind))
}

/// Gives the "Abstract" of "Abstract—We count" a heading of its own.
pub(super) fn promote_abstract(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let (first, kind) = first_heading(&pieces);
    let mut front = pieces[..first.unwrap_or(pieces.len())].iter().enumerate();
    if let Some((index, start)) = front.find_map(|(index, piece)| Some((index, after_abstract_label(piece)?)))
    {
        let text = pieces[index].part(Kind::Paragraph, start..pieces[index].text.len());
        pieces.splice(index..=index, [Piece::new(kind, "Abstract"), text]);
    }
    pieces
}

/// Where the text starts, if the paragraph opens with the label.
fn after_abstract_label(piece: &Piece) -> Option<usize> {
    let text = &piece.text;
    let (label, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let is_label = label.len() < 10 && role(label) == Some(Role::Names(Section::Abstract));
    let stripped = rest.trim_start_matches([' ', '.', ':', '—', '–', '-', '\n']);
    let is_set_off = piece.lead > 0 || !stripped.starts_with(char::is_lowercase);
    (piece.kind == Kind::Paragraph && is_label && is_set_off).then_some(text.len() - stripped.len())
}

/// Makes headings of the bold or numbered lines that name a section.
pub(super) fn promote_lines(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let is_abstract = |piece: &Piece| role(&piece.text) == Some(Role::Names(Section::Abstract));
    let (_, kind) = first_heading(&pieces);
    let has_marked = pieces.iter().any(|piece| opens_body(piece) && !is_abstract(piece));
    let has_numbered = pieces.iter().any(|piece| piece.is_heading() && is_numbered(&piece.text));
    for (index, piece) in pieces.iter_mut().enumerate() {
        let text = &piece.text;
        // "**Conclusion.** Many came." is a heading and its paragraph, however short.
        let lead = piece.lead().trim_end();
        let runs_in = lead.ends_with(['.', ':']) && lead.contains(char::is_lowercase) && ends_sentence(text);
        let is_line = piece.kind == Kind::Paragraph
            && text.len() <= LONGEST_HEADING
            && !text.contains('\n')
            && (piece.lead >= text.len() || !has_marked && !runs_in);
        // Among marked headings, a bold "Limitations" is a paragraph's label, but "References" ends the body.
        let names_a_part = || match role(text) {
            Some(Role::Drop(_)) => true,
            Some(_) => !has_marked && !has_numbered,
            None => !has_marked && piece.lead >= text.len() && index > 1,
        };
        if is_line && (is_numbered(text) && !text.ends_with('.') || names_a_part()) {
            piece.kind = kind;
        }
    }
    pieces
}
