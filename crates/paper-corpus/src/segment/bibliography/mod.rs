//! The works that a paper lists.

mod authors;
mod identifiers;
mod printed;

use paper_text::prose::normalise_title;
use serde::Serialize;

pub(crate) use authors::PARTICLES;
pub(crate) use identifiers::{arxiv_in, arxiv_in_name, doi_in};
pub(crate) use printed::opens_with_authors;

/// One work in a bibliography.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// What citations call it: LaTeX's key, the XML's id, or its printed label (`12` of `[12]`). Failing those,
    /// its place in the list, counted from 1.
    pub key: String,
    /// The entry on one line, without its label.
    pub text: String,
    /// The work's title, as the format marks it or as the text suggests. Some styles print none.
    pub title: Option<String>,
    /// Its authors, given names first.
    pub authors: Vec<String>,
    /// The year of publication.
    pub year: Option<u16>,
    /// Its DOI, such as `10.1000/182`.
    pub doi: Option<String>,
    /// Its id at arXiv without the version, such as `1706.03762`.
    pub arxiv: Option<String>,
}

const LONGEST_LABEL: usize = 12;
/// Fewer entries without an author, at the end of a list, may be its works that have none.
const FEWEST_NOTES: usize = 4;
const MOST_REPEATED_AUTHORS: usize = 12;

impl Entry {
    /// An entry as a reference list prints it, with or without a label.
    pub(crate) fn printed(text: &str) -> Self {
        let (key, text) = split_label(text.trim()).unwrap_or(("", text));
        Self { key: key.into(), text: text.into(), ..Self::default() }
    }

    /// Gives an entry that has only fields its text.
    pub(crate) fn or_composed(mut self, venue: &str) -> Self {
        if self.text.is_empty() {
            let year = self.year.map(|year| year.to_string()).unwrap_or_default();
            let parts = [&self.authors.join(", "), self.title.as_deref().unwrap_or(""), venue, &year];
            let parts = parts.into_iter().filter(|part| !part.is_empty());
            let closed =
                |part: &str| format!("{part}{}", if part.ends_with(['.', '?', '!']) { "" } else { "." });
            self.text = parts.map(closed).collect::<Vec<_>>().join(" ");
        }
        self
    }

    fn completed(self, index: usize) -> Self {
        let text = normalise_title(&self.text);
        let is_marked = self.title.is_some() || !self.authors.is_empty();
        let printed = if is_marked { printed::Fields::default() } else { printed::fields(&text) };
        let title = self.title.map(|title| normalise_title(&title)).or(printed.title);
        Self {
            key: if self.key.is_empty() { (index + 1).to_string() } else { self.key },
            title: title.filter(|title| !title.is_empty()),
            authors: self.authors.iter().map(|name| normalise_title(name)).chain(printed.authors).collect(),
            year: self.year.or(printed.year).or_else(|| year_in(&text)),
            doi: self.doi.as_deref().and_then(doi_in).or_else(|| doi_in(&text)),
            arxiv: self.arxiv.as_deref().and_then(arxiv_in).or_else(|| arxiv_in(&text)),
            text,
        }
    }
}

/// The `12` of "[12] Example", "12. Example" or "(12) Example", or the `Exa19` of "[Exa19] Example", and the rest.
pub(crate) fn split_label(text: &str) -> Option<(&str, &str)> {
    if let Some((label, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return (label.len() <= LONGEST_LABEL).then(|| (label.trim(), rest.trim_start()));
    }
    let opened = text.strip_prefix('(').unwrap_or(text);
    let (number, rest) = opened.split_at(opened.bytes().take_while(u8::is_ascii_digit).count());
    let rest = rest.strip_prefix(['.', ')', ' '])?.trim_start();
    ((1..=3).contains(&number.len()) && rest.starts_with(char::is_alphabetic)).then_some((number, rest))
}

/// Whether a reader's warning is about the bibliography, which nobody searches in a cited paper.
pub(crate) fn is_about_bibliography(warning: &str) -> bool {
    warning.contains("bibliography") || warning.contains("BibTeX")
}

/// The year that a word such as "(2019a)." or "2019;12:3" gives.
fn year_of(word: &str) -> Option<u16> {
    let word = word.trim_start_matches('(').trim_end_matches([')', '.', ',', ':', ';']);
    let word = word.split(';').next()?;
    let digits = word.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(word);
    digits.parse().ok().filter(|year| digits.len() == 4 && (1600..2100).contains(year))
}

/// A year in brackets, or else the last that is no page and no part of an identifier.
pub(crate) fn year_in(text: &str) -> Option<u16> {
    let words = text.split_whitespace();
    let bracketed = words.clone().filter(|word| word.starts_with('(')).find_map(year_of);
    bracketed.or_else(|| words.rev().find_map(year_of))
}

/// Tidies the entries, and takes from their text what the format did not mark.
pub(super) fn completed(entries: Vec<Entry>, is_labelled: bool) -> Vec<Entry> {
    let mut done: Vec<Entry> = Vec::with_capacity(entries.len());
    for entry in entries {
        let mut entry = entry.completed(done.len());
        if let Some(above) = done.last().filter(|_| printed::repeats_authors(&entry.text)) {
            entry.authors = above.authors.iter().take(MOST_REPEATED_AUTHORS).cloned().collect();
        }
        done.push(entry);
    }
    // Without labels, only their looks tell the last entries from the notes or biographies after them.
    let is_nameless = |entry: &&Entry| entry.authors.is_empty();
    let tail = done.iter().rev().take_while(is_nameless).count();
    let list = &done[..done.len() - tail];
    if !is_labelled && tail >= FEWEST_NOTES && 5 * list.iter().filter(is_nameless).count() < list.len() {
        done.truncate(list.len());
    }
    done
}
