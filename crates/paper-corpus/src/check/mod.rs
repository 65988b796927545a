//! What to know about a corpus before training on it.

mod giveaways;
mod report;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use giveaways::{Giveaway, Sign};

use crate::{Corpus, Paper, ROUNDS, Section, tokens};
use paper_text::prose::letters_and_digits;

/// Shorter titles and abstracts, in letters, recur without being the same paper.
const DISTINCTIVE_TITLE: usize = 16;
const DISTINCTIVE_ABSTRACT: usize = 40;

/// How much of a paper a model reads. The defaults are MHCNN's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelLimits {
    /// Words in a sentence, or in the title.
    pub words: usize,
    /// Sentences in a section.
    pub sentences: usize,
    /// Authors of a paper.
    pub authors: usize,
}

impl Default for ModelLimits {
    fn default() -> Self {
        Self { words: 40, sentences: 300, authors: 7 }
    }
}

/// The findings of [`Corpus::check`]. `Display` writes them for a person.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Papers in the corpus.
    pub papers: usize,
    /// How many were accepted.
    pub accepted: usize,
    /// How many were rejected.
    pub rejected: usize,
    /// How many have no label.
    pub unlabelled: usize,
    /// The limits that the cuts were counted against.
    pub limits: ModelLimits,
    /// Each section, in reading order.
    pub sections: Vec<SectionSummary>,
    /// Papers that recur in different folds or splits, and so may be both learned and tested.
    pub duplicates: Vec<Duplicate>,
    /// What nearly gives away the label, the most telling first.
    pub giveaways: Vec<Giveaway>,
    /// Why [`Corpus::round`] would refuse the corpus.
    pub problems: Vec<String>,
}

/// One section across a corpus. Words are [`tokens`]; in the authors, a name is one word.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SectionSummary {
    /// The section.
    pub section: Section,
    /// The share of papers that have it, from 0 to 1.
    pub share: f64,
    /// The median of its sentences, among those papers.
    pub median_sentences: usize,
    /// The median of its words, among those papers.
    pub median_words: usize,
    /// The most words that it has in one paper.
    pub max_words: usize,
    /// Its words in all papers.
    pub words: usize,
    /// How many of those the limits would cut.
    pub words_cut: usize,
    /// Sentences over the limit on words.
    pub long_sentences: usize,
    /// Papers over the limit on sentences, or on authors.
    pub long_papers: usize,
}

/// Papers with the same title or abstract, whatever the case and punctuation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// Their ids.
    pub ids: Vec<String>,
    /// What they share.
    pub same: Section,
    /// Whether one was accepted and another rejected, as after a resubmission.
    pub labels_differ: bool,
}

impl Corpus {
    /// Measures the corpus, and looks for what would spoil training on it.
    pub fn check(&self, limits: ModelLimits) -> Check {
        let papers = self.papers();
        let labelled = |label| papers.iter().filter(|paper| paper.accepted == label).count();
        let mut problems: Vec<_> =
            (0..ROUNDS).filter_map(|round| Some(self.round(round).err()?.to_string())).collect();
        problems.dedup();
        Check {
            papers: papers.len(),
            accepted: labelled(Some(true)),
            rejected: labelled(Some(false)),
            unlabelled: labelled(None),
            limits,
            sections: Section::ALL.map(|section| summarise(papers, section, limits)).into(),
            duplicates: duplicates(papers),
            giveaways: giveaways::find(papers),
            problems,
        }
    }
}

fn summarise(papers: &[Paper], section: Section, limits: ModelLimits) -> SectionSummary {
    let names = section == Section::Authors;
    let most_items = if names { limits.authors } else { limits.sentences };
    let words_in = |item: &String| if names { 1 } else { tokens(item).count() };
    let present = papers.par_iter().map(|paper| paper.section(section)).filter(|items| !items.is_empty());
    let lengths: Vec<Vec<usize>> = present.map(|items| items.iter().map(words_in).collect()).collect();
    let totals: Vec<usize> = lengths.iter().map(|paper| paper.iter().sum()).collect();
    let words = totals.iter().sum();
    let read = lengths.iter().flat_map(|paper| paper.iter().take(most_items));
    SectionSummary {
        section,
        share: lengths.len() as f64 / papers.len() as f64,
        median_sentences: median(lengths.iter().map(Vec::len).collect()),
        max_words: totals.iter().copied().max().unwrap_or(0),
        median_words: median(totals),
        words,
        words_cut: words - read.map(|&length| length.min(limits.words)).sum::<usize>(),
        long_sentences: lengths.iter().flatten().filter(|&&length| length > limits.words).count(),
        long_papers: lengths.iter().filter(|paper| paper.len() > most_items).count(),
    }
}

/// Rounded down; 0 of nothing.
fn median(mut values: Vec<usize>) -> usize {
    values.sort_unstable();
    values.len().checked_sub(1).map_or(0, |last| values[last / 2].midpoint(values[values.len() / 2]))
}

fn duplicates(papers: &[Paper]) -> Vec<Duplicate> {
    let mut found: Vec<(Vec<usize>, Section)> = Vec::new();
    for (section, shortest) in
        [(Section::Title, DISTINCTIVE_TITLE), (Section::Abstract, DISTINCTIVE_ABSTRACT)]
    {
        let keys: Vec<_> =
            papers.par_iter().map(|paper| letters_and_digits(&paper.section(section).concat())).collect();
        let mut groups = FxHashMap::<&str, Vec<usize>>::default();
        for (index, key) in keys.iter().enumerate().filter(|(_, key)| key.len() >= shortest) {
            groups.entry(key).or_default().push(index);
        }
        found.extend(groups.into_values().filter(|group| group.len() > 1).map(|group| (group, section)));
    }
    let part = |index: usize| papers[index].split.ok_or_else(|| papers[index].fold());
    found.retain(|(group, _)| group.iter().any(|&index| part(index) != part(group[0])));
    found.sort();
    found.dedup_by(|later, earlier| later.0 == earlier.0);
    let describe = |(group, same): (Vec<usize>, Section)| Duplicate {
        ids: group.iter().map(|&index| papers[index].id.clone()).collect(),
        same,
        labels_differ: [true, false]
            .iter()
            .all(|&label| group.iter().any(|&index| papers[index].accepted == Some(label))),
    };
    found.into_iter().map(describe).collect()
}
