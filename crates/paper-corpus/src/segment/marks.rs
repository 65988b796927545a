//! What a paragraph carries besides its words: its pages, its lead, and what its citations point to.
//!
//! Marks are noncharacters in the text itself, so they stay in place while readers cut and join it.

use std::borrow::Cow;

use crate::placeholder::CITATION;

/// Ends the bold or italic words that open a paragraph.
pub(crate) const LEAD: char = '\u{fdd1}';
/// Each of these is followed by a number, as one character for private use.
const PAGE: char = '\u{fdd2}';
const CITED: char = '\u{fdd3}';
const FIRST_NUMBER: u32 = 0xf0000;
/// How all three start in UTF-8.
const PREFIX: &[u8] = b"\xef\xb7";

fn number(value: usize) -> Option<char> {
    char::from_u32(FIRST_NUMBER.checked_add(value.try_into().ok()?)?)
}

/// Says that the text after it is on this page.
pub(crate) fn page(page: u32) -> String {
    number(page as usize).map_or(String::new(), |number| format!("{PAGE}{number}"))
}

/// The placeholder of the citation at this index of `Outline::citations`. The mark is inside it, where no
/// rule on how a text starts or ends will see it.
pub(crate) fn citation(index: usize) -> String {
    number(index).map_or(CITATION.into(), |number| format!("<cite{CITED}{number}>"))
}

/// A paragraph without its marks, and the offsets in it at which they stood.
#[derive(Default)]
pub(crate) struct Unmarked<'a> {
    pub text: Cow<'a, str>,
    pub pages: Vec<(usize, u32)>,
    /// Where each placeholder starts, and its index in `Outline::citations`.
    pub citations: Vec<(usize, usize)>,
}

pub(crate) fn remove(marked: &str) -> Unmarked<'_> {
    let mut unmarked = Unmarked::default();
    let mut text = String::new();
    let mut done = 0;
    for at in memchr::memmem::find_iter(marked.as_bytes(), PREFIX) {
        let mut following = marked[at..].chars();
        let Some(mark @ (LEAD | PAGE | CITED)) = following.next() else { continue };
        text.push_str(&marked[done..at]);
        done = at + mark.len_utf8();
        let value = following.next().and_then(|number| u32::from(number).checked_sub(FIRST_NUMBER));
        let Some(value) = value.filter(|_| mark != LEAD) else { continue };
        done = marked.len() - following.as_str().len();
        if mark == PAGE {
            unmarked.pages.push((text.len(), value));
        } else if let Some(before) = text.strip_suffix("<cite") {
            unmarked.citations.push((before.len(), value as usize));
        }
    }
    unmarked.text = if done == 0 { marked.into() } else { (text + &marked[done..]).into() };
    unmarked
}

/// The mark of the page on which a paragraph starts, if it has one, and the rest.
pub(crate) fn split_page(marked: &str) -> (&str, &str) {
    let rest = marked.strip_prefix(PAGE).and_then(|rest| rest.strip_prefix(|_: char| true));
    marked.split_at(marked.len() - rest.unwrap_or(marked).len())
}
