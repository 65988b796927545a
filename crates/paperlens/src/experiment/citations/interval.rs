//! How far an F1 depends on the topics that were tested.

use paper_corpus::scisumm::Counts;

use crate::Estimate;

/// The micro F1 of each topic's counts, with an interval from a bootstrap over the topics.
pub(crate) fn micro_f1(topics: impl IntoIterator<Item = Counts>) -> Estimate {
    Estimate::resampled(&Vec::from_iter(topics), |drawn| {
        drawn.iter().map(|&&counts| counts).sum::<Counts>().f1()
    })
}
