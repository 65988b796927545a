//! How much a linker takes on at once.

use paper_corpus::scisumm::{Reference, Topic};

use crate::{Error, Result};

const MOST_SENTENCES: usize = 1_000_000;
const MOST_CITANCES: usize = 500_000;
/// Every citance is evidence for the others, so each pair with a sentence keeps a number until all are linked.
const MOST_PAIRS: usize = 100_000_000;
/// Training keeps every feature of every pair.
const MOST_TRAINING_PAIRS: usize = 5_000_000;

pub(super) fn check_size(reference: &Reference, citances: usize) -> Result<()> {
    let sentences = reference.sentences.len();
    let sizes = [
        (sentences, MOST_SENTENCES, "sentences; link to a part of it"),
        (citances, MOST_CITANCES, "citances; link fewer at a time"),
        (
            sentences.saturating_mul(citances),
            MOST_PAIRS,
            "pairs of a citance and a sentence; link fewer citances at a time",
        ),
    ];
    let Some((size, most, what)) = sizes.into_iter().find(|(size, most, _)| size > most) else {
        return Ok(());
    };
    Err(Error::TooLarge(format!("paper `{}`: {size} is over the limit of {most} {what}", reference.id)))
}

pub(super) fn check_training_size(topics: &[&Topic]) -> Result<()> {
    let pairs: usize =
        topics.iter().map(|topic| topic.reference.sentences.len() * topic.citances.len()).sum();
    if pairs > MOST_TRAINING_PAIRS {
        return Err(Error::TooLarge(format!(
            "the topics have {pairs} pairs of a citance and a sentence, over training's limit of {MOST_TRAINING_PAIRS}"
        )));
    }
    Ok(())
}
