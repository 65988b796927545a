//! The expected values are SciPy's and scikit-learn's (`tests/fixtures/targets.py`), or worked by hand.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::near::{assert_estimate, assert_near};
use crate::metrics::*;

/// Two bootstraps differ by their draws.
const SLACK: f64 = 0.07;

/// The predictions, the truth and the expected results.
fn case<T: DeserializeOwned>(name: &str) -> (Vec<T>, Vec<T>, Value) {
    let fixture: Value = serde_json::from_str(include_str!("../../../tests/fixtures/targets.json")).unwrap();
    let list = |key: &str| serde_json::from_value(fixture[name][key].clone()).unwrap();
    (list("predicted"), list("truth"), fixture[name].clone())
}

#[test]
fn classes_match_scikit_learn() {
    let (predicted, truth, expected) = case("classes");
    let evaluation = ClassEvaluation::of(&predicted, &truth).unwrap();
    assert_estimate(evaluation.accuracy, &expected["accuracy"], 1e-8);
    assert_estimate(evaluation.majority, &expected["majority"], 1e-8);
    assert_estimate(evaluation.macro_f1, &expected["macro_f1"], SLACK);
    assert_eq!(class_accuracy(&predicted, &truth), Ok(evaluation.accuracy.value));
    assert_eq!(macro_f1(&predicted, &truth), Ok(evaluation.macro_f1.value));
    assert_eq!(ClassEvaluation::of(&predicted, &truth), Ok(evaluation));
    assert_eq!(macro_f1(&[usize::MAX, 0], &[usize::MAX, 1]), Ok(1.0 / 3.0));
}

#[test]
fn labels_match_scikit_learn() {
    let (predicted, truth, expected) = case("labels");
    let evaluation = LabelEvaluation::of(&predicted, &truth).unwrap();
    assert_estimate(evaluation.accuracy, &expected["accuracy"], 1e-8);
    assert_estimate(evaluation.macro_f1, &expected["macro_f1"], SLACK);
    assert_eq!(macro_f1_of_labels(&predicted, &truth), Ok(evaluation.macro_f1.value));
}

#[test]
fn numbers_match_scipy_and_scikit_learn() {
    let (predicted, truth, expected) = case("numbers");
    let evaluation = NumberEvaluation::of(&predicted, &truth).unwrap();
    let kappa = evaluation.weighted_kappa.unwrap();
    assert_estimate(evaluation.rmse, &expected["rmse"], SLACK);
    assert_estimate(evaluation.constant_rmse, &expected["constant_rmse"], SLACK);
    assert_estimate(evaluation.spearman, &expected["spearman"], SLACK);
    assert_estimate(kappa, &expected["weighted_kappa"], SLACK);
    assert_eq!(rmse(&predicted, &truth), Ok(evaluation.rmse.value));
    assert_eq!(spearman(&predicted, &truth), Ok(evaluation.spearman.value));
    let grades = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value.round() as i64));
    assert_eq!(weighted_kappa(&grades(&predicted), &grades(&truth)), Ok(kappa.value));
    assert_eq!(NumberEvaluation::of(&[1.0, 2.0], &[1.0, 2.5]).unwrap().weighted_kappa, None);
}

#[test]
fn a_constant_prediction_can_be_reported() {
    let evaluation = NumberEvaluation::of(&[2.0; 4], &[1.0, 1.0, 3.0, 3.0]).unwrap();
    assert_eq!(evaluation.spearman, Estimate { value: 0.0, low: 0.0, high: 0.0 });
    assert_eq!(evaluation.weighted_kappa.unwrap().value, 0.0);
    assert_eq!([evaluation.rmse.value, evaluation.constant_rmse.value], [1.0, 1.0]);
}

#[test]
fn squares_neither_overflow_nor_vanish() {
    for unit in [1e300, 1e-300] {
        assert_near(rmse(&[7.0 * unit, 0.0], &[0.0, unit]).unwrap() / unit, 5.0, 1e-12);
    }
    assert_eq!(rmse(&[0.0], &[0.0]), Ok(0.0));
    assert_eq!(weighted_kappa(&[i64::MIN, i64::MAX], &[i64::MAX, i64::MIN]), Ok(-1.0));
}

#[test]
fn undefined_measures_are_errors() {
    use MetricError::*;
    for measure in [class_accuracy, macro_f1] {
        assert_eq!(measure(&[], &[]), Err(Empty));
        assert_eq!(measure(&[1], &[1, 2]), Err(UnequalLengths { left: 1, right: 2 }));
    }
    for measure in [rmse, spearman] {
        assert_eq!(measure(&[], &[]), Err(Empty));
        assert!(matches!(measure(&[0.5, f64::NAN], &[1.0, 2.0]), Err(NotFinite { position: 2, .. })));
        assert!(matches!(measure(&[1.0, 2.0], &[f64::INFINITY, 0.0]), Err(NotFinite { position: 1, .. })));
    }
    assert_eq!(spearman(&[1.0, 2.0], &[0.0, -0.0]), Err(OneValue));
    assert_eq!(NumberEvaluation::of(&[1.0], &[1.0]), Err(OneValue));
    assert_eq!(weighted_kappa(&[7; 3], &[7; 3]), Err(OneValue));
    assert_eq!(macro_f1_of_labels(&[vec![false]], &[vec![false]]), Err(NoLabel));
    assert_eq!(
        LabelEvaluation::of(&[vec![true], vec![true, false]], &[vec![true], vec![true]]),
        Err(LabelCount { position: 2, found: 2, expected: 1 })
    );
}
