//! Whether a citance is about a paper at all, from how much of it the paper's words cover.

use super::index::PaperIndex;
use super::text::{Text, distinct};

/// A logistic regression on the training papers of CL-SciSumm and Citation-Integrity: each citance with its own
/// paper, against others of its corpus, with both cases weighing the same.
const INTERCEPT: f64 = -9.2;
const SLOPES: [f64; 3] = [6.0, 17.7, 1.6];
/// Hardly a training citance weighs more, and length alone must not pass for support.
const MOST_WEIGHT: f64 = 40.0;

/// The share of the citance's weight that the whole paper holds, the most that one sentence does, and the logarithm
/// of that weight: the same share says more of a longer citance.
pub(super) fn coverage(paper: &PaperIndex, citance: &Text, weight: impl Fn(&str) -> f64) -> [f64; 3] {
    // The 1 keeps a citance of a word or two from seeming well covered.
    let mut total = 1.0;
    let mut in_paper = 0.0;
    let mut in_sentences = vec![0.0; paper.sentences.len()];
    for term in distinct(&citance.terms) {
        let weight = weight(term);
        let holders = paper.holders(term);
        let uses = holders.len() as f64;
        total += weight;
        in_paper += weight * uses / (uses + 1.0);
        distinct(holders).into_iter().for_each(|at| in_sentences[at] += weight);
    }
    [in_paper / total, in_sentences.into_iter().fold(0.0, f64::max) / total, total.min(MOST_WEIGHT).ln()]
}

pub(super) fn probability(coverage: [f64; 3]) -> f64 {
    text_baselines::probability(
        INTERCEPT + SLOPES.iter().zip(coverage).map(|(slope, value)| slope * value).sum::<f64>(),
    )
}
