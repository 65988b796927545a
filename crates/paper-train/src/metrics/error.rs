//! Why a measure is undefined, and the checks that say so.

/// Why a measure could not be computed. Positions count from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MetricError {
    /// There are no examples, runs or test sets.
    #[error("there is nothing to measure")]
    Empty,
    /// Two lists that must pair up do not.
    #[error("{left} values cannot be paired with {right}")]
    UnequalLengths {
        /// The length of the first list.
        left: usize,
        /// The length of the second.
        right: usize,
    },
    /// A value is NaN or infinite.
    #[error("value {position} is {value}, which is not a finite number")]
    NotFinite {
        /// Its position in the list.
        position: usize,
        /// The value.
        value: f64,
    },
    /// A probability is below 0 or above 1.
    #[error("value {position} is {value}, which is not a probability")]
    NotProbability {
        /// Its position in the list.
        position: usize,
        /// The value.
        value: f64,
    },
    /// The measure needs both classes.
    #[error("every label is {label}, and both classes are needed")]
    OneClass {
        /// The only label present.
        label: bool,
    },
    /// A t-test was given fewer than two runs of a system.
    #[error("a t-test needs at least two runs of each system")]
    TooFewRuns,
    /// A t-test was given runs without any spread.
    #[error("the runs do not vary, so the t statistic is undefined")]
    NoVariance,
    /// Two systems were not tested on the same examples.
    #[error("the two systems have different labels in test set {position}")]
    DifferentTestSets {
        /// The test set's position in the list.
        position: usize,
    },
    /// The measure needs true values that vary.
    #[error("every true value is the same, and different ones are needed")]
    OneValue,
    /// An example has another number of labels than the first.
    #[error("example {position} has {found} labels, where {expected} are expected")]
    #[non_exhaustive]
    LabelCount {
        /// Its position in the list.
        position: usize,
        /// How many it has.
        found: usize,
        /// How many the first true example has.
        expected: usize,
    },
    /// F1 was asked of examples without any label.
    #[error("no label is true or predicted for any example")]
    NoLabel,
    /// A query has no relevant candidate.
    #[error("no candidate is relevant")]
    NoneRelevant,
    /// Every query's candidates are all relevant, or all not.
    #[error("no query has both a relevant candidate and one that is not")]
    NothingToRank,
    /// One query's lists cannot be measured.
    #[error("query {position}: {cause}")]
    #[non_exhaustive]
    InQuery {
        /// Its position in the list.
        position: usize,
        /// What is wrong with them.
        cause: Box<MetricError>,
    },
}

pub(super) fn check_paired<A, B>(left: &[A], right: &[B]) -> Result<(), MetricError> {
    if left.len() != right.len() {
        return Err(MetricError::UnequalLengths { left: left.len(), right: right.len() });
    }
    if left.is_empty() { Err(MetricError::Empty) } else { Ok(()) }
}

pub(super) fn check_finite(values: &[f64]) -> Result<(), MetricError> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(MetricError::NotFinite { position: index + 1, value: values[index] }),
        None => Ok(()),
    }
}

pub(super) fn check_probabilities(probabilities: &[f64], labels: &[bool]) -> Result<(), MetricError> {
    check_paired(probabilities, labels)?;
    check_finite(probabilities)?;
    match probabilities.iter().position(|value| !(0.0..=1.0).contains(value)) {
        Some(index) => Err(MetricError::NotProbability { position: index + 1, value: probabilities[index] }),
        None => Ok(()),
    }
}

pub(super) fn check_both_classes(labels: &[bool]) -> Result<(), MetricError> {
    let &label = labels.first().ok_or(MetricError::Empty)?;
    if labels.contains(&!label) { Ok(()) } else { Err(MetricError::OneClass { label }) }
}
