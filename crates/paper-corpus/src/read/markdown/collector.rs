//! The pieces of a Markdown source, and the text of the one that is being read.

use pulldown_cmark::{Event, TagEnd};

use super::{formulas, pandoc};
use crate::placeholder::MATH;
use crate::read::converted::line_numbers::{GAP, LINE};
use crate::read::converted::shape::ends_sentence;
use crate::read::converted::{Kind, Piece, RAISED};
use crate::segment::outline::Cited;

/// The title block is over after this many pieces at the latest.
const MOST_FRONT_PIECES: usize = 40;

#[derive(Default)]
pub(super) struct Collector<'a> {
    pub pieces: Vec<Piece>,
    pub text: String,
    pub bold: usize,
    /// How deep inside images, tables, code and footnotes.
    pub hidden: usize,
    pub lists: usize,
    pub item_number: String,
    /// Where the open link's text, and the open superscript's, start.
    pub link: Option<(usize, bool)>,
    pub superscript: Option<usize>,
    pub inner_bold: Option<usize>,
    /// The paragraph opens with a footnote's mark.
    pub is_footnote: bool,
    pub is_indented: bool,
    pub in_heading: bool,
    pub html: String,
    /// Where `@key` is noted, if the paper cites so.
    pub citations: Option<&'a mut Vec<Cited>>,
    /// A list of raised numbers has shown that the paper cites so.
    pub cites_by_raising: bool,
    /// A heading has named a part of the paper.
    pub has_begun: bool,
    /// The open cell of a table's first row, where converters put authors who are set side by side.
    pub author_row: Option<String>,
}

impl Collector<'_> {
    pub fn push(&mut self, text: &str) {
        if !text.contains([LINE, GAP]) {
            return self.text.push_str(text);
        }
        for (index, part) in text.split(GAP).enumerate() {
            if index > 0 && self.in_heading {
                self.text.push(' ');
            } else if index > 0 {
                self.flush();
            }
            self.text.push_str(&part.replace(LINE, "\n"));
        }
    }

    pub fn is_in_title_block(&self) -> bool {
        let is_short = |piece: &Piece| piece.is_heading() || !ends_sentence(&piece.text);
        !self.has_begun && self.pieces.len() < MOST_FRONT_PIECES && self.pieces.iter().all(is_short)
    }

    pub fn author_cell(&mut self, event: Event) {
        let Some(cell) = &mut self.author_row else { return };
        match event {
            Event::Text(text) => cell.push_str(&text),
            Event::InlineHtml(tag) => cell.push(if tag.starts_with("<br") { '\n' } else { RAISED }),
            Event::End(TagEnd::TableCell) => {
                self.pieces.push(Piece::new(Kind::Paragraph, std::mem::take(cell)))
            }
            _ => {}
        }
    }

    pub fn formula(&mut self, formula: &str) {
        let in_front = !self.has_begun
            && !self.in_heading
            && self.pieces.len() < MOST_FRONT_PIECES
            && !self.is_in_prose();
        if let Some(raised) = formulas::raised(formula) {
            self.raise(&raised);
        } else if let Some(name) = formulas::name(formula).filter(|_| in_front) {
            self.text.push_str(&name);
            self.text.push(RAISED);
        } else {
            self.text.push_str(MATH);
        }
    }

    /// Whether the last words are running text, and no list of names.
    fn is_in_prose(&self) -> bool {
        let near = &self.text[self.text.ceil_char_boundary(self.text.len().saturating_sub(80))..];
        near.split(' ')
            .filter(|word| word.len() > 1 && word.starts_with(char::is_lowercase) && *word != "and")
            .count()
            >= 3
    }

    pub fn cut(&mut self, start: usize) -> String {
        if self.text.is_char_boundary(start) { self.text.split_off(start) } else { String::new() }
    }

    /// Raised numbers after a word of the prose may cite. Other marks part authors, or open a footnote.
    pub fn raise(&mut self, raised: &str) {
        let is_numbers = raised.starts_with(|c: char| c.is_ascii_digit())
            && raised.chars().all(|c| c.is_ascii_digit() || ", -–".contains(c));
        let follows_word =
            self.text.trim_end().chars().rev().take(3).all(|c| c.is_lowercase() || ".,;)".contains(c));
        let may_cite = is_numbers && follows_word && self.is_in_prose();
        self.cites_by_raising |= may_cite && raised.contains([',', '-', '–']);
        if may_cite && self.cites_by_raising {
            self.text.truncate(self.text.trim_end().len());
            self.text.extend([" [", raised, "]"]);
        } else {
            self.is_footnote |= self.text.trim().is_empty();
            self.text.push(RAISED);
        }
    }

    pub fn take(&mut self) -> String {
        let text = std::mem::take(&mut self.text);
        self.bold = 0;
        self.inner_bold = None;
        self.link = None;
        self.superscript = None;
        self.is_footnote = false;
        match &mut self.citations {
            Some(citations) => pandoc::replace_keys(text.trim(), citations),
            None => text.trim().to_owned(),
        }
    }

    pub fn flush(&mut self) {
        let lead = self.bold.saturating_sub(self.text.len() - self.text.trim_start().len());
        let is_footnote = self.is_footnote;
        match self.take() {
            text if text.is_empty() || is_footnote => {}
            text if self.lists > 0 => {
                self.pieces.push(Piece::new(Kind::Listed, std::mem::take(&mut self.item_number) + &text));
            }
            text => {
                self.pieces.push(Piece { lead: lead.min(text.len()), ..Piece::new(Kind::Paragraph, text) })
            }
        }
    }
}
