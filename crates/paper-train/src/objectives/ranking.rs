//! The order of a query's candidates.

use burn::tensor::{Int, Tensor, TensorData};
use serde::Serialize;

use super::objective::{Objective, beside, check_each, widened};
use crate::config::Selection;
use crate::cross_entropy::weighted_log_loss;
use crate::error::Error;
use crate::metrics::{self, MetricError};

/// A score that gets no share of a softmax. Minus infinity would give NaN when multiplied by its weight of 0.
const OUT_OF_REACH: f32 = -1e30;

/// Each example is a query, and its target is each candidate's relevance: 0 for none, and more for more. The
/// model gives a row with one score for each candidate.
///
/// A query's loss is the cross-entropy between its candidates' shares of the relevance and the softmax of their
/// scores; with no relevant candidate it is 0. Validation is over the queries that have both relevant and
/// irrelevant candidates.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename = "ranking")]
#[non_exhaustive]
pub struct Ranking {}

impl Ranking {
    /// The objective.
    pub fn new() -> Self {
        Self {}
    }
}

impl Objective for Ranking {
    type Target = Vec<f64>;

    fn shape(&self, relevance: &Vec<f64>) -> [usize; 2] {
        [relevance.len(), 1]
    }

    fn check(&self, part: &'static str, targets: &[Vec<f64>]) -> Result<(), Error> {
        check_each(part, targets, |relevance| {
            if relevance.is_empty() {
                return Some("has no candidate".to_owned());
            }
            let unfit = relevance.iter().find(|&&value| !(value >= 0.0 && value.is_finite()))?;
            Some(format!("has a relevance of {unfit}, where a finite number from 0 up is needed"))
        })?;
        if !targets.iter().any(|relevance| has_both(relevance)) {
            let cause = "must include a query with both a relevant and an irrelevant candidate";
            return Err(Error::Examples { part, cause });
        }
        Ok(())
    }

    fn loss(&self, outputs: Tensor<2>, targets: &[&Vec<f64>]) -> Tensor<1> {
        let candidates = targets.iter().map(|relevance| relevance.len()).sum();
        let scores = widened(outputs, [candidates, 1]);
        let longest = targets.iter().map(|relevance| relevance.len()).max().unwrap_or(0);

        // A row for each query, filled up with candidates that are out of reach.
        let cells = targets.len() * longest;
        let mut picked = vec![0i64; cells];
        let mut offsets = vec![OUT_OF_REACH; cells];
        let mut weights = vec![0.0; cells];
        let mut candidate = 0;
        for (query, relevance) in targets.iter().enumerate() {
            let total: f64 = relevance.iter().sum();
            for (cell, &value) in (query * longest..).zip(relevance.iter()) {
                picked[cell] = candidate;
                offsets[cell] = 0.0;
                if value > 0.0 {
                    weights[cell] = (value / total / targets.len() as f64) as f32;
                }
                candidate += 1;
            }
        }
        let picked = Tensor::<1, Int>::from_data(TensorData::new(picked, [cells]), &scores.device());
        let rows = scores.select(0, picked).reshape([targets.len(), longest]);
        let offsets = beside(&rows, offsets);
        weighted_log_loss(rows + offsets, weights)
    }

    fn score(&self, select: Selection, outputs: &[Vec<f64>], targets: &[Vec<f64>]) -> Result<f64, Error> {
        let measure: fn(&[f64], &[f64]) -> Result<f64, MetricError> = match select {
            Selection::Accuracy | Selection::Map => metrics::average_precision,
            Selection::Mrr => metrics::reciprocal_rank,
            Selection::Ndcg => metrics::ndcg,
            _ => return Err(select.unfit("a ranking", "map, mrr or ndcg")),
        };
        let mut scores = outputs.iter().flatten().copied();
        let mut values = Vec::new();
        for relevance in targets {
            let of_query = Vec::from_iter(scores.by_ref().take(relevance.len()));
            if has_both(relevance) {
                values.push(measure(&of_query, relevance)?);
            }
        }
        if values.is_empty() {
            return Err(MetricError::Empty.into());
        }
        Ok(values.iter().sum::<f64>() / values.len() as f64)
    }
}

fn has_both(relevance: &[f64]) -> bool {
    relevance.contains(&0.0) && relevance.iter().any(|&value| value > 0.0)
}
