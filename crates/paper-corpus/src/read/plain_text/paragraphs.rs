//! Joins the lines of prose into paragraphs, across page breaks, floats and formulas.

use super::lines::Line;
use crate::read::converted::notices::is_notice;
use crate::read::converted::shape::{self, Shape, ends_sentence, is_page_number};
use crate::read::converted::{Hyphens, Kind, Piece};
use crate::segment::bibliography::{opens_with_authors, split_label};
use crate::segment::{keywords, marks};

/// Text that is not wrapped counts as having lines of this width.
const WIDEST: usize = 95;
const LONGEST_CAPTION_LINES: usize = 14;

/// What the whole body says about its lines.
pub(super) struct Layout<'a> {
    /// Bytes in a full line.
    width: usize,
    /// Whether the text has the debris of a PDF. If not, any worded line is prose.
    has_debris: bool,
    hyphens: Hyphens<'a>,
}

impl<'a> Layout<'a> {
    pub fn of(lines: &'a [Line<'a>]) -> Self {
        let mut lengths: Vec<_> =
            lines.iter().map(|line| line.text.len()).filter(|&length| length >= 30).collect();
        lengths.sort_unstable();
        let width = lengths.get(lengths.len() * 2 / 3).map_or(WIDEST, |&length| length.min(WIDEST));
        let is_debris =
            |line: &&Line| shape::caption_mark(&line.text).is_some() || !Shape::of(&line.text).is_worded(3);
        Self {
            width,
            has_debris: lines.iter().filter(is_debris).nth(2).is_some(),
            hyphens: Hyphens::new(lines.iter().map(|line| &*line.text)),
        }
    }

    pub fn paragraphs(&self, lines: &[Line]) -> Vec<Piece> {
        let mut paragraphs: Vec<Piece> = Vec::new();
        // The last line that was kept, and whether the line at hand comes right after it.
        let (mut last, mut is_unbroken) = ("", false);
        let mut index = 0;
        let mut page = None;
        while let Some(line) = lines.get(index) {
            let is_adjacent = is_unbroken && !line.follows_gap;
            let is_open = !last.is_empty() && !ends_sentence(last);
            let aside = self.aside(&lines[index..], is_adjacent && is_open);
            index += aside.max(1);
            is_unbroken = aside == 0
                && self.is_prose(line, lines.get(index), is_open, is_adjacent && self.is_full(last));
            if !is_unbroken {
                continue;
            }
            let item = shape::after_bullet(&line.text).filter(|_| {
                !(is_adjacent
                    && is_open
                    && self.is_full(last)
                    && !last.ends_with(':')
                    && line.text.starts_with(|c: char| c == '–' || c.is_ascii_digit()))
            });
            let text = item.unwrap_or(&line.text);
            let goes_on =
                is_adjacent || (is_open && (!text.starts_with(char::is_uppercase) || self.was_cut(last)));
            match paragraphs.last_mut() {
                Some(paragraph) if goes_on && item.is_none() => {
                    self.hyphens.prepare(&mut paragraph.text, text);
                    paragraph.text.extend(line.page.filter(|_| line.page != page).map(marks::page));
                    paragraph.text.push_str(text);
                }
                _ if item.is_some() => paragraphs.push(Piece::new(Kind::Listed, text).on(line.page)),
                _ => paragraphs
                    .push(Piece { lead: line.lead, ..Piece::new(Kind::Paragraph, text).on(line.page) }),
            }
            last = &line.text;
            page = line.page;
        }
        paragraphs.iter_mut().for_each(|paragraph| paragraph.text = without_footnote_marks(&paragraph.text));
        paragraphs
    }

    /// The entries of a reference list. Each starts at its label, or failing labels, where the last has plainly ended.
    pub fn entries(&self, lines: &[Line]) -> Vec<Piece> {
        let has_labels = lines.first().is_some_and(|line| split_label(&line.text).is_some());
        let mut entries: Vec<Piece> = Vec::new();
        let mut last = "";
        let mut is_dated = false;
        for line in lines.iter().filter(|line| !is_page_number(&line.text)) {
            let text = &*line.text;
            let starts_entry = match split_label(text).filter(|_| has_labels) {
                Some((label, _)) => text.starts_with('[') || label.parse() == Ok(entries.len() + 1),
                None if has_labels => false,
                None => {
                    // The pages that cite an entry may follow its stop, so a year must do as a sign of its end.
                    let may_be_whole = is_dated
                        && (line.follows_gap
                            || !last.ends_with([',', '-', ';'])
                                && !last.ends_with(" and")
                                && !last.ends_with(" In"));
                    ends_entry(last, line.follows_gap) && text.starts_with(char::is_uppercase)
                        || may_be_whole && opens_with_authors(text, if line.follows_gap { 1 } else { 2 })
                }
            };
            match entries.last_mut() {
                Some(entry) if !starts_entry => self.hyphens.append(&mut entry.text, text),
                _ => entries.push(Piece::new(Kind::Paragraph, text).on(line.page)),
            }
            last = text;
            is_dated = is_dated && !starts_entry || shape::has_year(text);
        }
        entries
    }

    fn is_full(&self, text: &str) -> bool {
        text.len() * 10 >= self.width * 7
    }

    /// Whether a page or a float, rather than a formula or the author, ended the text after this line.
    fn was_cut(&self, text: &str) -> bool {
        self.has_debris && self.is_full(text) && !text.ends_with(':')
    }

    /// How many of the first lines are a caption, a footnote or keywords.
    fn aside(&self, lines: &[Line], is_mid_sentence: bool) -> usize {
        let text = &lines[0].text;
        let is_caption = shape::caption_mark(text).is_some_and(|mark| mark == ':' || !is_mid_sentence);
        let is_label = !is_mid_sentence && (keywords::after_label(text).is_some() || is_notice(text));
        let is_loose_footnote = self.has_debris
            && lines[0].follows_gap
            && matches!(text.as_bytes(), [b'1'..=b'9', b' ', b'A'..=b'Z', b'a'..=b'z', ..]);
        if !(is_caption || is_label || is_loose_footnote || shape::is_footnote(text)) {
            return 0;
        }
        let is_last = |line: &Line| {
            line.text.len() > 3 * WIDEST
                || (ends_sentence(&line.text)
                    && !(self.width * 9 / 10..self.width * 3 / 2).contains(&line.text.len()))
        };
        let goes_on =
            |pair: &&[Line]| !is_last(&pair[0]) && !pair[1].follows_gap && pair[1].text.len() <= 3 * WIDEST;
        1 + lines.windows(2).take(LONGEST_CAPTION_LINES).take_while(|pair| goes_on(pair)).count()
    }

    /// `is_open`: the prose so far ends inside a sentence. `is_wrapped`: the line above is a full one of prose.
    fn is_prose(&self, line: &Line, next: Option<&Line>, is_open: bool, is_wrapped: bool) -> bool {
        let text = &*line.text;
        let shape = Shape::of(text);
        let is_finished = ends_sentence(text);
        if shape::is_code(text) || is_page_number(text) {
            return false;
        }
        if is_open && !line.follows_gap && shape.pieces == 1 && text.contains('/') {
            return true; // the rest of a link
        }
        if !self.has_debris {
            return shape.is_worded(3) || (!line.follows_gap && is_finished);
        }
        if shape::is_numbered_equation(text) && !shape.is_worded(6) {
            return false;
        }
        let is_tabular = shape.numbers >= 4 && shape.numbers > shape.words && shape.function_words < 3;
        if is_wrapped
            && !is_tabular
            && (shape.function_words > 0 || shape.is_worded(5) || (is_finished && shape.pieces <= 3))
        {
            return is_open || is_finished || self.is_full(text) || shape.function_words > 0;
        }
        let is_dense =
            shape.function_words * 12 >= shape.pieces && shape.lower_case_words * 5 >= shape.words * 2;
        if is_tabular || !shape.is_worded(if is_dense { 3 } else { 6 }) {
            return false;
        }
        let next = next.map_or("", |next| &next.text);
        let is_subcaption =
            matches!(text.as_bytes(), [b'(', b'a'..=b'h', b')', ..]) && !is_open && !self.is_full(text);
        if is_subcaption {
            false
        } else if is_finished {
            shape.lower_case_words >= 2 || (shape.lower_case_words == 1 && (is_open || shape.pieces <= 3))
        } else if self.is_full(text) {
            is_dense
                || shape.lower_case_words * 3 >= shape.pieces * 2
                || text.contains("et al")
                || (shape.function_words > 0 && next.starts_with(char::is_lowercase))
        } else {
            // A short line that stops in mid-sentence is a label, unless it leads to a formula or a list.
            let leads_on = text.ends_with([':', ','])
                || next.contains(['=', '≤', '≥'])
                || next.starts_with(char::is_lowercase);
            shape::after_bullet(text).is_some() && shape.words >= 3
                || (is_dense && shape.words >= 3 && leads_on)
        }
    }
}

/// An entry mostly ends in its year, its pages or its link, and a line inside one seldom does.
fn ends_entry(line: &str, precedes_gap: bool) -> bool {
    let last_word = line.rsplit(' ').next().unwrap_or(line);
    let is_link = last_word.contains("://") || last_word.contains("doi");
    is_link || line.ends_with('.') && (precedes_gap || last_word.contains(|c: char| c.is_ascii_digit()))
}

/// Drops the "1" of "the end.1 Next", which would also hide the end of the sentence.
fn without_footnote_marks(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut plain = String::with_capacity(text.len());
    let mut done = 0;
    for stop in memchr::memchr_iter(b'.', bytes) {
        let follows_word =
            stop >= 3 && bytes[stop - 3..stop].iter().all(|b| b.is_ascii_lowercase() || *b == b')');
        if follows_word && matches!(bytes[stop + 1..], [b'1'..=b'9'] | [b'1'..=b'9', b' ', b'A'..=b'Z', ..]) {
            plain.push_str(&text[done..=stop]);
            done = stop + 2;
        }
    }
    plain + &text[done..]
}
