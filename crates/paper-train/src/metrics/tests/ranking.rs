//! The expected values are scikit-learn's over every order of the ties (`tests/fixtures/targets.py`), or
//! worked by hand.

use serde::Deserialize;
use serde_json::Value;

use super::near::{assert_estimate, assert_near};
use crate::metrics::*;

#[derive(Deserialize)]
struct Queries {
    scores: Vec<Vec<f64>>,
    relevance: Vec<Vec<f64>>,
    /// Average precision, reciprocal rank and NDCG, unless no candidate is relevant.
    measures: Vec<Option<[f64; 3]>>,
    count: usize,
    means: [Value; 3],
}

fn queries() -> Queries {
    let fixture: Value = serde_json::from_str(include_str!("../../../tests/fixtures/targets.json")).unwrap();
    Queries::deserialize(&fixture["ranking"]).unwrap()
}

#[test]
fn each_query_matches_scikit_learn_over_every_order_of_its_ties() {
    let Queries { scores, relevance, measures, .. } = queries();
    for ((scores, relevance), expected) in scores.iter().zip(&relevance).zip(measures) {
        for (index, measure) in [average_precision, reciprocal_rank, ndcg].into_iter().enumerate() {
            match expected {
                Some(expected) => assert_near(measure(scores, relevance).unwrap(), expected[index], 1e-12),
                None => assert_eq!(measure(scores, relevance), Err(MetricError::NoneRelevant)),
            }
        }
    }
}

#[test]
fn the_means_match_scipys_bootstrap_whatever_the_candidates_order() {
    let Queries { mut scores, mut relevance, count, means, .. } = queries();
    let evaluation = RankingEvaluation::of(&scores, &relevance).unwrap();
    assert_eq!([evaluation.count, evaluation.left_out], [count, scores.len() - count]);
    for (actual, expected) in [evaluation.map, evaluation.mrr, evaluation.ndcg].into_iter().zip(&means) {
        assert_estimate(actual, expected, 0.07);
    }
    scores.iter_mut().chain(&mut relevance).for_each(|list| list.reverse());
    assert_eq!(RankingEvaluation::of(&scores, &relevance), Ok(evaluation));
}

#[test]
fn equal_scores_give_the_mean_of_a_random_order() {
    let expected = (1.0 + 1.0 / 2.0 + 1.0 / 3.0) / 3.0;
    for measure in [average_precision, reciprocal_rank] {
        assert_near(measure(&[0.0, -0.0, 0.0], &[1.0, 0.0, -1.0]).unwrap(), expected, 1e-15);
    }
    assert_eq!(ndcg(&[2.0, 1.0, 0.0], &[-5.0, 0.0, f64::MAX]), Ok(0.5));
}

#[test]
fn errors_name_the_query() {
    let of = |scores: [&[f64]; 2], relevance: [&[f64]; 2]| {
        let evaluation = RankingEvaluation::of(&scores.map(Vec::from), &relevance.map(Vec::from));
        evaluation.unwrap_err().to_string()
    };
    assert_eq!(of([&[], &[1.0]], [&[], &[1.0, 0.0]]), "query 2: 1 values cannot be paired with 2");
    assert_eq!(
        of([&[1.0], &[1.0]], [&[f64::NAN], &[1.0]]),
        "query 1: value 1 is NaN, which is not a finite number"
    );
    assert_eq!(
        of([&[1.0, 2.0], &[1.0]], [&[1.0, 2.0], &[0.0]]),
        "no query has both a relevant candidate and one that is not"
    );
    assert_eq!(RankingEvaluation::of(&[], &[]), Err(MetricError::Empty));
}
