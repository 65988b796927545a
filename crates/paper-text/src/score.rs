//! What the reviewers made of a paper.

use serde::Serialize;

/// The mean of a paper's ratings, on its venue's own scale. It is a finite number, and higher is better.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize)]
pub struct Score(f64);

// It is never NaN.
impl Eq for Score {}

impl Score {
    /// `None` unless the value is finite.
    pub fn new(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self(value))
    }

    /// The mean of several reviewers' ratings; `None` if there is none, or it is not finite.
    pub fn mean_of(ratings: &[f64]) -> Option<Self> {
        Self::new(ratings.iter().sum::<f64>() / ratings.len() as f64)
    }

    /// The number.
    pub fn value(self) -> f64 {
        self.0
    }
}
