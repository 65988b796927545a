//! Numbers in units of their spread in training.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    mean: f64,
    deviation: f64,
}

impl Scale {
    pub fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = values.len() as f64;
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        // What is left of equal values is rounding, which must not be blown up.
        let varies = deviation > 1e-12 * mean.abs();
        Self { mean, deviation: if varies { deviation } else { 0.0 } }
    }

    pub fn varies(self) -> bool {
        self.deviation > 0.0
    }

    /// 0 for a number that never varied, since nothing was learned of it.
    pub fn standardise(self, value: f64) -> f64 {
        if self.varies() { (value - self.mean) / self.deviation } else { 0.0 }
    }

    pub fn restore(self, standard: f64) -> f64 {
        self.mean + standard * self.deviation
    }
}
