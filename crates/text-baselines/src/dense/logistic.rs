//! Logistic regression on a few dense features: for counts, for stacking, and for calibration.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::{check_labels, check_positive};
use crate::link::{sigmoid, softplus};
use crate::vector::{add_scaled, dot, step_length};
use crate::{Error, Result, probability};

/// No feature is larger than this, and no parameter than its square, so a score never overflows.
const LARGEST: f64 = 1e50;

/// How a [`DenseLogistic`] is fitted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DenseSettings {
    pub(super) c: f64,
    non_negative: bool,
    clip: f64,
}

impl DenseSettings {
    /// Minimises `|w|² / 2 + c Σ log-loss` over standardised features, with a free intercept.
    pub fn new(c: f64) -> Self {
        Self { c, non_negative: false, clip: 1e12 }
    }

    /// Allows no negative weight, so that a useless member of a stack gets none.
    #[must_use]
    pub fn non_negative(self) -> Self {
        Self { non_negative: true, ..self }
    }

    /// Holds each feature within this many standard deviations of its mean, in training and after, so that one
    /// wild value cannot decide a score.
    #[must_use]
    pub fn with_clip(self, clip: f64) -> Self {
        Self { clip, ..self }
    }

    /// Fits a model to one label for each row. The time grows with the square of the rows' length.
    ///
    /// # Errors
    /// If a setting is out of range, the rows differ in length or hold a value that is not finite, or the labels
    /// are not one a row and of both classes.
    pub fn fit(&self, rows: &[impl AsRef<[f64]>], labels: &[bool]) -> Result<DenseLogistic> {
        check_labels(rows.len(), labels)?;
        self.fit_to(rows, &labels.iter().map(|&label| f64::from(u8::from(label))).collect::<Vec<_>>())
    }

    fn fit_to(&self, rows: &[impl AsRef<[f64]>], targets: &[f64]) -> Result<DenseLogistic> {
        self.fit_by(rows, |columns| self.minimise(columns, targets))
    }

    /// `minimise` gets the standardised columns and then one of ones, and returns a weight for each.
    pub(super) fn fit_by(
        &self,
        rows: &[impl AsRef<[f64]>],
        minimise: impl FnOnce(&[Vec<f64>]) -> Vec<f64>,
    ) -> Result<DenseLogistic> {
        check_positive("c", self.c)?;
        check_positive("clip", self.clip)?;
        let width = rows[0].as_ref().len();
        for (index, row) in rows.iter().enumerate() {
            check_row(row.as_ref(), width).map_err(|cause| Error::Row { row: index + 1, cause })?;
        }
        let mut features = Vec::new();
        let mut columns = Vec::new();
        for column in 0..width {
            let values: Vec<f64> = rows.iter().map(|row| row.as_ref()[column]).collect();
            let feature = Feature::standardising(&values);
            columns.push(values.iter().map(|&value| feature.standardise(value, self.clip)).collect());
            features.push(feature);
        }
        columns.push(vec![1.0; rows.len()]);
        let weights = minimise(&columns);
        features.iter_mut().zip(&weights).for_each(|(feature, &weight)| feature.weight = weight);
        Ok(DenseLogistic { features, intercept: weights[width], clip: self.clip })
    }

    /// Newton's method. The last column is the intercept's.
    fn minimise(&self, columns: &[Vec<f64>], targets: &[f64]) -> Vec<f64> {
        let width = columns.len() - 1;
        let mut weights = vec![0.0; columns.len()];
        let mut scores = vec![0.0; targets.len()];
        for _ in 0..100 {
            let fitted: Vec<f64> = scores.iter().copied().map(sigmoid).collect();
            let slopes: Vec<f64> =
                fitted.iter().zip(targets).map(|(p, target)| self.c * (p - target)).collect();
            let mut gradient: Vec<f64> = columns.iter().map(|column| dot(column, &slopes)).collect();
            add_scaled(&mut gradient, 1.0, &weights[..width]);
            let hessian_row = |(index, column): (usize, &Vec<f64>)| {
                let curved: Vec<f64> =
                    column.iter().zip(&fitted).map(|(x, p)| self.c * x * p * (1.0 - p)).collect();
                let mut row: Vec<f64> = columns.iter().map(|other| dot(&curved, other)).collect();
                row[index] += if index < width { 1.0 } else { f64::MIN_POSITIVE };
                row
            };
            let hessian: Vec<Vec<f64>> = columns.iter().enumerate().map(hessian_row).collect();
            let step = self.newton_step(&hessian, gradient.clone(), &weights);
            if step.iter().all(|change| change.abs() < 1e-9) {
                break;
            }

            let mut moves = vec![0.0; targets.len()];
            columns.iter().zip(&step).for_each(|(column, &change)| add_scaled(&mut moves, change, column));
            let objective = |length: f64| {
                let penalty: f64 =
                    weights[..width].iter().zip(&step).map(|(w, s)| (w + length * s).powi(2)).sum();
                let moved = scores.iter().zip(&moves).map(|(score, moved)| score + length * moved);
                penalty / 2.0
                    + self.c * moved.zip(targets).map(|(s, target)| softplus(s) - target * s).sum::<f64>()
            };
            let Some(length) = step_length(objective, dot(&gradient, &step)) else { break };
            add_scaled(&mut weights, length, &step);
            add_scaled(&mut scores, length, &moves);
        }
        weights
    }

    /// Minimises the quadratic model one coordinate at a time, which makes the bound at zero easy to keep.
    pub(super) fn newton_step(
        &self,
        hessian: &[Vec<f64>],
        mut gradient: Vec<f64>,
        weights: &[f64],
    ) -> Vec<f64> {
        let mut step = vec![0.0; weights.len()];
        for _ in 0..1000 {
            let mut largest: f64 = 0.0;
            for (index, row) in hessian.iter().enumerate() {
                let bounded = self.non_negative && index + 1 < weights.len();
                let lowest = if bounded { -weights[index] } else { f64::NEG_INFINITY };
                let next = (step[index] - gradient[index] / row[index]).max(lowest);
                let change = next - std::mem::replace(&mut step[index], next);
                add_scaled(&mut gradient, change, row);
                largest = largest.max(change.abs());
            }
            if largest < 1e-11 {
                break;
            }
        }
        step
    }
}

fn check_row(row: &[f64], width: usize) -> Result<(), String> {
    if row.len() != width {
        return Err(format!("it has {} values instead of {width}", row.len()));
    }
    match row.iter().position(|value| !(-LARGEST..=LARGEST).contains(value)) {
        Some(column) => {
            Err(format!("column {column} is {:e}, which is not within ±{LARGEST:e}", row[column]))
        }
        None => Ok(()),
    }
}

fn parameter<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    if value.abs() <= LARGEST * LARGEST {
        return Ok(value);
    }
    Err(de::Error::invalid_value(de::Unexpected::Float(value), &"a fitted parameter"))
}

fn clip<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(deserializer)?;
    check_positive("clip", value).map(|()| value).map_err(de::Error::custom)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Feature {
    #[serde(deserialize_with = "parameter")]
    mean: f64,
    /// One over the standard deviation, or zero if the feature was constant.
    #[serde(deserialize_with = "parameter")]
    scale: f64,
    #[serde(deserialize_with = "parameter")]
    weight: f64,
}

impl Feature {
    fn standardising(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let varies = deviation > (1e-10 * mean.abs()).max(1.0 / LARGEST);
        Self { mean, scale: if varies { 1.0 / deviation } else { 0.0 }, weight: 0.0 }
    }

    fn standardise(&self, value: f64, clip: f64) -> f64 {
        let standard = (value - self.mean) * self.scale;
        if standard.is_nan() { 0.0 } else { standard.clamp(-clip, clip) }
    }
}

/// A fitted logistic regression over standardised features. It is small, so it is stored through serde, which
/// refuses parameters that no fit gives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DenseLogistic {
    features: Vec<Feature>,
    #[serde(deserialize_with = "parameter")]
    intercept: f64,
    #[serde(deserialize_with = "clip")]
    clip: f64,
}

impl DenseLogistic {
    /// The number of features.
    pub fn width(&self) -> usize {
        self.features.len()
    }

    /// The log-odds of a row whose every feature is at its training mean.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }

    /// What one standard deviation of each feature adds to the log-odds.
    pub fn weights(&self) -> Vec<f64> {
        self.features.iter().map(|feature| feature.weight).collect()
    }

    /// What one unit of each feature adds to the log-odds, short of the clip.
    pub fn slopes(&self) -> Vec<f64> {
        self.features.iter().map(|feature| feature.weight * feature.scale).collect()
    }

    /// What each feature of this row adds to the intercept. A NaN is an unknown value, and adds nothing.
    ///
    /// # Panics
    /// If the row's length is not the model's [`width`](Self::width).
    pub fn shares(&self, row: &[f64]) -> Vec<f64> {
        assert_eq!(row.len(), self.width(), "the row must have one value for each feature");
        self.features.iter().zip(row).map(|(f, &value)| f.weight * f.standardise(value, self.clip)).collect()
    }

    /// The row's log-odds: the intercept plus its [`shares`](Self::shares). It is always finite.
    ///
    /// # Panics
    /// If the row's length is not the model's [`width`](Self::width).
    pub fn score(&self, row: &[f64]) -> f64 {
        self.intercept + self.shares(row).iter().sum::<f64>()
    }
}

/// Platt's calibration: a logistic curve from any classifier's scores to probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Platt {
    #[serde(deserialize_with = "parameter")]
    slope: f64,
    #[serde(deserialize_with = "parameter")]
    intercept: f64,
}

impl Platt {
    /// Fits the curve to scores of rows that the classifier was not trained on. As Platt proposed, each class's
    /// target is moved one imagined row towards the other, so separable scores still give a finite slope.
    ///
    /// # Errors
    /// If a score is not finite, or the labels are not one a score and of both classes.
    pub fn fit(scores: &[f64], labels: &[bool]) -> Result<Self> {
        let [negatives, positives] = check_labels(scores.len(), labels)?;
        let target = [1.0 / (negatives + 2) as f64, 1.0 - 1.0 / (positives + 2) as f64];
        let targets: Vec<f64> = labels.iter().map(|&label| target[usize::from(label)]).collect();
        let curve = DenseSettings::new(1e9).fit_to(scores.as_chunks::<1>().0, &targets)?;
        let slope = curve.slopes()[0];
        Ok(Self { slope, intercept: curve.intercept - slope * curve.features[0].mean })
    }

    /// The calibrated probability of a score.
    pub fn probability(&self, score: f64) -> f64 {
        probability(self.slope * score + self.intercept)
    }
}
