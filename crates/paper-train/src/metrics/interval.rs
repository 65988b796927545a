//! A value with its 95% interval, and the closed forms that give one.

use std::fmt;

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A measured value and its 95% confidence interval.
///
/// It displays as `0.635 [0.605, 0.665]`, with three decimals unless a precision is given.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The value measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// A proportion with Wilson's score interval.
    pub(super) fn wilson(value: f64, trials: u64) -> Self {
        let pull = Z * Z / trials as f64;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Self { value, low: (centre - reach).clamp(0.0, value), high: (centre + reach).clamp(value, 1.0) }
    }

    /// A value between 0 and 1 with the normal interval for an estimator of this variance.
    pub(super) fn normal(value: f64, variance: f64) -> Self {
        let reach = Z * variance.sqrt();
        Self { value, low: (value - reach).max(0.0), high: (value + reach).min(1.0) }
    }

    /// The mean of two independent estimates, by Newcombe's method of adding squared reaches.
    pub(super) fn midway(a: Self, b: Self) -> Self {
        let value = (a.value + b.value) / 2.0;
        Self {
            value,
            low: value - (a.value - a.low).hypot(b.value - b.low) / 2.0,
            high: value + (a.high - a.value).hypot(b.high - b.value) / 2.0,
        }
    }

    /// An AUC with DeLong's interval.
    pub(super) fn delong(value: f64, placements: &[Vec<f64>; 2]) -> Self {
        let smaller_class = placements[0].len().min(placements[1].len());
        // DeLong's variance is undefined for a class of one, and zero for a perfect ranking however few
        // the examples. There are always as many independent pairs as the smaller class has members.
        if smaller_class < 2 || value == 0.0 || value == 1.0 {
            return Self::wilson(value, smaller_class as u64);
        }
        Self::normal(value, placements.iter().map(|class| variance_of_mean(class)).sum())
    }

    /// The central 95% of the resampled values, widened if need be to hold `value`.
    pub(super) fn percentile(value: f64, mut resampled: Vec<f64>) -> Self {
        resampled.sort_unstable_by(f64::total_cmp);
        let tail = resampled.len() / 40;
        let (low, high) = (resampled[tail], resampled[resampled.len() - 1 - tail]);
        Self { value, low: low.min(value), high: high.max(value) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(3);
        write!(f, "{:.decimals$} [{:.decimals$}, {:.decimals$}]", self.value, self.low, self.high)
    }
}

/// The squared standard error of the mean of at least two values.
pub(super) fn variance_of_mean(values: &[f64]) -> f64 {
    values.variance().max(0.0) / values.len() as f64
}
