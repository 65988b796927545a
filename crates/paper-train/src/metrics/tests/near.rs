//! Comparisons with a fixture's values.

use serde::Deserialize;
use serde_json::Value;

use crate::metrics::Estimate;

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

/// The value must be exact, and the ends within `slack` times the interval's width.
#[track_caller]
pub fn assert_estimate(actual: Estimate, expected: &Value, slack: f64) {
    let [value, low, high] = <[f64; 3]>::deserialize(expected).unwrap();
    assert_near(actual.value, value, 1e-12);
    assert_near(actual.low, low, slack * (high - low));
    assert_near(actual.high, high, slack * (high - low));
}
