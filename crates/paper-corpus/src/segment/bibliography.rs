//! The works that a paper lists.

use paper_text::prose::normalise_title;

/// One work in a bibliography.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What citations call it: LaTeX's key, the XML's id, or its printed label (`12` of `[12]`). Failing those,
    /// its place in the list, counted from 1.
    pub key: String,
    /// The entry on one line, without its label.
    pub text: String,
    /// The work's title, where the format marks it.
    pub title: Option<String>,
    /// Its authors, given names first, where the format marks them.
    pub authors: Vec<String>,
    /// The year of publication.
    pub year: Option<u16>,
    /// Its DOI, such as `10.1000/182`.
    pub doi: Option<String>,
}

const LONGEST_LABEL: usize = 12;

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

    /// Tidies the fields, and takes from the text those that the format did not mark.
    pub(super) fn completed(self, index: usize) -> Self {
        let text = normalise_title(&self.text);
        Self {
            key: if self.key.is_empty() { (index + 1).to_string() } else { self.key },
            title: self.title.map(|title| normalise_title(&title)).filter(|title| !title.is_empty()),
            authors: self.authors.iter().map(|name| normalise_title(name)).collect(),
            year: self.year.or_else(|| year_in(&text)),
            doi: self.doi.as_deref().and_then(doi_in).or_else(|| doi_in(&text)),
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

/// A year in brackets, or else the last that is no page and no part of an identifier.
pub(crate) fn year_in(text: &str) -> Option<u16> {
    let year = |word: &str| {
        let word = word.trim_start_matches('(').trim_end_matches([')', '.', ',', ':', ';']);
        let word = word.split(';').next()?;
        let digits = word.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(word);
        digits.parse().ok().filter(|year| digits.len() == 4 && (1600..2100).contains(year))
    };
    let words = text.split_whitespace();
    words.clone().filter(|word| word.starts_with('(')).find_map(year).or_else(|| words.rev().find_map(year))
}

fn doi_in(text: &str) -> Option<String> {
    text.split_whitespace().find_map(|word| {
        let doi = &word[word.find("10.")?..];
        let (registrant, suffix) = doi[3..].split_once('/')?;
        let is_doi = registrant.len() >= 4 && registrant.bytes().all(|byte| byte.is_ascii_digit());
        (is_doi && !suffix.is_empty()).then(|| doi.trim_end_matches(['.', ',', ';']).to_owned())
    })
}
