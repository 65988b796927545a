//! How well a link's support tells a citance's own paper from the others of its corpus.

use paper_corpus::scisumm::Topic;
use serde::Serialize;

use crate::linker::text::Text;
use crate::{Estimate, Link, Linker, Result};

/// The intervals resample the citances' topics.
#[derive(Serialize)]
pub(crate) struct SupportScores {
    pub auc: Estimate,
    /// The share of citances whose support is low with their own paper.
    pub own_warned: Estimate,
    /// The share of pairs of a citance and another paper whose support is low.
    pub others_warned: Estimate,
}

/// The supports of one topic's citances, in rising order.
#[derive(Default, Clone)]
struct Supports {
    own: Vec<f64>,
    others: Vec<f64>,
}

/// `None` unless two topics have citances.
pub(crate) fn score_support(topics: &[Topic], linker: &Linker) -> Result<Option<SupportScores>> {
    let topics = Vec::from_iter(topics.iter().filter(|topic| !topic.citances.is_empty()));
    if topics.len() < 2 {
        return Ok(None);
    }
    let read = |topic: &&Topic| {
        Vec::from_iter(topic.citances.iter().map(|one| Text::new(&one.text, linker.config())))
    };
    let citances = Vec::from_iter(topics.iter().map(read));
    let mut supports = vec![Supports::default(); topics.len()];
    for (cited, topic) in topics.iter().enumerate() {
        let paper = linker.index(&topic.reference)?;
        for (at, (citances, Supports { own, others })) in citances.iter().zip(&mut supports).enumerate() {
            let list = if at == cited { own } else { others };
            list.extend(citances.iter().map(|citance| linker.support(&paper, citance)));
        }
    }
    supports.iter_mut().for_each(|topic| topic.others.sort_by(f64::total_cmp));
    Ok(Some(scores(&supports)))
}

fn scores(topics: &[Supports]) -> SupportScores {
    // For each two topics, how often a right pair of the one beats a wrong pair of the other. A tie counts half.
    let wins_over = |own: &[f64], others: &[f64]| -> f64 {
        let doubled = |&right: &f64| {
            others.partition_point(|&wrong| wrong < right) + others.partition_point(|&wrong| wrong <= right)
        };
        own.iter().map(doubled).sum::<usize>() as f64 / 2.0
    };
    let wins = Vec::from_iter(
        topics.iter().map(|a| Vec::from_iter(topics.iter().map(|b| wins_over(&a.own, &b.others)))),
    );
    let auc = |drawn: &[&usize]| {
        let won: f64 =
            drawn.iter().flat_map(|&&a| drawn.iter().map(move |&&b| (a, b))).map(|(a, b)| wins[a][b]).sum();
        let own: usize = drawn.iter().map(|&&at| topics[at].own.len()).sum();
        let others: usize = drawn.iter().map(|&&at| topics[at].others.len()).sum();
        won / (own as f64 * others as f64)
    };
    let warned = |part: fn(&Supports) -> &Vec<f64>| {
        let low = |topic| part(topic).iter().filter(|&&support| support < Link::LOW_SUPPORT).count();
        let counts = Vec::from_iter(topics.iter().map(|topic| [low(topic), part(topic).len()]));
        Estimate::resampled(&counts, |drawn| {
            let [low, all] = [0, 1].map(|at| drawn.iter().map(|counts| counts[at]).sum::<usize>() as f64);
            low / all
        })
    };
    SupportScores {
        auc: Estimate::resampled(&Vec::from_iter(0..topics.len()), auc),
        own_warned: warned(|topic| &topic.own),
        others_warned: warned(|topic| &topic.others),
    }
}

#[test]
fn the_scores_are_as_worked_by_hand() {
    let topics = [
        Supports { own: vec![0.9, 0.5], others: vec![0.1, 0.5] },
        Supports { own: vec![0.1], others: vec![0.0] },
    ];
    let found = scores(&topics);
    // Of the nine comparisons, 0.9 wins three, 0.5 two and a tie, and 0.1 one and a tie.
    assert_eq!(
        [found.auc.value, found.own_warned.value, found.others_warned.value],
        [7.0 / 9.0, 1.0 / 3.0, 2.0 / 3.0]
    );
}
