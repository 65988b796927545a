//! The expected values are SciPy's and scikit-learn's (`tests/fixtures/metrics.py`), or worked by hand.

use serde::Deserialize;
use serde_json::Value;

use super::near::{assert_estimate, assert_near};
use crate::metrics::*;

#[derive(Deserialize)]
struct TestSet {
    labels: Vec<bool>,
    first: Vec<Vec<f64>>,
    second: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct Fixture {
    sets: Vec<TestSet>,
    single: Value,
    mean: Value,
    gaps: [Value; 2],
    p_values: [f64; 2],
    runs: [Vec<f64>; 2],
    welch: [f64; 3],
    paired: [f64; 3],
}

impl Fixture {
    fn read() -> Self {
        serde_json::from_str(include_str!("../../../tests/fixtures/metrics.json")).unwrap()
    }

    fn system(&self, runs: fn(&TestSet) -> &Vec<Vec<f64>>) -> Vec<Runs<'_>> {
        self.sets
            .iter()
            .map(|set| Runs::new(runs(set).iter().map(Vec::as_slice), &set.labels).unwrap())
            .collect()
    }
}

fn assert_evaluation(actual: &Evaluation, expected: &Value, slack: f64) {
    assert_estimate(actual.accuracy, &expected["accuracy"], slack);
    assert_estimate(actual.majority, &expected["majority"], slack);
    assert_estimate(actual.balanced_accuracy, &expected["balanced_accuracy"], slack);
    assert_estimate(actual.auc, &expected["auc"], slack);
    assert_estimate(actual.brier, &expected["brier"], slack);
    assert_estimate(actual.base_rate_brier, &expected["base_rate_brier"], slack);
}

#[test]
fn measures_and_their_intervals_match_scikit_learn_and_scipy() {
    let Fixture { sets, single, .. } = Fixture::read();
    let (probabilities, labels) = (&sets[0].first[0], &sets[0].labels);
    let evaluation = Evaluation::of(probabilities, labels).unwrap();
    assert_eq!(evaluation.count, 120);
    assert_evaluation(&evaluation, &single, 1e-8);
    assert_eq!(accuracy(probabilities, labels), Ok(evaluation.accuracy.value));
    assert_eq!(majority_rate(labels), Ok(evaluation.majority.value));
    assert_eq!(balanced_accuracy(probabilities, labels), Ok(evaluation.balanced_accuracy.value));
    assert_eq!(auc(probabilities, labels), Ok(evaluation.auc.value));
    assert_eq!(brier(probabilities, labels), Ok(evaluation.brier.value));
    assert_near(log_loss(probabilities, labels).unwrap(), single["log_loss"].as_f64().unwrap(), 1e-12);
}

#[test]
fn the_mean_over_test_sets_matches_scipys_bootstrap_and_repeats() {
    let fixture = Fixture::read();
    let runs = fixture.system(|set| &set.first);
    let mean = Evaluation::mean_of(&runs).unwrap();
    assert_eq!(mean.count, 310);
    assert_evaluation(&mean, &fixture.mean, 0.06);
    assert_eq!(Evaluation::mean_of(&runs), Ok(mean));
}

#[test]
fn the_paired_bootstrap_matches_scipys() {
    let fixture = Fixture::read();
    let comparison = Comparison::of(&fixture.system(|set| &set.first), &fixture.system(|set| &set.second));
    let Comparison { accuracy, auc } = comparison.unwrap();
    for (index, difference) in [accuracy, auc].into_iter().enumerate() {
        assert_estimate(difference.estimate, &fixture.gaps[index], 0.06);
        let expected = fixture.p_values[index];
        // Three standard errors of a doubled proportion out of 2,000, and the floor.
        assert_near(difference.p_value, expected, 3.0 * (expected / 1000.0).sqrt() + 0.001);
    }
}

#[test]
fn a_system_does_not_differ_from_copies_of_itself() {
    let set = &Fixture::read().sets[0];
    let copies = |count| [Runs::new(vec![set.first[0].as_slice(); count], &set.labels).unwrap()];
    let none = Difference { estimate: Estimate { value: 0.0, low: 0.0, high: 0.0 }, p_value: 1.0 };
    assert_eq!(Comparison::of(&copies(1), &copies(7)), Ok(Comparison { accuracy: none, auc: none }));
}

#[test]
fn t_tests_match_scipy() {
    let Fixture { runs: [a, b], welch, paired, .. } = Fixture::read();
    for (test, expected) in [(TTest::welch(&a, &b[..4]), welch), (TTest::paired(&a, &b), paired)] {
        let test = test.unwrap();
        assert_near(test.statistic, expected[0], 1e-9);
        assert_near(test.degrees_of_freedom, expected[1], 1e-9);
        assert_near(test.p_value, expected[2], 1e-9);
    }
}

#[test]
fn ties_count_half_and_one_half_answers_negative() {
    assert_eq!(auc(&[0.0, -0.0, 3.0, -2.0], &[true, false, true, false]), Ok(0.875));
    assert_eq!(accuracy(&[0.5], &[false]), Ok(1.0));
    assert_near(log_loss(&[0.0], &[true]).unwrap(), 52.0 * std::f64::consts::LN_2, 1e-12);
}

#[test]
fn two_examples_prove_little() {
    let (probabilities, labels) = ([0.9, 0.1], [true, false]);
    assert_eq!(Evaluation::of(&probabilities, &labels).unwrap().auc.to_string(), "1.000 [0.207, 1.000]");
    let runs = Runs::new([probabilities.as_slice()], &labels).unwrap();
    assert_eq!(Evaluation::mean_of(&[runs]).unwrap().auc.value, 1.0);
}

#[test]
fn undefined_measures_are_errors() {
    use MetricError::*;
    let labels = [true, false];
    for measure in [accuracy, balanced_accuracy, auc, brier, log_loss] {
        assert_eq!(measure(&[], &[]), Err(Empty));
        assert_eq!(measure(&[0.5], &labels), Err(UnequalLengths { left: 1, right: 2 }));
        assert!(matches!(measure(&[0.5, f64::NAN], &labels), Err(NotFinite { position: 2, .. })));
    }
    assert_eq!(majority_rate(&[]), Err(Empty));
    assert_eq!(brier(&[1.5, 0.0], &labels), Err(NotProbability { position: 1, value: 1.5 }));
    assert_eq!(auc(&[0.1, 0.2], &[true, true]), Err(OneClass { label: true }));
    assert_eq!(Evaluation::of(&[0.1], &[false]), Err(OneClass { label: false }));
    assert_eq!(Evaluation::mean_of(&[]), Err(Empty));
    assert_eq!(Runs::new([], &labels).err(), Some(Empty));
    let system = |labels| [Runs::new([[0.2, 0.7].as_slice()], labels).unwrap()];
    assert_eq!(
        Comparison::of(&system(&labels), &system(&[false, true])),
        Err(DifferentTestSets { position: 1 })
    );
    assert_eq!(TTest::welch(&[0.6], &[0.5, 0.4]), Err(TooFewRuns));
    assert_eq!(TTest::welch(&[0.6; 3], &[0.1; 3]), Err(NoVariance));
    assert_eq!(TTest::paired(&[0.3, 0.7, 0.9], &[0.2, 0.6, 0.8]), Err(NoVariance));
}
