//! The bootstrap over examples: a resample is a weight for each example, so nothing is sorted twice.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::error::{MetricError, check_both_classes, check_paired, check_probabilities};
use super::interval::Estimate;
use super::measures::{Tally, base_rate_brier};
use super::resample::RESAMPLES;
use super::roc::Roc;

impl Estimate {
    /// A measure of independent units, such as topics, with the percentile interval of a bootstrap over them.
    /// Equally long lists get the same draws.
    pub fn resampled<T>(units: &[T], measure: impl Fn(&[&T]) -> f64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut draw = || Vec::from_iter(units.iter().map(|_| &units[rng.random_range(0..units.len())]));
        let resampled = (0..RESAMPLES).map(|_| measure(&draw())).collect();
        Self::percentile(measure(&Vec::from_iter(units)), resampled)
    }
}

/// One system's predictions for one test set: a list of probabilities for each seed that it was trained with.
#[derive(Debug, Clone)]
pub struct Runs<'a> {
    labels: &'a [bool],
    runs: Vec<(&'a [f64], Roc)>,
}

impl<'a> Runs<'a> {
    /// Pairs each run's probabilities with the test set's labels.
    ///
    /// # Errors
    /// If there is no run, a class is missing, or a run is not one probability for each label.
    pub fn new(
        probabilities: impl IntoIterator<Item = &'a [f64]>,
        labels: &'a [bool],
    ) -> Result<Self, MetricError> {
        check_both_classes(labels)?;
        let rank = |run| check_probabilities(run, labels).map(|()| (run, Roc::new(run, labels)));
        let runs: Vec<_> = probabilities.into_iter().map(rank).collect::<Result<_, _>>()?;
        if runs.is_empty() { Err(MetricError::Empty) } else { Ok(Self { labels, runs }) }
    }

    pub(super) fn count(&self) -> usize {
        self.labels.len()
    }

    /// How often each example is drawn. A draw of one class has no AUC, and is made again; at least half of
    /// all draws hold both.
    fn draw(&self, rng: &mut ChaCha8Rng) -> Vec<u32> {
        loop {
            let mut weights = vec![0; self.count()];
            let mut positives = 0;
            for _ in 0..self.count() {
                let index = rng.random_range(0..self.count());
                weights[index] += 1;
                positives += usize::from(self.labels[index]);
            }
            if 0 < positives && positives < self.count() {
                return weights;
            }
        }
    }
}

/// Each measure, averaged over runs and then over test sets.
#[derive(Default)]
pub(super) struct Means {
    pub accuracy: f64,
    pub majority: f64,
    pub balanced_accuracy: f64,
    pub auc: f64,
    pub brier: f64,
    pub base_rate_brier: f64,
}

impl Means {
    fn of(test_sets: &[Runs<'_>], mut weigh: impl FnMut(&Runs<'_>) -> Vec<u32>) -> Self {
        let mut means = Self::default();
        for set in test_sets {
            let weights = weigh(set);
            let share = 1.0 / (test_sets.len() * set.runs.len()) as f64;
            for (probabilities, roc) in &set.runs {
                let tally = Tally::weighted(probabilities, set.labels, |index| weights[index]);
                means.accuracy += share * tally.accuracy();
                means.majority += share * tally.majority();
                means.balanced_accuracy += share * tally.balanced_accuracy();
                means.auc += share * roc.auc(|index| weights[index]);
                means.brier += share * tally.brier();
                means.base_rate_brier += share * base_rate_brier(tally.majority());
            }
        }
        means
    }
}

/// The means as observed and in every resample.
pub(super) struct Resampled {
    observed: Means,
    resamples: Vec<Means>,
}

impl Resampled {
    /// The draws depend on the labels alone, so two systems on the same test sets get the same ones.
    pub fn of(test_sets: &[Runs<'_>]) -> Result<Self, MetricError> {
        if test_sets.is_empty() {
            return Err(MetricError::Empty);
        }
        let resample = |seed| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            Means::of(test_sets, |set| set.draw(&mut rng))
        };
        Ok(Self {
            observed: Means::of(test_sets, |set| vec![1; set.count()]),
            resamples: (0..RESAMPLES).into_par_iter().map(resample).collect(),
        })
    }

    pub fn estimate(&self, measure: fn(&Means) -> f64) -> Estimate {
        Estimate::percentile(measure(&self.observed), self.resamples.iter().map(measure).collect())
    }

    fn minus(&self, other: &Self, measure: fn(&Means) -> f64) -> Difference {
        // Equal means that were summed in another order differ by rounding, which must count as a tie.
        let gap = |a, b| Some(measure(a) - measure(b)).filter(|gap| gap.abs() > 1e-12).unwrap_or(0.0);
        let gaps: Vec<f64> = self.resamples.iter().zip(&other.resamples).map(|(a, b)| gap(a, b)).collect();
        let not_above = gaps.iter().filter(|&&gap| gap <= 0.0).count();
        let not_below = gaps.iter().filter(|&&gap| gap >= 0.0).count();
        let p_value = (2.0 * (not_above.min(not_below) + 1) as f64 / (gaps.len() + 1) as f64).min(1.0);
        Difference { estimate: Estimate::percentile(gap(&self.observed, &other.observed), gaps), p_value }
    }
}

/// By how much one system's measure exceeds another's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The first system's mean minus the second's.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Two-sided: twice the share of resamples on the rarer side of zero. With 2,000 resamples it is never
    /// below 0.001 (rounded).
    pub p_value: f64,
}

/// A paired bootstrap of two systems that were tested on the same examples.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The difference in mean accuracy.
    pub accuracy: Difference,
    /// The difference in mean AUC.
    pub auc: Difference,
}

impl Comparison {
    /// Compares `first` with `second`, drawing the same examples for both within each test set. They must list
    /// the test sets and their examples in the same order, and may differ in the number of runs.
    ///
    /// # Errors
    /// If there is no test set, or the systems' test sets differ in number or labels.
    pub fn of(first: &[Runs<'_>], second: &[Runs<'_>]) -> Result<Self, MetricError> {
        check_paired(first, second)?;
        if let Some(index) = first.iter().zip(second).position(|(a, b)| a.labels != b.labels) {
            return Err(MetricError::DifferentTestSets { position: index + 1 });
        }
        let (first, second) = (Resampled::of(first)?, Resampled::of(second)?);
        Ok(Self {
            accuracy: first.minus(&second, |means| means.accuracy),
            auc: first.minus(&second, |means| means.auc),
        })
    }
}
