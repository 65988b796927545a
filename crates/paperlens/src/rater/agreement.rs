//! How well ratings follow the reviewers' scores.

use paper_corpus::{Paper, ScoreScales};
use paper_train::metrics::{Estimate, NumberEvaluation};
use serde::{Deserialize, Serialize};

/// Fewer papers give no correlation worth stating.
const FEWEST: usize = 10;

/// Spearman's correlation of ratings with scores, which are standardised within each year. Guessing gets 0.
///
/// Authors polish a paper once it is accepted, which flatters any measure that compares accepted papers with
/// rejected ones. The correlations within a class are free of that.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreAgreement {
    /// The number of papers with a score.
    pub papers: usize,
    /// Over all of them.
    pub spearman: Estimate,
    /// Among the accepted ones, if there are ten whose scores differ.
    pub among_accepted: Option<Estimate>,
    /// Among the rejected ones, likewise.
    pub among_rejected: Option<Estimate>,
}

impl ScoreAgreement {
    /// `None` unless ten of the papers have scores that differ.
    pub(crate) fn of(papers: &[&Paper], probabilities: &[f64]) -> Option<Self> {
        let scales = ScoreScales::of(papers.iter().copied());
        let among = |is_in: fn(Option<bool>) -> bool| {
            let chosen = papers.iter().zip(probabilities).filter(|(paper, _)| is_in(paper.accepted));
            let pairs = chosen.filter_map(|(paper, &rating)| Some((rating, scales.standardise(paper)?)));
            let (ratings, scores): (Vec<f64>, Vec<f64>) = pairs.unzip();
            NumberEvaluation::of(&ratings, &scores).ok().filter(|found| found.count >= FEWEST)
        };
        let all = among(|_| true)?;
        Some(Self {
            papers: all.count,
            spearman: all.spearman,
            among_accepted: among(|decision| decision == Some(true)).map(|found| found.spearman),
            among_rejected: among(|decision| decision == Some(false)).map(|found| found.spearman),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_that_knows_only_the_class_is_found_out_within_it() {
        let paper = |score: u8| {
            let mut paper = Paper::new("p").with_score(f64::from(score));
            paper.accepted = Some(score >= 10);
            paper
        };
        let papers = Vec::from_iter((0..20).map(paper));
        // Each class in reverse, so that the squared differences of rank sum to 660.
        let ratings = Vec::from_iter((0..10).rev().chain((10..20).rev()).map(f64::from));
        let found = ScoreAgreement::of(&Vec::from_iter(&papers), &ratings).unwrap();
        assert!((found.spearman.value - (1.0 - 6.0 * 660.0 / 7980.0)).abs() < 1e-12);
        for within in [found.among_accepted, found.among_rejected] {
            assert!((within.unwrap().value + 1.0).abs() < 1e-12);
        }
        assert_eq!(ScoreAgreement::of(&Vec::from_iter(&papers[..9]), &ratings), None);
    }
}
