//! Gaussian naive Bayes in time proportional to the non-zero values.

use crate::storage::{check_each, narrow};
use crate::{Arrays, Result, Row, SparseMatrix};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Gaussian {
    /// Two a column, the negative class's first; so too the variances.
    means: Vec<f32>,
    variances: Vec<f32>,
    prior_log_odds: f32,
    /// The log-odds of a row of zeros, which each non-zero value then corrects.
    empty_score: f64,
}

impl Gaussian {
    pub fn fit(rows: &SparseMatrix, labels: &[bool], class_sizes: [usize; 2], var_smoothing: f64) -> Self {
        let sizes = class_sizes.map(|size| size as f64);
        let mut means = vec![0.0; 2 * rows.width()];
        let mut squares = vec![0.0; 2 * rows.width()];
        for (row, class) in rows.rows().zip(labels.iter().map(|&label| usize::from(label))) {
            for (column, value) in row.iter() {
                means[2 * column as usize + class] += f64::from(value) / sizes[class];
                squares[2 * column as usize + class] += f64::from(value).powi(2) / sizes[class];
            }
        }
        let pooled = |pair: &[f64]| (pair[0] * sizes[0] + pair[1] * sizes[1]) / (sizes[0] + sizes[1]);
        let overall = means.chunks(2).zip(squares.chunks(2)).map(|(m, s)| pooled(s) - pooled(m).powi(2));
        let floor = var_smoothing * overall.fold(0.0, f64::max);
        let variance = |(mean, square): (&f64, f64)| {
            narrow((square - mean * mean).max(0.0) + floor).max(f32::MIN_POSITIVE)
        };
        let variances = means.iter().zip(squares).map(variance).collect();
        Self::new(means.into_iter().map(narrow).collect(), variances, narrow((sizes[1] / sizes[0]).ln()))
    }

    fn new(means: Vec<f32>, variances: Vec<f32>, prior_log_odds: f32) -> Self {
        let mut model = Self { means, variances, prior_log_odds, empty_score: 0.0 };
        let at_zero = |(mean, variance): (f64, f64)| -(variance.ln() + mean * mean / variance) / 2.0;
        let evidence: f64 = (0..model.means.len() / 2).map(|column| model.contrast(column, at_zero)).sum();
        model.empty_score = f64::from(prior_log_odds) + evidence;
        model
    }

    /// A function of a column's mean and variance: the positive class's value minus the negative's.
    fn contrast(&self, column: usize, of: impl Fn((f64, f64)) -> f64) -> f64 {
        let moments = |index: usize| (f64::from(self.means[index]), f64::from(self.variances[index]));
        of(moments(2 * column + 1)) - of(moments(2 * column))
    }

    pub fn score(&self, row: Row<'_>) -> f64 {
        let correction = |(column, value): (u32, f32)| {
            let value = f64::from(value);
            self.contrast(column as usize, |(mean, variance)| value * (mean - value / 2.0) / variance)
        };
        self.empty_score + row.iter().map(correction).sum::<f64>()
    }

    pub fn to_arrays(&self) -> Arrays {
        let arrays =
            Arrays::default().with("means", self.means.clone()).with("variances", self.variances.clone());
        arrays.with("prior_log_odds", vec![self.prior_log_odds])
    }

    pub fn from_arrays(width: usize, mut arrays: Arrays) -> Result<Self> {
        let means = arrays.take_f32("means", Some(width.saturating_mul(2)))?;
        let variances = arrays.take_f32("variances", Some(means.len()))?;
        check_each("variances", &variances, |&variance| variance > 0.0, "positive")?;
        Ok(Self::new(means, variances, arrays.take_f32("prior_log_odds", Some(1))?[0]))
    }
}
