//! Task 2: the word pairs that a summary shares with human ones.

use rustc_hash::FxHashMap;

use super::score::harmonic_mean;
use super::terms;

/// A summary's ROUGE scores.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Rouge {
    /// The share of the summary's word pairs that a human summary has.
    pub precision: f64,
    /// The share of the human summaries' word pairs that the summary has.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
}

/// ROUGE-2 over [`terms`], with the counts pooled over the human summaries. A pair counts at most as often as
/// both texts have it. With nothing to compare, all scores are 0.
///
/// This follows ROUGE-1.5.5 with stemming and without stop words, but its figures are not comparable with that
/// program's. It stems with Porter2, not with Porter's first rules and WordNet's irregular forms. Its list of
/// stop words is about a quarter as long. Decimal numbers and accented words stay whole. It cuts no summary to a
/// length, and does no jackknifing.
///
/// ```
/// let rouge = paper_corpus::scisumm::rouge2("We predict high tides.", &["High tides are predicted."]);
/// assert_eq!((rouge.precision, rouge.recall), (0.5, 0.5));
/// ```
pub fn rouge2(summary: &str, humans: &[impl AsRef<str>]) -> Rouge {
    let summary = terms(summary);
    let ours = pairs(&summary);
    let (mut shared, mut in_summary, mut in_humans) = (0, 0, 0);
    for human in humans.iter().map(|human| terms(human.as_ref())) {
        let theirs = pairs(&human);
        shared += theirs.iter().filter_map(|(pair, count)| Some(ours.get(pair)?.min(count))).sum::<usize>();
        in_summary += ours.values().sum::<usize>();
        in_humans += theirs.values().sum::<usize>();
    }
    let [precision, recall] = [in_summary, in_humans].map(|total| shared as f64 / total.max(1) as f64);
    Rouge { precision, recall, f1: harmonic_mean(precision, recall) }
}

fn pairs(words: &[String]) -> FxHashMap<&[String], usize> {
    let mut counts = FxHashMap::default();
    words.windows(2).for_each(|pair| *counts.entry(pair).or_default() += 1);
    counts
}
