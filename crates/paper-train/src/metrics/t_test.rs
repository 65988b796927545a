//! Student's t-tests over the scores of repeated runs.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::error::{MetricError, check_finite, check_paired};
use super::interval::variance_of_mean;

/// A two-sided test of whether two systems' mean scores differ.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TTest {
    /// The first system's mean minus the second's.
    pub difference: f64,
    /// The difference in standard errors: t.
    pub statistic: f64,
    /// The degrees of freedom, fractional in Welch's test.
    pub degrees_of_freedom: f64,
    /// The chance of a statistic at least this far from zero if the means are equal.
    pub p_value: f64,
}

impl TTest {
    /// Welch's test for independent runs, whose numbers and variances may differ.
    ///
    /// # Errors
    /// If a system has fewer than two runs, a score is not finite, or neither system's scores vary.
    pub fn welch(first: &[f64], second: &[f64]) -> Result<Self, MetricError> {
        let scale = check_runs(first)?.max(check_runs(second)?);
        let variance = variance_of_mean(first) + variance_of_mean(second);
        let part = |runs: &[f64]| (variance_of_mean(runs) / variance).powi(2) / (runs.len() - 1) as f64;
        Self::new(first.mean() - second.mean(), variance, 1.0 / (part(first) + part(second)), scale)
    }

    /// The paired test, for runs that share a test set and a seed position by position.
    ///
    /// # Errors
    /// If the lists differ in length or are shorter than two, a score is not finite, or every pair differs by
    /// the same amount.
    pub fn paired(first: &[f64], second: &[f64]) -> Result<Self, MetricError> {
        let scale = check_runs(first)?.max(check_runs(second)?);
        check_paired(first, second)?;
        let gaps: Vec<f64> = first.iter().zip(second).map(|(a, b)| a - b).collect();
        Self::new(gaps.as_slice().mean(), variance_of_mean(&gaps), (gaps.len() - 1) as f64, scale)
    }

    fn new(difference: f64, variance: f64, degrees_of_freedom: f64, scale: f64) -> Result<Self, MetricError> {
        // A spread as small as the scores' rounding error would pass for overwhelming evidence.
        if !variance.is_finite() || variance.sqrt() <= 8.0 * f64::EPSILON * scale {
            return Err(MetricError::NoVariance);
        }
        let distribution =
            StudentsT::new(0.0, 1.0, degrees_of_freedom).map_err(|_| MetricError::NoVariance)?;
        let statistic = difference / variance.sqrt();
        Ok(Self {
            difference,
            statistic,
            degrees_of_freedom,
            p_value: 2.0 * distribution.sf(statistic.abs()),
        })
    }
}

/// Checks one system's scores and returns their largest magnitude.
fn check_runs(scores: &[f64]) -> Result<f64, MetricError> {
    check_finite(scores)?;
    if scores.len() < 2 { Err(MetricError::TooFewRuns) } else { Ok(scores.abs_max()) }
}
