//! From paragraphs of lines to pieces of text.

use super::inline::Inline;
use super::paragraphs::Paragraph;
use crate::read::converted::numbering::Number;
use crate::read::converted::{Hyphens, Kind, Piece};
use crate::read::pdf::font::Fonts;
use crate::read::pdf::line::{Line, Run, text_of};
use crate::read::pdf::run_in::lead;
use crate::segment::marks;

/// In ems. LaTeX leaves one em after a heading that runs in, and a space after words that are only bold.
const AFTER_HEADING: f32 = 0.85;
const RUN_IN_LEVEL: u8 = 4;
/// The labels of statements, which are no words of the author's.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Remark", "Assumption", "Example", "Proof", "Claim",
    "Conjecture",
];

pub(super) struct Writer<'a> {
    inline: Inline<'a>,
    hyphens: Hyphens<'a>,
    fonts: &'a Fonts,
}

fn page(line: &Line) -> Option<u32> {
    line.page.try_into().ok()
}

/// Whether the line opens with words in another type, and room after them.
fn ends_heading(line: &Line, fonts: &Fonts) -> bool {
    let length = lead(line, fonts);
    length > 0 && line.runs.get(length).is_some_and(|run| run.gap >= AFTER_HEADING * line.size)
}

impl<'a> Writer<'a> {
    pub fn new(lines: &'a [Line], inline: Inline<'a>, fonts: &'a Fonts) -> Self {
        Self { inline, hyphens: Hyphens::new(lines.iter().map(|line| line.text.as_str())), fonts }
    }

    /// An entry as it is printed. A link that was broken at a line's end is whole again.
    pub fn entry(&self, lines: &[&Line]) -> Piece {
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate() {
            let is_typed = index > 0 && self.is_typed_across(lines[index - 1], line);
            self.prepare(&mut text, &line.text, is_typed);
            text.push_str(&line.text);
        }
        Piece::new(Kind::Entry, text).on(page(lines[0]))
    }

    /// The pieces of neighbouring paragraphs. With `has_headings`, an opening may be a heading of its own.
    pub fn paragraphs(&self, paragraphs: &[Paragraph], has_headings: bool) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for parts in paragraphs.chunk_by(|_, part| part.is_resumed) {
            let all: Vec<&Line> = parts.iter().flat_map(|part| part.lines.iter().copied()).collect();
            let is_all_lead =
                |line: &Line| self.fonts[line.font].is_bold && lead(line, self.fonts) == line.runs.len();
            let wraps =
                has_headings && all.len() > 1 && is_all_lead(all[0]) && ends_heading(all[1], self.fonts);
            let first = all[usize::from(wraps)];

            let (opening, rest) = first.runs.split_at(lead(first, self.fonts));
            let mut label = if wraps { all[0].text.clone() } else { String::new() };
            self.prepare(&mut label, &text_of(opening), false);
            label.push_str(&text_of(opening));
            let first_word = label.split([' ', '.', ':']).next().unwrap_or_default();
            let number = label.split_once(' ').and_then(|(number, _)| Number::parse(number));

            let level = match number {
                Some(number) if number.level() > 1 && !rest.is_empty() => Some(number.level()),
                _ if wraps => Some(RUN_IN_LEVEL),
                None if ends_heading(first, self.fonts) && label.starts_with(char::is_uppercase) => {
                    Some(RUN_IN_LEVEL)
                }
                _ => None,
            };
            let is_statement = STATEMENTS.contains(&first_word) && !rest.is_empty();
            let mut piece =
                Piece::new(if parts[0].is_item { Kind::Listed } else { Kind::Paragraph }, "").on(page(first));
            if is_statement {
                piece.text = self.inline.text(first, rest).trim_start_matches(['.', ':', ' ']).to_owned();
            } else if let Some(level) = level.filter(|_| has_headings) {
                pieces.push(Piece::new(Kind::Heading { level }, label).on(page(first)));
                piece.text = self.inline.text(first, rest);
            } else {
                piece.text = self.inline.text(first, &first.runs);
                piece.lead = if !rest.is_empty() && piece.text.starts_with(&label) { label.len() } else { 0 };
            }
            for pair in all[usize::from(wraps)..].windows(2) {
                let words = self.inline.text(pair[1], &pair[1].runs);
                self.prepare(&mut piece.text, &words, self.is_typed_across(pair[0], pair[1]));
                piece.text.extend(page(pair[1]).filter(|_| pair[0].page != pair[1].page).map(marks::page));
                piece.text.push_str(&words);
            }
            pieces.push(piece);
        }
        pieces
    }

    /// Whether the line break is inside text in a typewriter face, as links are.
    fn is_typed_across(&self, above: &Line, line: &Line) -> bool {
        let is_typed = |run: Option<&Run>| run.is_some_and(|run| self.fonts[run.font].is_monospaced);
        is_typed(above.runs.last()) && is_typed(line.runs.first())
    }

    /// Gives `text` the space, or takes from it the hyphen, that belongs before the next line.
    fn prepare(&self, text: &mut String, line: &str, is_typed: bool) {
        let last = &text[text.floor_char_boundary(text.len().saturating_sub(200))..];
        let last = last.rsplit(' ').next().unwrap_or_default();
        let first = line.split(' ').next().unwrap_or_default();
        let is_link = last.contains("://")
            || last.contains("www.")
            || last.ends_with("http:")
            || last.ends_with("https:");
        let is_address = first.trim_end_matches(['.', ',', ')']).contains(['/', '.', '_', '=', '-']);
        let is_broken_link = is_link
            && match last.chars().next_back() {
                _ if is_typed => !first.starts_with("http"),
                Some('-' | '_' | '=' | '?' | '&' | ':') => true,
                Some('/') => is_address || first.ends_with(['.', ',', ')']) || first.len() == line.len(),
                Some('.') => !first.starts_with(char::is_uppercase),
                _ => false,
            };
        let is_dash = (last.len() > '—'.len_utf8() && last.ends_with(['—', '–'])) || last.ends_with(">-");
        if !text.is_empty() && !is_broken_link && !is_dash {
            self.hyphens.prepare(text, line);
        }
    }
}
