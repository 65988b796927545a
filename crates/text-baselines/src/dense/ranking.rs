//! A listwise loss: the softmax over a list's scores should fall on its relevant rows.

use std::ops::Range;

use rayon::prelude::*;

use super::{DenseLogistic, DenseSettings};
use crate::Result;
use crate::error::check_labels;
use crate::vector::{add_scaled, dot, step_length};

impl DenseSettings {
    /// Fits scores that order the rows within each list, of which some are marked as relevant. The softmax of a
    /// list's [`score`](DenseLogistic::score)s gives each row's probability.
    ///
    /// The loss is the negative log-probability of each relevant row, divided by the root of their number in the
    /// list, so that a list with many does not drown the rest. A list with none adds nothing.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), with the rows counted through all the lists.
    pub fn fit_ranking<R: AsRef<[f64]>>(&self, lists: &[impl AsRef<[(R, bool)]>]) -> Result<DenseLogistic> {
        let mut rows = Vec::new();
        let mut labels = Vec::new();
        let mut targets = Vec::new();
        let mut spans = Vec::new();
        for list in lists.iter().map(AsRef::as_ref).filter(|list| !list.is_empty()) {
            let share = (list.iter().filter(|row| row.1).count().max(1) as f64).sqrt().recip();
            spans.push(rows.len()..rows.len() + list.len());
            for (row, relevant) in list {
                rows.push(row);
                labels.push(*relevant);
                targets.push(if *relevant { share } else { 0.0 });
            }
        }
        check_labels(rows.len(), &labels)?;
        self.fit_by(&rows, |columns| self.minimise_listwise(columns, &targets, &spans))
    }

    /// Newton's method. An intercept changes no softmax, so the penalty holds it at zero.
    fn minimise_listwise(&self, columns: &[Vec<f64>], targets: &[f64], spans: &[Range<usize>]) -> Vec<f64> {
        let lists: Vec<(Range<usize>, f64)> =
            spans.iter().map(|span| (span.clone(), targets[span.clone()].iter().sum())).collect();
        let mut weights = vec![0.0; columns.len()];
        let mut scores = vec![0.0; targets.len()];
        for _ in 0..100 {
            // Each list's softmax, times the sum of its targets.
            let mut expected = Vec::with_capacity(scores.len());
            for (span, mass) in &lists {
                let total = log_sum_exp(&scores[span.clone()]);
                expected.extend(scores[span.clone()].iter().map(|score| mass * (score - total).exp()));
            }
            let slopes: Vec<f64> =
                expected.iter().zip(targets).map(|(p, target)| self.c * (p - target)).collect();
            let mut gradient: Vec<f64> = columns.iter().map(|column| dot(column, &slopes)).collect();
            add_scaled(&mut gradient, 1.0, &weights);
            let hessian_row = |(index, column): (usize, &Vec<f64>)| {
                let mut curved = Vec::with_capacity(column.len());
                for (span, mass) in &lists {
                    let values = &column[span.clone()];
                    let expected = &expected[span.clone()];
                    let mean = dot(values, expected) / mass.max(f64::MIN_POSITIVE);
                    curved.extend(values.iter().zip(expected).map(|(value, p)| self.c * p * (value - mean)));
                }
                columns[..=index].iter().map(|other| dot(&curved, other)).collect::<Vec<f64>>()
            };
            let lower: Vec<Vec<f64>> = columns.par_iter().enumerate().map(hessian_row).collect();
            let entry = |i: usize, j: usize| lower[i.max(j)][i.min(j)] + f64::from(i == j);
            let hessian: Vec<Vec<f64>> =
                (0..lower.len()).map(|i| (0..lower.len()).map(|j| entry(i, j)).collect()).collect();
            let step = self.newton_step(&hessian, gradient.clone(), &weights);
            if step.iter().all(|change| change.abs() < 1e-7) {
                break;
            }

            let mut moves = vec![0.0; targets.len()];
            columns.iter().zip(&step).for_each(|(column, &change)| add_scaled(&mut moves, change, column));
            let objective = |length: f64| {
                let penalty: f64 = weights.iter().zip(&step).map(|(w, s)| (w + length * s).powi(2)).sum();
                let mut moved = scores.clone();
                add_scaled(&mut moved, length, &moves);
                let totals = lists.iter().map(|(span, mass)| mass * log_sum_exp(&moved[span.clone()]));
                penalty / 2.0 + self.c * (totals.sum::<f64>() - dot(&moved, targets))
            };
            let Some(length) = step_length(objective, dot(&gradient, &step)) else { break };
            add_scaled(&mut weights, length, &step);
            add_scaled(&mut scores, length, &moves);
        }
        weights
    }
}

fn log_sum_exp(scores: &[f64]) -> f64 {
    let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    top + scores.iter().map(|score| (score - top).exp()).sum::<f64>().ln()
}
