//! Follows each sentence back to its page, and each citation to its entries.

use std::ops::Range;

use paper_text::prose::{self, TracedSentence, single_spaced};
use rustc_hash::FxHashMap;

use super::bibliography::{self, Entry, arxiv_in, doi_in};
use super::full_text::{Citation, FullText, Sentence};
use super::marks::{self, Unmarked};
use super::outline::{Cited, Outline};
use super::placement::Placement;
use super::resolve::{keep_first, resolve};
use super::rules::HeadingRules;
use super::statements;
use crate::placeholder::CITATION;

pub(super) const DASHES: [char; 4] = ['-', '–', '—', '−'];
/// A longer range of citations is a misreading.
pub(super) const LONGEST_RANGE: usize = 200;

/// A paragraph, and where it went.
pub(super) struct Passage<'a> {
    pub marked: &'a str,
    pub placement: Placement,
    pub heading: Option<usize>,
}

struct Tracer<'a> {
    cited: &'a [Cited],
    /// The index of the entry that has each key.
    entries: FxHashMap<&'a str, usize>,
    count: usize,
}

pub(super) fn full_text(
    passages: &[Passage],
    outline: &Outline,
    entries: Vec<Entry>,
    rules: &HeadingRules,
) -> FullText {
    let is_labelled = 2 * entries.iter().filter(|entry| !entry.key.is_empty()).count() > entries.len();
    let bibliography = bibliography::completed(entries, is_labelled);
    let entries = bibliography.iter().enumerate().rev().map(|(index, entry)| (&*entry.key, index)).collect();
    let tracer = Tracer { cited: &outline.citations, entries, count: bibliography.len() };
    let mut sentences = Vec::new();
    for passage in passages {
        let paragraph = marks::remove(passage.marked);
        let mut traced = prose::traced_sentences(&paragraph.text);
        statements::remove(&mut traced, |sentence| &sentence.text, rules);
        sentences.extend(traced.into_iter().map(|traced| tracer.sentence(traced, &paragraph, passage)));
    }
    resolve(&mut sentences, &bibliography, is_labelled);
    // A short paper's first page may reach its list.
    let own = ["References", "REFERENCES", "Bibliography"]
        .iter()
        .fold(outline.masthead.as_str(), |text, heading| text.split(heading).next().unwrap_or(text));
    FullText { sentences, bibliography, doi: doi_in(own), arxiv: arxiv_in(own) }
}

impl Tracer<'_> {
    fn sentence(&self, traced: TracedSentence, paragraph: &Unmarked, passage: &Passage) -> Sentence {
        let turned = paragraph.pages.partition_point(|&(at, _)| at <= traced.source.start);
        let citation = |source: &Range<usize>| Citation {
            printed: self.printed(paragraph, source),
            entries: self.entries_of(paragraph, source),
        };
        Sentence {
            printed: self.printed(paragraph, &traced.source),
            citations: traced.citations.iter().map(citation).collect(),
            cites: Vec::new(),
            text: traced.text,
            placement: passage.placement,
            heading: passage.heading,
            page: paragraph.pages[..turned].last().map(|&(_, page)| page),
        }
    }

    /// The marked citations within `range`, each with its placeholder's place.
    fn within(
        &self,
        paragraph: &Unmarked,
        range: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &Cited)> {
        let first = paragraph.citations.partition_point(|&(at, _)| at < range.start);
        let inside =
            paragraph.citations[first..].iter().take_while(|(at, _)| at + CITATION.len() <= range.end);
        let whole = inside.filter(|(at, _)| paragraph.text[*at..].starts_with(CITATION));
        whole.filter_map(|&(at, index)| Some((at..at + CITATION.len(), self.cited.get(index)?)))
    }

    fn printed(&self, paragraph: &Unmarked, range: &Range<usize>) -> String {
        let mut printed = String::new();
        let mut done = range.start;
        for (place, cited) in self.within(paragraph, range) {
            printed.push_str(&paragraph.text[done..place.start]);
            match (cited.printed.as_str(), &cited.keys[..]) {
                ("", []) => printed.push_str(CITATION),
                // Pandoc's keys come with their brackets.
                ("", keys)
                    if paragraph.text[place.end..].starts_with([']', ';']) && is_in_brackets(&printed) =>
                {
                    printed.push_str(&keys.join(", "));
                }
                ("", keys) => printed.extend(["[", &keys.join(", "), "]"]),
                (text, _) => printed.push_str(text),
            }
            done = place.end;
        }
        single_spaced(&(printed + &paragraph.text[done..range.end]))
    }

    /// Markup links only the ends of a range such as "3–6", so the entries between them are added.
    fn entries_of(&self, paragraph: &Unmarked, range: &Range<usize>) -> Vec<usize> {
        let mut entries: Vec<usize> = Vec::new();
        let mut done = range.start;
        for (place, cited) in self.within(paragraph, range) {
            let own = || cited.keys.iter().filter_map(|key| self.entries.get(key.as_str()).copied());
            let gap = paragraph.text[done..place.start].trim_matches([' ', '[', ']', '(', ')']);
            if let (Some(&last), Some(next)) = (entries.last(), own().next())
                && !gap.is_empty()
                && gap.trim_matches(DASHES).is_empty()
            {
                entries.extend((last..next).take(LONGEST_RANGE));
            }
            if let (Some(first), Some(length)) = (own().next(), range_length(&cited.printed)) {
                entries.extend((first..self.count).take(length.min(LONGEST_RANGE)));
            }
            entries.extend(own());
            done = place.end;
        }
        keep_first(&mut entries);
        entries
    }
}

fn is_in_brackets(before: &str) -> bool {
    before.chars().rev().take(LONGEST_RANGE).find(|c| ['[', ']'].contains(c)) == Some('[')
}

/// How many numbers "3–6" stands for.
fn range_length(printed: &str) -> Option<usize> {
    let (first, last) = printed.trim_matches(['[', ']', '(', ')']).split_once(DASHES)?;
    last.trim().parse::<usize>().ok()?.checked_sub(first.trim().parse().ok()?)?.checked_add(1)
}
