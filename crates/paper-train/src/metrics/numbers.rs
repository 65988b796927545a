//! Measures of a model that gives each example a number.

use serde::{Deserialize, Serialize};

use super::error::{MetricError, check_finite, check_paired};
use super::interval::Estimate;
use super::resample::{estimate, mean};
use super::ties::Ties;

/// The root of the mean squared error.
///
/// # Errors
/// If the lists are empty or of unequal lengths, or a value is not finite.
pub fn rmse(predicted: &[f64], truth: &[f64]) -> Result<f64, MetricError> {
    Ok(Scaled::new(predicted, truth)?.rmse(&vec![1.0; truth.len()]))
}

/// Spearman's correlation: Pearson's, of the ranks. Equal values share their mean rank.
///
/// A constant prediction scores 0, the mean over all the orders that its ties allow, so that a baseline which
/// always answers the mean can be reported. SciPy gives NaN there.
///
/// # Errors
/// As [`rmse`], and if the true values are all equal.
pub fn spearman(predicted: &[f64], truth: &[f64]) -> Result<f64, MetricError> {
    check(predicted, truth)?;
    rank_correlation(&Ties::of(predicted), &Ties::of(truth), &vec![1.0; truth.len()])
}

/// Cohen's kappa with quadratic weights, for grades: 1 is full agreement, and 0 is that of chance or of a
/// constant answer.
///
/// Two grades are as far apart as their values. scikit-learn agrees if its `labels` lists the whole scale; by
/// default it closes the gap of a grade that neither list has.
///
/// # Errors
/// If the lists are empty or of unequal lengths, or both hold one and the same grade throughout.
pub fn weighted_kappa(predicted: &[i64], truth: &[i64]) -> Result<f64, MetricError> {
    let numbers = |grades: &[i64]| Vec::from_iter(grades.iter().map(|&grade| grade as f64));
    Scaled::new(&numbers(predicted), &numbers(truth))?.kappa(&vec![1.0; truth.len()])
}

/// How well predicted numbers fit the true ones, beside what a constant answer would score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NumberEvaluation {
    /// The number of examples.
    pub count: usize,
    /// The [`rmse`]; lower is better.
    pub rmse: Estimate,
    /// The RMSE of always answering these examples' mean.
    pub constant_rmse: Estimate,
    /// The [`spearman`] correlation.
    pub spearman: Estimate,
    /// The [`weighted_kappa`] of the rounded predictions, if every true value is a whole number.
    pub weighted_kappa: Option<Estimate>,
}

impl NumberEvaluation {
    /// The intervals come from a seeded bootstrap over the examples.
    ///
    /// # Errors
    /// As [`spearman`].
    pub fn of(predicted: &[f64], truth: &[f64]) -> Result<Self, MetricError> {
        let scaled = Scaled::new(predicted, truth)?;
        let count = truth.len();
        let [predicted_ties, true_ties] = [predicted, truth].map(Ties::of);
        let spearman = estimate(count, |copies| rank_correlation(&predicted_ties, &true_ties, copies))?;
        let kappa = || {
            let rounded: Vec<f64> = predicted.iter().map(|value| value.round()).collect();
            let grades = Scaled::new(&rounded, truth)?;
            estimate(count, |copies| grades.kappa(copies))
        };
        Ok(Self {
            count,
            rmse: estimate(count, |copies| Ok(scaled.rmse(copies)))?,
            constant_rmse: estimate(count, |copies| Ok(scaled.constant_rmse(copies)))?,
            spearman,
            weighted_kappa: truth.iter().all(|value| value.fract() == 0.0).then(kappa).transpose()?,
        })
    }
}

fn check(predicted: &[f64], truth: &[f64]) -> Result<(), MetricError> {
    check_paired(predicted, truth)?;
    check_finite(predicted)?;
    check_finite(truth)
}

fn rank_correlation(predicted: &Ties, truth: &Ties, copies: &[f64]) -> Result<f64, MetricError> {
    let predicted = predicted.centred_ranks(copies);
    let truth = truth.centred_ranks(copies);
    let product = |a: &[f64], b: &[f64]| mean(a.iter().zip(b).map(|(a, b)| a * b), copies);
    let true_variance = product(&truth, &truth);
    if true_variance == 0.0 {
        return Err(MetricError::OneValue);
    }
    let spread = (product(&predicted, &predicted) * true_variance).sqrt();
    Ok(if spread == 0.0 { 0.0 } else { (product(&predicted, &truth) / spread).clamp(-1.0, 1.0) })
}

/// Both lists in units of a power of two near their largest value: no square overflows, and nothing is rounded.
struct Scaled {
    predicted: Vec<f64>,
    truth: Vec<f64>,
    unit: f64,
}

impl Scaled {
    fn new(predicted: &[f64], truth: &[f64]) -> Result<Self, MetricError> {
        check(predicted, truth)?;
        let largest = predicted.iter().chain(truth).map(|value| value.abs()).fold(0.0, f64::max);
        let unit = 2f64.powi(largest.log2().clamp(-1000.0, 1000.0) as i32);
        let scale = |values: &[f64]| values.iter().map(|value| value / unit).collect();
        Ok(Self { predicted: scale(predicted), truth: scale(truth), unit })
    }

    fn squared_error(&self, copies: &[f64]) -> f64 {
        mean(self.predicted.iter().zip(&self.truth).map(|(a, b)| (a - b).powi(2)), copies)
    }

    fn rmse(&self, copies: &[f64]) -> f64 {
        self.squared_error(copies).sqrt() * self.unit
    }

    fn constant_rmse(&self, copies: &[f64]) -> f64 {
        let centre = mean(self.truth.iter().copied(), copies);
        squared_distance(&self.truth, centre, copies).sqrt() * self.unit
    }

    /// One less the squared error over that of pairing the two lists at random.
    fn kappa(&self, copies: &[f64]) -> Result<f64, MetricError> {
        let centre = mean(self.truth.iter().copied(), copies);
        let by_chance =
            squared_distance(&self.predicted, centre, copies) + squared_distance(&self.truth, centre, copies);
        if by_chance == 0.0 {
            return Err(MetricError::OneValue);
        }
        Ok(1.0 - self.squared_error(copies) / by_chance)
    }
}

fn squared_distance(values: &[f64], centre: f64, copies: &[f64]) -> f64 {
    mean(values.iter().map(|value| (value - centre).powi(2)), copies)
}
