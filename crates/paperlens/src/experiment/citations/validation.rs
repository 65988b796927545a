//! The linker and its ablations, cross-validated over annotated topics.

use std::time::Instant;

use burn::tensor::Device;
use paper_corpus::ROUNDS;
use paper_corpus::scisumm::{self, Answer, Counts, Facet, Mode, Sheet, Topic, rouge2};
use serde::Serialize;

use super::summaries::{Rouges, SummaryRow, rouges, summary_rows};
use crate::experiment::harness::{Event, Memory, Repeats, Run, Shard, Store, complete};
use crate::linker::baseline::bm25_answers;
use crate::linker::text::texts;
use crate::{Error, Estimate, Evaluation, LinkRule, Linker, LinkerConfig, Result};

/// A system's official micro F1 on 1A and 1B. Intervals are from a bootstrap over topics.
pub(crate) struct LinkRow {
    pub system: String,
    pub f1: [Estimate; 2],
    /// Its F1 less the linker's, on the same draws of topics.
    pub difference: [Estimate; 2],
}

/// One held-out topic's results, under each system's name. The linker comes first.
#[derive(Clone)]
struct Outcome {
    links: Vec<(String, [Counts; 2])>,
    summaries: Rouges,
}

#[derive(Serialize)]
struct Job {
    kind: &'static str,
    round: usize,
    seed: u64,
}

/// The outcomes of the topics that one round holds out.
#[derive(Clone)]
struct HeldOut {
    seconds: f64,
    outcomes: Vec<Outcome>,
}

impl Run for HeldOut {
    fn summary(&self) -> (f64, Option<&Evaluation>) {
        (self.seconds, None)
    }
}

/// Answers each topic with models that were trained on the other folds. It is `None` if a round failed, of which
/// `report` has then heard.
pub(crate) fn cross_validate(
    topics: &[Topic],
    device: &Device,
    report: impl FnMut(Event),
) -> Result<Option<(Vec<LinkRow>, Vec<SummaryRow>)>> {
    if topics.len() < ROUNDS {
        return Err(Error::Topics("are fewer than the five folds".into()));
    }
    let repeats = Repeats { row: "Linker", rounds: &Vec::from_iter(0..ROUNDS), seeds: 1, cost: 1 };
    // The store meets no other data, so the topics need no hash.
    let plan = repeats.plan("", |round, seed| Job { kind: "linker", round, seed })?;
    let keys = Vec::from_iter(plan.iter().map(|run| run.key.clone()));
    let store = Memory::new();
    complete(&store, plan, Shard::WHOLE, report, |job, _| hold_out(topics, job, device))?;
    let rounds: Option<Vec<_>> = keys.iter().map(|key| Some(store.find(key)?.outcomes)).collect();
    Ok(rounds.map(|rounds| rows(&rounds.concat())))
}

/// The topics are dealt in turn to one fold for each round. A linker chooses nothing on a validation fold.
fn hold_out(topics: &[Topic], &Job { round, seed, .. }: &Job, device: &Device) -> Result<HeldOut> {
    let started = Instant::now();
    let others = topics.iter().enumerate().filter(|(index, _)| index % ROUNDS != round);
    let others: Vec<&Topic> = others.map(|(_, topic)| topic).collect();
    let config = LinkerConfig::default().with_seed(seed);
    let linker = Linker::train(&others, &config, device, drop)?;
    let ablated = Linker::train(&others, &config.without_matchpyramid(), device, drop)?;
    let held_out = topics.iter().skip(round).step_by(ROUNDS);
    let outcomes = held_out.map(|topic| try_systems(topic, &linker, &ablated)).collect::<Result<_>>()?;
    Ok(HeldOut { seconds: started.elapsed().as_secs_f64(), outcomes })
}

fn rows(outcomes: &[Outcome]) -> (Vec<LinkRow>, Vec<SummaryRow>) {
    let links = outcomes[0].links.iter().enumerate().map(|(row, (system, _))| {
        let f1 = |drawn: &[&Outcome], row: usize, task: usize| {
            drawn.iter().map(|outcome| outcome.links[row].1[task]).sum::<Counts>().f1()
        };
        LinkRow {
            system: system.clone(),
            f1: [0, 1].map(|task| Estimate::resampled(outcomes, |drawn| f1(drawn, row, task))),
            difference: [0, 1]
                .map(|task| Estimate::resampled(outcomes, |drawn| f1(drawn, row, task) - f1(drawn, 0, task))),
        }
    });
    (links.collect(), summary_rows(outcomes.iter().map(|outcome| outcome.summaries.clone())))
}

fn try_systems(topic: &Topic, linker: &Linker, ablated: &Linker) -> Result<Outcome> {
    let paper = linker.index(&topic.reference)?;
    let citances = texts(topic);
    let own = linker.config().rule;
    let shares = linker.rank_in(&paper, &citances)?;
    let alone = citances.iter().map(|citance| Ok(linker.rank_in(&paper, &[citance])?.remove(0)));
    let answers = |shares: &[Vec<f64>], rule: LinkRule| -> Vec<Answer> {
        let ranked = citances.iter().zip(shares);
        ranked.map(|(citance, shares)| linker.choose(&paper, citance, shares, &rule).into()).collect()
    };
    let as_methods =
        answers(&shares, own).into_iter().map(|answer| Answer::new(answer.sids, [Facet::Method]));
    let mut systems: Vec<(String, Vec<Answer>)> = vec![
        ("Linker".into(), answers(&shares, own)),
        ("without MatchPyramid".into(), answers(&ablated.rank(&topic.reference, &citances)?, own)),
        ("one citance at a time".into(), answers(&alone.collect::<Result<Vec<_>>>()?, own)),
        ("BM25, two sentences, always method".into(), bm25_answers(topic)),
        ("always method".into(), as_methods.collect()),
    ];
    for count in 1..=4 {
        let rule = LinkRule { min_sentences: count, max_sentences: count, ..own };
        systems.push((format!("sentences = {count}"), answers(&shares, rule)));
    }
    for min_score in [0.03, 0.04, 0.05, 0.06, 0.07] {
        systems.push((format!("min_score = {min_score}"), answers(&shares, LinkRule { min_score, ..own })));
    }
    for facet_margin in [0.0, -0.2, -0.4, -0.6, -0.8] {
        systems.push((
            format!("facet_margin = {facet_margin}"),
            answers(&shares, LinkRule { facet_margin, ..own }),
        ));
    }
    let gold = [Sheet::gold(topic)];
    let counts = |(system, answers)| {
        let scores = scisumm::score(&gold, &[Sheet::new(topic, answers)], Mode::Official);
        (system, [scores.task1a.total(), scores.task1b.total()])
    };
    let mut summaries = rouges(topic, linker, &shares);
    if !summaries.is_empty() {
        let even = linker.summary_of(&topic.reference, &citances, &shares, |_| 1.0);
        summaries.push(("all sections alike", rouge2(&even.to_string(), &topic.summaries)));
    }
    Ok(Outcome { links: systems.into_iter().map(counts).collect(), summaries })
}
