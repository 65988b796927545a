//! Phrases, missing sections and years that nearly give away the label.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Paper, Section, tokens};

/// A sign is a giveaway if its shares of the two classes differ by this much…
const TELLING_GAP: f64 = 0.5;
/// …or if it is this many times as common in one class, and marks a fair share of that class.
const TELLING_RATIO: f64 = 10.0;
const FAIR_SHARE: f64 = 0.1;
const FEWEST_PAPERS: usize = 4;
/// The chance, at most, that shuffled labels would give any phrase, or any field.
const FALSE_ALARMS: f64 = 0.025;
const LONGEST_PHRASE: usize = 32;
const MOST_PHRASES: usize = 20;
/// Marks the end of a sentence, and a place where no common phrase starts.
const NONE: u32 = u32::MAX;

/// Something that almost only papers of one class have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Giveaway {
    /// What it is.
    #[serde(flatten)]
    pub sign: Sign,
    /// Accepted papers that have it.
    pub accepted: usize,
    /// Rejected papers that have it.
    pub rejected: usize,
}

/// What a paper can have that tells its label.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sign {
    /// A run of words, in any section.
    Phrase {
        /// As the first paper that has it writes it.
        text: String,
        /// Where that paper has it.
        section: Section,
    },
    /// An empty section.
    Missing {
        /// The section.
        section: Section,
    },
    /// A year of submission, which a paper's topic and style betray.
    Year {
        /// The year; `None` if the paper gives none.
        year: Option<u16>,
    },
}

/// Numbers of rejected and of accepted papers.
type Counts = [usize; 2];

struct Classes {
    sizes: Counts,
    ln_factorial: Vec<f64>,
}

impl Classes {
    fn new(sizes: Counts) -> Self {
        let mut ln_factorial = vec![0.0];
        for n in 1..=sizes[0] + sizes[1] {
            ln_factorial.push(ln_factorial[n - 1] + (n as f64).ln());
        }
        Self { sizes, ln_factorial }
    }

    fn shares(&self, counts: Counts) -> [f64; 2] {
        [0, 1].map(|class| counts[class] as f64 / self.sizes[class] as f64)
    }

    fn gap(&self, counts: Counts) -> f64 {
        let [rejected, accepted] = self.shares(counts);
        (accepted - rejected).abs()
    }

    fn is_common(&self, counts: Counts) -> bool {
        counts[0] + counts[1] >= FEWEST_PAPERS && self.shares(counts).iter().any(|&share| share >= FAIR_SHARE)
    }

    /// Fisher's exact test: the chance of a lean this strong towards the same class.
    fn chance(&self, counts: Counts) -> f64 {
        let choose =
            |n: usize, k: usize| self.ln_factorial[n] - self.ln_factorial[k] - self.ln_factorial[n - k];
        let [rejected, accepted] = self.shares(counts);
        let (more, total) = (usize::from(accepted > rejected), counts[0] + counts[1]);
        let all = choose(self.sizes[0] + self.sizes[1], total);
        let ways = |k| choose(self.sizes[more], k) + choose(self.sizes[1 - more], total - k);
        (counts[more]..=total.min(self.sizes[more])).map(|k| (ways(k) - all).exp()).sum()
    }

    /// Whether the lean is strong, and not luck given that `tried` signs were tried.
    fn is_telling(&self, counts: Counts, tried: usize) -> bool {
        let [a, b] = self.shares(counts);
        let strong = self.gap(counts) >= TELLING_GAP || a.max(b) >= FAIR_SHARE.max(TELLING_RATIO * a.min(b));
        strong && 2.0 * self.chance(counts) * tried as f64 <= FALSE_ALARMS
    }
}

pub(super) fn find(papers: &[Paper]) -> Vec<Giveaway> {
    let labelled: Vec<(&Paper, usize)> =
        papers.iter().filter_map(|paper| Some((paper, usize::from(paper.accepted?)))).collect();
    let count = |has: &dyn Fn(&Paper) -> bool| {
        [0, 1].map(|class| labelled.iter().filter(|&&(paper, other)| other == class && has(paper)).count())
    };
    let classes = Classes::new(count(&|_| true));
    if classes.sizes.contains(&0) {
        return Vec::new();
    }
    let missing = Section::ALL
        .map(|section| (Sign::Missing { section }, count(&|paper| paper.section(section).is_empty())));
    let years: BTreeSet<_> = papers.iter().map(|paper| paper.year).collect();
    let years = years.into_iter().map(|year| (Sign::Year { year }, count(&|paper| paper.year == year)));
    let mut found: Vec<_> = missing.into_iter().chain(years).collect();
    found.retain(|&(_, counts)| counts != [0, 0] && counts != classes.sizes);
    let tried = found.len();
    // A section that only one class has tells as much as one that only one class lacks.
    let others = |counts: Counts| [0, 1].map(|class| classes.sizes[class] - counts[class]);
    found.retain(|(sign, counts)| {
        classes.is_telling(*counts, tried)
            || matches!(sign, Sign::Missing { .. }) && classes.is_telling(others(*counts), tried)
    });
    found.extend(phrases(&labelled, &classes));
    found.sort_by(|a, b| classes.gap(b.1).total_cmp(&classes.gap(a.1)));
    found.into_iter().map(|(sign, [rejected, accepted])| Giveaway { sign, accepted, rejected }).collect()
}

struct Phrase {
    counts: Counts,
    /// The ids of its words.
    words: Vec<u32>,
    /// A paper that has it, and its position there.
    example: (usize, usize),
}

fn phrases(labelled: &[(&Paper, usize)], classes: &Classes) -> Vec<(Sign, Counts)> {
    let mut ranked = common_phrases(labelled, classes);
    let tried = ranked.len();
    ranked.retain(|phrase| classes.is_telling(phrase.counts, tried));
    ranked.sort_by(|a, b| classes.gap(b.counts).total_cmp(&classes.gap(a.counts)));
    let within = |part: &[u32], whole: &[u32]| whole.windows(part.len()).any(|window| window == part);
    let mut found = Vec::new();
    while let Some(best) = ranked.first().filter(|_| found.len() < MOST_PHRASES) {
        // The parts of a stock phrase tell about as much as the whole, which stands for them all.
        let gap = classes.gap(best.counts);
        let nearly_best = ranked.iter().take_while(|phrase| classes.gap(phrase.counts) >= 0.9 * gap);
        let whole = nearly_best
            .filter(|phrase| within(&best.words, &phrase.words))
            .min_by_key(|phrase| Reverse(phrase.words.len()))
            .unwrap_or(best);
        let ((paper, start), words) = (whole.example, whole.words.clone());
        found.push((quote(labelled[paper].0, start, words.len()), whole.counts));
        ranked.retain(|phrase| {
            let (other, at) = phrase.example;
            let overlaps = other == paper && at < start + words.len() && start < at + phrase.words.len();
            !(overlaps || within(&phrase.words, &words) || within(&words, &phrase.words))
        });
    }
    found
}

fn sentences_of(paper: &Paper) -> impl Iterator<Item = (Section, &String)> {
    Section::ALL
        .into_iter()
        .flat_map(|section| paper.section(section).iter().map(move |item| (section, item)))
}

/// Every phrase that is common in a class. Phrases grow a word at a time, and only common ones can grow.
fn common_phrases(labelled: &[(&Paper, usize)], classes: &Classes) -> Vec<Phrase> {
    let mut words = FxHashMap::default();
    let mut number = |word| {
        let next = words.len() as u32;
        *words.entry(word).or_insert(next)
    };
    // For each paper and position, the id of the phrase of the current length that starts there.
    let mut texts: Vec<Vec<u32>> = Vec::new();
    for (paper, _) in labelled {
        let mut text = Vec::new();
        for (_, sentence) in sentences_of(paper) {
            text.extend(tokens(sentence).map(|token| number(token.text)).chain([NONE]));
        }
        texts.push(text);
    }
    // What each id stands for: a shorter phrase's place in `common`, and one more word.
    let mut grown: Vec<(Option<usize>, u32)> = (0..words.len() as u32).map(|word| (None, word)).collect();
    let mut common: Vec<Phrase> = Vec::new();
    for _ in 0..LONGEST_PHRASE {
        let distinct = grown.len();
        let (mut counts, mut last_paper) = (vec![[0; 2]; distinct], vec![usize::MAX; distinct]);
        for (paper, text) in texts.iter().enumerate() {
            for &id in text.iter().filter(|&&id| id != NONE) {
                if std::mem::replace(&mut last_paper[id as usize], paper) != paper {
                    counts[id as usize][labelled[paper].1] += 1;
                }
            }
        }
        let kept: Vec<bool> = counts.iter().map(|&counts| classes.is_common(counts)).collect();
        let is_kept = |id: u32| id != NONE && kept[id as usize];
        let (mut listed, mut longer, mut next) = (vec![None; distinct], FxHashMap::default(), Vec::new());
        for (paper, text) in texts.iter_mut().enumerate() {
            for start in 0..text.len() {
                let id = std::mem::replace(&mut text[start], NONE);
                if !is_kept(id) {
                    continue;
                }
                let place = *listed[id as usize].get_or_insert_with(|| {
                    let (shorter, word) = grown[id as usize];
                    let mut words = shorter.map(|place| common[place].words.clone()).unwrap_or_default();
                    words.push(word);
                    common.push(Phrase { counts: counts[id as usize], words, example: (paper, start) });
                    common.len() - 1
                });
                let following = text[start + 1];
                if is_kept(following) {
                    text[start] = *longer.entry((id, following)).or_insert_with(|| {
                        next.push((Some(place), grown[following as usize].1));
                        next.len() as u32 - 1
                    });
                }
            }
        }
        grown = next;
        if grown.is_empty() {
            break;
        }
    }
    common
}

/// The words at these positions as the paper writes them.
fn quote(paper: &Paper, mut start: usize, length: usize) -> Sign {
    for (section, sentence) in sentences_of(paper) {
        let spans: Vec<_> = tokens(sentence).map(|token| token.span).collect();
        if let Some(phrase) = spans.get(start..start + length) {
            return Sign::Phrase { text: sentence[phrase[0].start..phrase[length - 1].end].into(), section };
        }
        start -= spans.len() + 1;
    }
    unreachable!("the positions came from this paper")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chance_is_fishers_one_sided_test() {
        // scipy.stats.fisher_exact([[9, 3], [2, 8]], alternative="greater")
        assert!((Classes::new([10, 12]).chance([2, 9]) - 0.01498656142619).abs() < 1e-12);
        // One of the C(8, 4) = 70 ways.
        assert!((Classes::new([4, 4]).chance([4, 0]) - 1.0 / 70.0).abs() < 1e-12);
    }
}
