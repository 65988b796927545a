//! Minimises `|w|² / 2 + c Σ loss(w·x + b)` by Newton's method, with conjugate gradients for each step.
//!
//! The intercept is eliminated from each step, which centres the rows without densifying them. That removes the
//! one huge eigenvalue of tf-idf data, the common words, so a step takes only a few passes over the rows.

use crate::SparseMatrix;
use crate::link::{sigmoid, softplus};
use crate::vector::{add_scaled, dot, step_length};

/// The search ends when the gradient is this share of the first one.
const TOLERANCE: f64 = 1e-4;
/// A step is good enough when it leaves this share of the gradient in the quadratic model.
const STEP_TOLERANCE: f64 = 0.05;
const MAX_STEPS: usize = 200;
const MAX_PASSES_A_STEP: usize = 250;

#[derive(Clone, Copy)]
pub(super) enum Loss {
    Logistic,
    SquaredHinge,
}

impl Loss {
    /// `sign` is 1 for a positive example and -1 for a negative one. Between them the example is partly each.
    fn value(self, score: f64, sign: f64) -> f64 {
        classes(sign).map(|(class, part)| part * self.of_margin(score * class)).sum()
    }

    /// The first and second derivative by the score.
    fn derivatives(self, score: f64, sign: f64) -> (f64, f64) {
        classes(sign).fold((0.0, 0.0), |(slopes, curvatures), (class, part)| {
            let (slope, curvature) = self.derivatives_of_margin(score * class);
            (slopes + part * class * slope, curvatures + part * curvature)
        })
    }

    fn of_margin(self, margin: f64) -> f64 {
        match self {
            Self::Logistic => softplus(-margin),
            Self::SquaredHinge => (1.0 - margin).max(0.0).powi(2),
        }
    }

    fn derivatives_of_margin(self, margin: f64) -> (f64, f64) {
        match self {
            Self::Logistic => {
                let miss = sigmoid(-margin);
                (-miss, miss * (1.0 - miss))
            }
            Self::SquaredHinge if margin < 1.0 => (2.0 * (margin - 1.0), 2.0),
            Self::SquaredHinge => (0.0, 0.0),
        }
    }

    /// The best intercept when every weight is zero, given the mean of the labels as ±1.
    fn first_intercept(self, mean_sign: f64) -> f64 {
        match self {
            Self::Logistic => 2.0 * mean_sign.atanh(),
            Self::SquaredHinge => mean_sign,
        }
    }
}

/// The classes, as ±1, that an example has a part in.
fn classes(sign: f64) -> impl Iterator<Item = (f64, f64)> {
    let parts = [1.0, -1.0].map(|class| (class, (1.0 + class * sign) / 2.0));
    parts.into_iter().filter(|&(_, part)| part > 0.0)
}

/// The weights and the intercept. `targets` are probabilities of the positive class, neither all 0 nor all 1.
pub(super) fn minimise(loss: Loss, rows: &SparseMatrix, targets: &[f64], c: f64) -> (Vec<f64>, f64) {
    let signs: Vec<f64> = targets.iter().map(|target| 2.0 * target - 1.0).collect();
    let mut weights = vec![0.0; rows.width()];
    let mut intercept = loss.first_intercept(signs.iter().sum::<f64>() / signs.len() as f64);
    let mut scores = vec![intercept; rows.height()];
    let mut goal = None;
    for _ in 0..MAX_STEPS {
        let derivatives = |(score, sign): (&f64, &f64)| {
            let (slope, curvature) = loss.derivatives(*score, *sign);
            (c * slope, c * curvature)
        };
        let (slopes, curvatures): (Vec<f64>, Vec<f64>) = scores.iter().zip(&signs).map(derivatives).unzip();
        let hessian =
            Hessian { rows, total: curvatures.iter().sum::<f64>().max(f64::MIN_POSITIVE), curvatures };
        let intercept_slope: f64 = slopes.iter().sum();
        let mut gradient = weights.clone();
        hessian.add_centred(&slopes, &mut gradient);
        let size = dot(&gradient, &gradient).sqrt().hypot(intercept_slope);
        if size <= *goal.get_or_insert(TOLERANCE * size) {
            break;
        }

        let (step, mut moves) = hessian.solve(gradient);
        let intercept_step = -(intercept_slope + dot(&hessian.curvatures, &moves)) / hessian.total;
        moves.iter_mut().for_each(|moved| *moved += intercept_step);
        let along = dot(&weights, &step);
        let step_squared = dot(&step, &step);
        let objective = |length: f64| {
            let moved = scores.iter().zip(&moves).map(|(score, moved)| score + length * moved);
            let losses = moved.zip(&signs).map(|(score, &sign)| loss.value(score, sign));
            length * (along + length * step_squared / 2.0) + c * losses.sum::<f64>()
        };
        let Some(length) = step_length(objective, along + dot(&slopes, &moves)) else { break };
        add_scaled(&mut weights, length, &step);
        add_scaled(&mut scores, length, &moves);
        intercept += length * intercept_step;
    }
    (weights, intercept)
}

/// `I + Xᵀ D X`, for rows `X` centred on their mean under the curvatures `D`.
struct Hessian<'a> {
    rows: &'a SparseMatrix,
    curvatures: Vec<f64>,
    total: f64,
}

impl Hessian<'_> {
    /// Adds the centred rows to `sum`, each times its factor.
    fn add_centred(&self, factors: &[f64], sum: &mut [f64]) {
        let shift = factors.iter().sum::<f64>() / self.total;
        for ((row, factor), curvature) in self.rows.rows().zip(factors).zip(&self.curvatures) {
            let factor = factor - shift * curvature;
            if factor != 0.0 {
                row.add_to(sum, factor);
            }
        }
    }

    /// The Newton step for this gradient, and how it moves each row's score.
    fn solve(&self, gradient: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        let mut step = vec![0.0; self.rows.width()];
        let mut moves = vec![0.0; self.rows.height()];
        let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut product = vec![0.0; self.rows.width()];
        let mut residual = gradient;
        let mut left = dot(&residual, &residual);
        let goal = STEP_TOLERANCE.powi(2) * left;
        for _ in 0..MAX_PASSES_A_STEP {
            let projected: Vec<f64> = self.rows.rows().map(|row| row.dot(&direction)).collect();
            let factors: Vec<f64> = projected.iter().zip(&self.curvatures).map(|(p, d)| p * d).collect();
            product.copy_from_slice(&direction);
            self.add_centred(&factors, &mut product);
            let length = left / dot(&direction, &product);
            if !(length.is_finite() && length > 0.0) {
                break;
            }
            add_scaled(&mut step, length, &direction);
            add_scaled(&mut moves, length, &projected);
            add_scaled(&mut residual, length, &product);
            let before = std::mem::replace(&mut left, dot(&residual, &residual));
            if left <= goal {
                break;
            }
            let keep = left / before;
            direction.iter_mut().zip(&residual).for_each(|(d, r)| *d = keep * *d - r);
        }
        (step, moves)
    }
}
