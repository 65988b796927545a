//! Measures of the order that a model gives each query's candidates.

use serde::{Deserialize, Serialize};

use super::error::{MetricError, check_finite, check_paired};
use super::interval::Estimate;
use super::resample::{estimate, mean};
use super::ties::Ties;

/// The mean, over one query's relevant candidates, of the precision down to each. The highest score comes
/// first, and a candidate is relevant if its relevance is above 0.
///
/// With tied scores it is the mean over every order of the ties. scikit-learn puts each tied candidate at the
/// end of its group, and agrees otherwise.
///
/// # Errors
/// If the lists are empty or of unequal lengths, a value is not finite, or no candidate is relevant.
pub fn average_precision(scores: &[f64], relevance: &[f64]) -> Result<f64, MetricError> {
    Ok(Ranked::new(scores, relevance)?.average_precision())
}

/// One over the rank of a query's first relevant candidate; with tied scores, the mean over every order of
/// the ties.
///
/// # Errors
/// As [`average_precision`].
pub fn reciprocal_rank(scores: &[f64], relevance: &[f64]) -> Result<f64, MetricError> {
    Ok(Ranked::new(scores, relevance)?.reciprocal_rank())
}

/// The normalised discounted cumulative gain of one query's whole list. As in scikit-learn, the gain is the
/// relevance, the discount is `1 / log2(1 + rank)`, and ties give the mean over their orders. A relevance
/// below 0 gains nothing.
///
/// # Errors
/// As [`average_precision`].
pub fn ndcg(scores: &[f64], relevance: &[f64]) -> Result<f64, MetricError> {
    Ok(Ranked::new(scores, relevance)?.ndcg())
}

/// How well scores order the candidates of many queries. Equal scores throughout give what a random order
/// scores on average.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankingEvaluation {
    /// The number of queries measured: those with both a relevant candidate and one that is not.
    pub count: usize,
    /// The number of other queries.
    pub left_out: usize,
    /// The mean [`average_precision`].
    pub map: Estimate,
    /// The mean [`reciprocal_rank`].
    pub mrr: Estimate,
    /// The mean [`ndcg`].
    pub ndcg: Estimate,
}

impl RankingEvaluation {
    /// Takes a list of scores and a list of relevances for each query. The intervals come from a seeded
    /// bootstrap over the queries.
    ///
    /// # Errors
    /// If lists that must pair up do not, a value is not finite, or no query has both kinds of candidate.
    pub fn of(scores: &[Vec<f64>], relevance: &[Vec<f64>]) -> Result<Self, MetricError> {
        check_paired(scores, relevance)?;
        let mut queries = Vec::new();
        for (position, (scores, relevance)) in (1..).zip(scores.iter().zip(relevance)) {
            match Ranked::new(scores, relevance) {
                Ok(ranked) if ranked.relevant() < relevance.len() => queries.push(ranked),
                Ok(_) | Err(MetricError::Empty | MetricError::NoneRelevant) => {}
                Err(cause) => return Err(MetricError::InQuery { position, cause: Box::new(cause) }),
            }
        }
        if queries.is_empty() {
            return Err(MetricError::NothingToRank);
        }
        let mean_of = |measure: fn(&Ranked) -> f64| {
            let values: Vec<f64> = queries.iter().map(measure).collect();
            estimate(values.len(), |copies| Ok(mean(values.iter().copied(), copies)))
        };
        Ok(Self {
            count: queries.len(),
            left_out: scores.len() - queries.len(),
            map: mean_of(Ranked::average_precision)?,
            mrr: mean_of(Ranked::reciprocal_rank)?,
            ndcg: mean_of(Ranked::ndcg)?,
        })
    }
}

/// Candidates with one score.
struct Tie {
    /// The candidates that score higher.
    above: usize,
    size: usize,
    relevant: usize,
    mean_gain: f64,
}

/// One query's candidates, of which at least one is relevant, from the highest score down.
struct Ranked {
    ties: Vec<Tie>,
    /// The discounted gain of the best order.
    ideal: f64,
}

impl Ranked {
    fn new(scores: &[f64], relevance: &[f64]) -> Result<Self, MetricError> {
        check_paired(scores, relevance)?;
        check_finite(scores)?;
        check_finite(relevance)?;
        let highest = relevance.iter().copied().fold(0.0, f64::max);
        if highest == 0.0 {
            return Err(MetricError::NoneRelevant);
        }
        // Sorted, so that not even the rounding of a sum depends on the input's order.
        let gains_of = |candidates: &[usize]| {
            let relevant = candidates.iter().map(|&index| relevance[index]).filter(|&value| value > 0.0);
            let mut gains: Vec<f64> = relevant.map(|value| value / highest).collect();
            gains.sort_unstable_by(|a, b| b.total_cmp(a));
            gains
        };
        let mut ties = Vec::new();
        let mut above = 0;
        for group in Ties::of(scores).groups().rev() {
            let gains = gains_of(group);
            let size = group.len();
            let mean_gain = gains.iter().sum::<f64>() / size as f64;
            ties.push(Tie { above, size, relevant: gains.len(), mean_gain });
            above += size;
        }
        let best_order = gains_of(&Vec::from_iter(0..scores.len()));
        let ideal = (1..).zip(best_order).map(|(rank, gain)| gain * discount(rank)).sum();
        Ok(Self { ties, ideal })
    }

    fn relevant(&self) -> usize {
        self.ties.iter().map(|tie| tie.relevant).sum()
    }

    fn average_precision(&self) -> f64 {
        let mut found = 0;
        let mut total = 0.0;
        for tie in self.ties.iter().filter(|tie| tie.relevant > 0) {
            let chance = tie.relevant as f64 / tie.size as f64;
            // Given that one place of the tie holds a relevant candidate, the chance that another does.
            let other_chance = (tie.relevant - 1) as f64 / (tie.size - 1).max(1) as f64;
            for before in 0..tie.size {
                let hits = (found + 1) as f64 + before as f64 * other_chance;
                total += chance * hits / (tie.above + before + 1) as f64;
            }
            found += tie.relevant;
        }
        (total / found as f64).min(1.0)
    }

    fn reciprocal_rank(&self) -> f64 {
        let tie = self.ties.iter().find(|tie| tie.relevant > 0).expect("a candidate is relevant");
        let mut none_yet = 1.0;
        let mut total = 0.0;
        for before in 0..=tie.size - tie.relevant {
            let first_here = none_yet * tie.relevant as f64 / (tie.size - before) as f64;
            total += first_here / (tie.above + before + 1) as f64;
            none_yet -= first_here;
        }
        total
    }

    fn ndcg(&self) -> f64 {
        let gain =
            |tie: &Tie| tie.mean_gain * (tie.above + 1..=tie.above + tie.size).map(discount).sum::<f64>();
        (self.ties.iter().map(gain).sum::<f64>() / self.ideal).min(1.0)
    }
}

fn discount(rank: usize) -> f64 {
    (1.0 + rank as f64).log2().recip()
}
