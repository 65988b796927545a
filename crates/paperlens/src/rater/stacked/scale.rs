//! Standard scores.

use serde::{Deserialize, Serialize};

/// The mean and spread of some scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    mean: f64,
    deviation: f64,
}

impl Scale {
    pub fn of(scores: &[f64]) -> Self {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / scores.len() as f64;
        Self { mean, deviation: variance.sqrt() }
    }

    /// A spread that is only rounding noise carries nothing.
    pub fn standardise(self, score: f64) -> f64 {
        if self.deviation > 1e-5 { (score - self.mean) / self.deviation } else { 0.0 }
    }
}
