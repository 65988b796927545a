//! Counting answers of yes or no.

use paper_corpus::scisumm::Counts;

pub(super) struct Decisions {
    pub counts: Counts,
    total: usize,
}

impl Decisions {
    /// From each answer and its truth.
    pub fn of(decisions: impl Iterator<Item = (bool, bool)>) -> Self {
        let mut counts = Counts::default();
        let mut total = 0;
        for (answer, truth) in decisions {
            counts.true_positives += usize::from(answer && truth);
            counts.false_positives += usize::from(answer && !truth);
            counts.false_negatives += usize::from(!answer && truth);
            total += 1;
        }
        Self { counts, total }
    }

    pub fn accuracy(parts: &[&Self]) -> f64 {
        let wrong: usize =
            parts.iter().map(|part| part.counts.false_positives + part.counts.false_negatives).sum();
        1.0 - wrong as f64 / parts.iter().map(|part| part.total).sum::<usize>().max(1) as f64
    }
}
