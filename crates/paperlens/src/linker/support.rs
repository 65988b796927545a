//! Whether a citance is about a paper at all, from how much of it the paper's words cover.

use super::index::PaperIndex;
use super::text::{Text, distinct};

/// The share of the citance's weight that the whole paper holds, and the most that one sentence does.
pub(super) fn coverage(paper: &PaperIndex, citance: &Text, weight: impl Fn(&str) -> f64) -> [f64; 2] {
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
    [in_paper / total, in_sentences.into_iter().fold(0.0, f64::max) / total]
}

pub(super) fn probability([in_paper, in_sentence]: [f64; 2]) -> f64 {
    text_baselines::probability(10.0 * in_paper + 5.0 * in_sentence - 5.5)
}
