//! Where a rating stands among the training papers', and the reviewers' score that goes with it.

use paper_corpus::{Paper, ScoreScales};
use serde::{Deserialize, Serialize};

use super::rating::log_odds;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Standing {
    /// The probabilities that part the papers into a hundred equal groups.
    percentiles: Vec<f64>,
    /// The score at even odds, and what a unit of log-odds adds to it.
    score_line: Option<(f64, f64)>,
    /// The lowest and the highest score of the year whose scale that is.
    score_range: (f64, f64),
}

impl Standing {
    /// The probabilities are held-out ones, since a model is surer of the papers that it learned from.
    pub fn of(papers: &[&Paper], probabilities: &[f64], learned_scores: bool) -> Self {
        let mut sorted = probabilities.to_vec();
        sorted.sort_by(f64::total_cmp);
        let percentiles =
            (1..100).filter_map(|percent| sorted.get(percent * sorted.len() / 100)).copied().collect();
        let scales = ScoreScales::of(papers.iter().copied());
        let Some((year, mean, deviation)) = scales.latest().filter(|_| learned_scores) else {
            return Self { percentiles, score_line: None, score_range: (0.0, 0.0) };
        };
        let point = |(paper, &probability)| {
            Some((log_odds(probability), mean + deviation * scales.standardise(paper)?))
        };
        let points = Vec::from_iter(papers.iter().copied().zip(probabilities).filter_map(point));
        let scores = papers.iter().filter(|paper| paper.year == year).filter_map(|paper| paper.score);
        let score_range =
            scores.fold((mean, mean), |(low, high), score| (low.min(score.value()), high.max(score.value())));
        Self { percentiles, score_line: Some(least_squares(&points)), score_range }
    }

    /// From 0 to 99. Ties count half.
    pub fn percentile(&self, probability: f64) -> u8 {
        let below = self.percentiles.iter().filter(|&&bound| bound < probability).count();
        let reached = self.percentiles.iter().filter(|&&bound| bound <= probability).count();
        below.midpoint(reached).min(99) as u8
    }

    pub fn score(&self, probability: f64) -> Option<f64> {
        let (at_even_odds, slope) = self.score_line?;
        let (lowest, highest) = self.score_range;
        Some((at_even_odds + slope * log_odds(probability)).max(lowest).min(highest))
    }
}

/// The intercept and the slope, which is never negative: a better rating cannot mean a worse score.
fn least_squares(points: &[(f64, f64)]) -> (f64, f64) {
    let mean =
        |value: &dyn Fn(&(f64, f64)) -> f64| points.iter().map(value).sum::<f64>() / points.len() as f64;
    let mean_x = mean(&|&(x, _)| x);
    let mean_y = mean(&|&(_, y)| y);
    let variance = mean(&|&(x, _)| (x - mean_x).powi(2));
    let covariance = mean(&|&(x, y)| (x - mean_x) * (y - mean_y));
    let slope = if variance > 1e-12 { (covariance / variance).max(0.0) } else { 0.0 };
    (mean_y - slope * mean_x, slope)
}

#[cfg(test)]
mod tests {
    use paper_train::probability;

    use super::*;

    #[test]
    fn percentiles_and_scores_worked_by_hand() {
        let papers = [2.0, 4.0, 4.0, 10.0].map(|score| Paper::new("p").with_score(score));
        let probabilities = [-1.0, 0.0, 0.0, 1.0].map(probability);
        let standing = Standing::of(&papers.each_ref(), &probabilities, true);
        assert_eq!([0.1, 0.4, 0.5, 0.6, 0.9].map(|rating| standing.percentile(rating)), [0, 24, 49, 74, 99]);
        assert!((standing.score(probability(0.5)).unwrap() - 7.0).abs() < 1e-9);
        assert_eq!(standing.score(0.999), Some(10.0));
        assert_eq!(Standing::of(&papers.each_ref(), &probabilities, false).score(0.5), None);
    }
}
