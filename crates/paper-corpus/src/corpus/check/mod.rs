//! What to know about a corpus before training on it.

mod findings;
mod giveaways;
mod report;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use findings::{Check, Duplicate, ModelLimits, SectionSummary};
pub use giveaways::{Giveaway, Sign};

use paper_text::prose::letters_and_digits;

use crate::{Corpus, Paper, Section, tokens};

/// Shorter titles and abstracts, in letters, recur without being the same paper.
const DISTINCTIVE_TITLE: usize = 16;
const DISTINCTIVE_ABSTRACT: usize = 40;

impl Corpus {
    /// Measures the corpus, and looks for what would spoil training on it.
    pub fn check(&self, limits: ModelLimits) -> Check {
        let papers = self.papers();
        let labelled = |label| papers.iter().filter(|paper| paper.accepted == label).count();
        Check {
            papers: papers.len(),
            accepted: labelled(Some(true)),
            rejected: labelled(Some(false)),
            unlabelled: labelled(None),
            limits,
            sections: Section::ALL.map(|section| summarise(papers, section, limits)).into(),
            duplicates: duplicates(papers),
            giveaways: giveaways::find(papers),
            problems: self.problems(),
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
