//! Which entry of a bibliography a paper is.

use std::path::Path;

use paper_text::prose::letters_and_digits;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Work;
use crate::Entry;
use crate::placeholder::MATH;
use crate::read::files::{file_name, paper_id};
use crate::segment::bibliography::arxiv_in_name;
use crate::segment::spelling;

/// A title of fewer words may be another paper's, or a journal's, so an author must agree too.
const SHORT_TITLE: usize = 5;
/// The share of their words that two versions of a title have in common.
const SIMILAR: f64 = 0.8;
/// Titles that differ in one of these, or in a digit, are two parts of a series.
const NUMERALS: [&str; 8] = ["i", "ii", "iii", "iv", "v", "one", "two", "three"];
/// No entry's title starts later, and no title is longer.
const MOST_READ: usize = 8 << 10;

/// How a paper was known to be an entry's. The surest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MatchedBy {
    /// The entry's DOI is on the paper's first page, in its metadata or in its file's name.
    Doi,
    /// So is its arXiv id.
    Arxiv,
    /// The titles have the same letters and digits.
    Title,
    /// The titles differ by a few words or a subtitle, and the first author is the same.
    SimilarTitle,
    /// The file is named after the entry's key, and nothing speaks against it.
    FileName,
}

impl MatchedBy {
    /// For a person to read after "matched by".
    pub fn name(self) -> &'static str {
        match self {
            Self::Doi => "DOI",
            Self::Arxiv => "arXiv id",
            Self::Title => "title",
            Self::SimilarTitle => "a similar title",
            Self::FileName => "file name",
        }
    }
}

/// What a paper says of itself, in the spellings that are compared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Identity {
    title: Vec<String>,
    surnames: Vec<String>,
    doi: Option<String>,
    arxiv: Option<String>,
    file_name: String,
    stem: String,
}

fn words(text: &str) -> Vec<String> {
    let text = text[..text.floor_char_boundary(MOST_READ)].replace(MATH, " ").replace('&', " and ");
    let parts = text.split(|c: char| c.is_whitespace() || "-–—/.,:;".contains(c));
    parts.map(spelling).filter(|word| !word.is_empty()).collect()
}

impl Identity {
    pub fn new(
        path: &Path,
        title: &str,
        authors: &[String],
        doi: Option<String>,
        arxiv: Option<String>,
    ) -> Self {
        let name = file_name(path);
        Self {
            title: words(title),
            surnames: authors.iter().take(3).filter_map(|author| words(author).pop()).collect(),
            doi: doi.as_deref().map(letters_and_digits),
            arxiv: arxiv.or_else(|| arxiv_in_name(&name)),
            file_name: letters_and_digits(&name),
            stem: paper_id(path),
        }
    }
}

/// An entry, in the same spellings.
struct Wanted<'a> {
    entry: &'a Entry,
    doi: Option<String>,
    title: Vec<String>,
    /// The letters of the text, and the offsets in them at which punctuation stood.
    letters: String,
    breaks: FxHashSet<usize>,
    words: FxHashSet<String>,
}

impl<'a> Wanted<'a> {
    fn new(entry: &'a Entry) -> Self {
        let text = &entry.text[..entry.text.floor_char_boundary(MOST_READ)];
        let mut letters = String::new();
        let mut breaks = FxHashSet::from_iter([0]);
        for clause in text.split(['.', ',', '?', '!', '"', '“', '”', '(', ')', '[']) {
            letters.push_str(&words(clause).concat());
            breaks.insert(letters.len());
        }
        Self {
            entry,
            doi: entry.doi.as_deref().map(letters_and_digits),
            title: words(entry.title.as_deref().unwrap_or("")),
            letters,
            breaks,
            words: words(text).into_iter().collect(),
        }
    }

    fn by_identifier(&self, paper: &Identity) -> Option<MatchedBy> {
        // Publishers name a download after the DOI, or after the part that follows its slash.
        let suffix = self.entry.doi.as_deref().and_then(|doi| doi.split_once('/')).map(|(_, own)| own);
        let suffix = suffix.map(letters_and_digits).filter(|suffix| suffix.len() >= 8);
        let is_named = |doi: &String| {
            ["", "pdf", "xml"].iter().any(|end| paper.file_name.strip_suffix(end) == Some(doi))
        };
        if self.doi.is_some() && self.doi == paper.doi || self.doi.iter().chain(&suffix).any(is_named) {
            return Some(MatchedBy::Doi);
        }
        (paper.arxiv.is_some() && self.entry.arxiv == paper.arxiv).then_some(MatchedBy::Arxiv)
    }

    /// `None` if either names nobody.
    fn shares_author(&self, paper: &Identity) -> Option<bool> {
        let is_known = !paper.surnames.is_empty() && !self.entry.authors.is_empty();
        is_known.then(|| paper.surnames.iter().any(|surname| self.words.contains(surname)))
    }

    fn has_title(&self, paper: &Identity, title: &str) -> bool {
        if title.is_empty() {
            return false;
        }
        let shares_author = self.shares_author(paper);
        let is_long = paper.title.len() >= SHORT_TITLE;
        if self.title.concat() == title {
            return is_long || shares_author != Some(false);
        }
        // The entry's title may have been cut in the wrong place.
        let is_whole =
            |(at, _): (usize, &str)| self.breaks.contains(&at) && self.breaks.contains(&(at + title.len()));
        shares_author.unwrap_or(is_long)
            && !self.is_other_part(paper)
            && self.letters.match_indices(title).any(is_whole)
    }

    fn is_other_part(&self, paper: &Identity) -> bool {
        let numbers = |title: &[String]| {
            let is_number =
                |word: &&String| NUMERALS.contains(&word.as_str()) || word.contains(char::is_numeric);
            FxHashSet::from_iter(title.iter().filter(is_number).cloned())
        };
        let is_cut_short = paper.title.concat().starts_with(&self.title.concat());
        !is_cut_short && numbers(&self.title) != numbers(&paper.title)
    }

    /// How alike the titles are, if they may be two versions of one.
    fn likeness(&self, paper: &Identity) -> Option<f64> {
        paper.surnames.first().filter(|first| self.words.contains(*first))?;
        let differ =
            |own: &Option<String>, other: &Option<String>| own.is_some() && other.is_some() && own != other;
        if differ(&self.doi, &paper.doi)
            || differ(&self.entry.arxiv, &paper.arxiv)
            || self.is_other_part(paper)
        {
            return None;
        }
        let own = FxHashSet::from_iter(&self.title);
        let other = FxHashSet::from_iter(&paper.title);
        let share = 2.0 * own.intersection(&other).count() as f64 / (own.len() + other.len()) as f64;
        let lacks_subtitle = self.title.len().min(paper.title.len()) >= SHORT_TITLE
            && (self.title.starts_with(&paper.title) || paper.title.starts_with(&self.title));
        (share >= SIMILAR || lacks_subtitle).then_some(share)
    }

    /// A file may be called `3.pdf` for any reason, so a number needs an author to agree.
    fn has_file_name(&self, paper: &Identity) -> bool {
        self.entry.key.eq_ignore_ascii_case(&paper.stem)
            && (self.entry.key.contains(char::is_alphabetic) || self.shares_author(paper) == Some(true))
    }
}

pub(super) struct Matcher<'a>(Vec<Wanted<'a>>);

impl<'a> Matcher<'a> {
    pub fn new(works: &'a [Work]) -> Self {
        Self(works.iter().map(|work| Wanted::new(&work.entry)).collect())
    }

    /// The entries that this paper is. A list may have a work twice, as a preprint and in print.
    pub fn entries(&self, paper: &Identity) -> Vec<(usize, MatchedBy)> {
        let title = paper.title.concat();
        let all = || self.0.iter().enumerate();
        let titled =
            Vec::from_iter(all().filter(|(_, wanted)| wanted.has_title(paper, &title)).map(|(at, _)| at));
        // A first page may show the DOI of another work, such as its data set, so the title overrules it.
        let may_be = |at: usize, wanted: &Wanted| {
            titled.is_empty() || titled.contains(&at) || wanted.shares_author(paper) != Some(false)
        };
        let identified = all().filter_map(|(at, wanted)| Some((at, wanted.by_identifier(paper)?)));
        let mut found = Vec::from_iter(identified.filter(|&(at, _)| may_be(at, &self.0[at])));
        let only_titled =
            Vec::from_iter(titled.into_iter().filter(|at| found.iter().all(|(known, _)| known != at)));
        found.extend(only_titled.into_iter().map(|at| (at, MatchedBy::Title)));
        if found.is_empty() {
            let alike = all().filter_map(|(at, wanted)| Some((at, wanted.likeness(paper)?)));
            let similar =
                alike.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| (at, MatchedBy::SimilarTitle));
            let named = all().find(|(_, wanted)| wanted.has_file_name(paper));
            found.extend(similar.or(named.map(|(at, _)| (at, MatchedBy::FileName))));
        }
        found
    }
}
