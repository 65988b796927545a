//! The classifiers whose score is a weighted sum.

use super::newton::{self, Loss};
use crate::error::{check_labels, check_positive};
use crate::storage::narrow;
use crate::{Arrays, Error, Result, SparseMatrix, Stored};

/// A weight for each column, and an intercept.
#[derive(Debug, Clone, PartialEq)]
pub struct Linear {
    weights: Vec<f32>,
    intercept: f32,
}

impl Linear {
    pub(crate) fn new(weights: impl IntoIterator<Item = f64>, intercept: f64) -> Self {
        Self { weights: weights.into_iter().map(narrow).collect(), intercept: narrow(intercept) }
    }

    /// Fits [`Settings::Logistic`](crate::Settings::Logistic).
    ///
    /// # Errors
    /// If `c` is out of range, or the labels are not one a row and of both classes.
    pub fn logistic(rows: &SparseMatrix, labels: &[bool], c: f64) -> Result<Self> {
        Self::minimising(Loss::Logistic, rows, labels, c)
    }

    /// [`logistic`](Self::logistic) for labels that are uncertain: each row's probability of being positive.
    ///
    /// # Errors
    /// If `c` is out of range, or the probabilities are not one a row, from 0 to 1, and neither all 0 nor all 1.
    pub fn soft_logistic(rows: &SparseMatrix, probabilities: &[f64], c: f64) -> Result<Self> {
        check_positive("c", c)?;
        if let Some(at) = probabilities.iter().position(|probability| !(0.0..=1.0).contains(probability)) {
            let cause = format!("its probability is {}, but must be from 0 to 1", probabilities[at]);
            return Err(Error::Row { row: at + 1, cause });
        }
        let is_mixed = probabilities.iter().any(|probability| probability.fract() != 0.0);
        if !is_mixed || probabilities.len() != rows.height() {
            check_labels(rows.height(), &Vec::from_iter(probabilities.iter().map(|&part| part == 1.0)))?;
        }
        let (weights, intercept) = newton::minimise(Loss::Logistic, rows, probabilities, c);
        Ok(Self::new(weights, intercept))
    }

    /// Fits [`Settings::Svm`](crate::Settings::Svm).
    ///
    /// # Errors
    /// As [`logistic`](Self::logistic).
    pub fn svm(rows: &SparseMatrix, labels: &[bool], c: f64) -> Result<Self> {
        Self::minimising(Loss::SquaredHinge, rows, labels, c)
    }

    fn minimising(loss: Loss, rows: &SparseMatrix, labels: &[bool], c: f64) -> Result<Self> {
        check_positive("c", c)?;
        check_labels(rows.height(), labels)?;
        let targets = Vec::from_iter(labels.iter().map(|&label| f64::from(label)));
        let (weights, intercept) = newton::minimise(loss, rows, &targets, c);
        Ok(Self::new(weights, intercept))
    }

    /// Fits [`Settings::MultinomialNb`](crate::Settings::MultinomialNb). A column's weight is its log-count
    /// ratio: how much larger its share of the positive class's counts is than of the negative's.
    ///
    /// # Errors
    /// If `alpha` is out of range, a value is negative, or the labels are not one a row and of both classes.
    pub fn multinomial_nb(rows: &SparseMatrix, labels: &[bool], alpha: f64) -> Result<Self> {
        check_positive("alpha", alpha)?;
        let [negatives, positives] = check_labels(rows.height(), labels)?;
        let mut counts = [vec![alpha; rows.width()], vec![alpha; rows.width()]];
        for (index, (row, &label)) in rows.rows().zip(labels).enumerate() {
            if let Some((column, value)) = row.iter().find(|&(_, value)| value < 0.0) {
                let cause = format!("column {column} is {value}, but a count cannot be negative");
                return Err(Error::Row { row: index + 1, cause });
            }
            row.add_to(&mut counts[usize::from(label)], 1.0);
        }
        let balance = counts[0].iter().sum::<f64>() / counts[1].iter().sum::<f64>();
        let weights = counts[0].iter().zip(&counts[1]).map(|(no, yes)| narrow((balance * yes / no).ln()));
        Ok(Self { weights: weights.collect(), intercept: narrow((positives as f64 / negatives as f64).ln()) })
    }

    /// Each column's weight.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The score of an empty row.
    pub fn intercept(&self) -> f32 {
        self.intercept
    }

    /// The intercept plus the weighted sum of `(column, value)` pairs. A column that the model lacks adds nothing.
    pub fn score(&self, row: impl IntoIterator<Item = (u32, f32)>) -> f64 {
        let term = |(column, value): (u32, f32)| {
            Some(f64::from(*self.weights.get(column as usize)?) * f64::from(value))
        };
        f64::from(self.intercept) + row.into_iter().filter_map(term).sum::<f64>()
    }
}

impl Stored for Linear {
    /// The width.
    type Header = usize;

    fn to_parts(&self) -> (usize, Arrays) {
        let arrays = Arrays::default().with("weights", self.weights.clone());
        (self.weights.len(), arrays.with("intercept", vec![self.intercept]))
    }

    fn from_parts(width: usize, mut arrays: Arrays) -> Result<Self> {
        Ok(Self {
            weights: arrays.take_f32("weights", Some(width))?,
            intercept: arrays.take_f32("intercept", Some(1))?[0],
        })
    }
}
