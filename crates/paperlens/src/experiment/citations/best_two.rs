//! Linkers on test topics, each by the two sentences that it ranks highest. That leaves out the rule for how many
//! to give, which suits one corpus better than another.

use paper_corpus::scisumm::{self, Answer, Counts, Facet, Mode, Sheet, Topic};
use serde::Serialize;

use crate::linker::baseline::bm25_answers;
use crate::linker::scores::best_first;
use crate::linker::text::texts;
use crate::{Error, Estimate, Linker, Result};

#[derive(Serialize)]
pub(crate) struct BestTwoRow {
    pub system: String,
    /// Micro F1 over every annotated citance.
    pub f1: Estimate,
    /// Its F1 less the first system's, on the same draws of topics.
    pub difference: Estimate,
}

fn two_best(topic: &Topic, scores: &[f64]) -> Answer {
    let sids = best_first(scores).into_iter().take(2).map(|at| topic.reference.sentences[at].sid);
    Answer::new(sids, [Facet::Method])
}

/// A row for each linker, and then for two baselines.
pub(crate) fn best_two(
    topics: &[Topic],
    gold: &[Sheet],
    linkers: &[(String, Linker)],
) -> Result<Vec<BestTwoRow>> {
    let counts = |answers: &dyn Fn(&Topic) -> Result<Vec<Answer>>| -> Result<Vec<Counts>> {
        let sheets = topics.iter().map(|topic| Ok(Sheet::new(topic, answers(topic)?)));
        let scores = scisumm::score(gold, &sheets.collect::<Result<Vec<_>>>()?, Mode::PerCitance);
        Ok(scores.task1a.by_topic().into_values().collect())
    };
    let bm25 = counts(&|topic| Ok(bm25_answers(topic)))?;
    if bm25.is_empty() {
        return Err(Error::Topics("have no gold file".into()));
    }
    let mut systems = Vec::new();
    for (name, linker) in linkers {
        let answers = |topic: &Topic| {
            let ranks = linker.rank(&topic.reference, &texts(topic))?;
            Ok(ranks.iter().map(|shares| two_best(topic, shares)).collect())
        };
        systems.push((name.clone(), counts(&answers)?));
    }
    let numbers = Vec::from_iter(0..bm25.len());
    systems.push(("BM25".into(), bm25));
    let opening = |topic: &Topic| two_best(topic, &vec![0.0; topic.reference.sentences.len()]);
    systems.push((
        "the first two sentences".into(),
        counts(&|topic| Ok(vec![opening(topic); topic.citances.len()]))?,
    ));

    let f1 =
        |counts: &[Counts], drawn: &[&usize]| drawn.iter().map(|&&topic| counts[topic]).sum::<Counts>().f1();
    let rows = systems.iter().map(|(system, counts)| BestTwoRow {
        system: system.clone(),
        f1: Estimate::resampled(&numbers, |drawn| f1(counts, drawn)),
        difference: Estimate::resampled(&numbers, |drawn| f1(counts, drawn) - f1(&systems[0].1, drawn)),
    });
    Ok(rows.collect())
}
