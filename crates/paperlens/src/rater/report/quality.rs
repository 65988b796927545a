//! How far to trust a rater, in words.

use crate::Rater;

/// A rater's measured quality beside chance, in two sentences that belong with its ratings.
pub fn quality(rater: &Rater) -> String {
    let record = rater.record();
    let (part, scores) =
        record.test.as_ref().map_or(("validation", &record.validation), |test| ("test", test));
    format!(
        "This {} model learned from {} training papers of {}, {:.0}% of them accepted. On {} {part} papers its AUC is {:.2} \
         (95% interval {:.2} to {:.2}; chance is 0.50) and its accuracy {:.0}% (majority class: {:.0}%).",
        rater.name(),
        record.data.papers,
        record.data.corpus,
        100.0 * record.data.base_rate,
        scores.count,
        scores.auc.value,
        scores.auc.low,
        scores.auc.high,
        100.0 * scores.accuracy.value,
        100.0 * scores.majority.value,
    )
}
