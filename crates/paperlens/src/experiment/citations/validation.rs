//! The linker and its ablations, cross-validated over annotated topics.

use std::time::Instant;

use burn::tensor::Device;
use paper_corpus::ROUNDS;
use paper_corpus::scisumm::{self, Answer, Counts, Facet, Mode, Sheet, Topic, rouge2};
use serde::Serialize;

use super::summaries::{Rouges, SummaryRow, rouges, summary_rows};
use crate::experiment::harness::{Event, Memory, Repeats, Run, Shard, Store, complete};
use crate::linker::baseline::bm25_answers;
use crate::linker::data::Lesson;
use crate::linker::profiles::NEUTRAL;
use crate::linker::text::texts;
use crate::{Error, Estimate, Evaluation, LinkRule, Linker, LinkerConfig, LinkerData, Result};

/// A system's official micro F1 on 1A and 1B, and on 1A with its best two sentences. Intervals are from a bootstrap
/// over topics.
pub(crate) struct LinkRow {
    pub system: String,
    pub f1: [Estimate; 3],
    /// Its F1 less the linker's, on the same draws of topics.
    pub difference: [Estimate; 3],
}

/// The results on one corpus.
pub(crate) struct Validated {
    pub corpus: String,
    pub topics: usize,
    pub links: Vec<LinkRow>,
    pub summaries: Vec<SummaryRow>,
}

/// One held-out topic's results, under each system's name. The linker comes first.
#[derive(Clone)]
struct Outcome {
    corpus: usize,
    links: Vec<(String, [Counts; 3])>,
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
    data: &LinkerData,
    config: &LinkerConfig,
    device: &Device,
    report: impl FnMut(Event),
) -> Result<Option<Vec<Validated>>> {
    let lessons = data.lessons(config)?;
    if lessons.chunk_by(|a, b| a.corpus == b.corpus).any(|corpus| corpus.len() < ROUNDS) {
        return Err(Error::Topics("are fewer than the five folds".into()));
    }
    let repeats = Repeats { row: "Linker", rounds: &Vec::from_iter(0..ROUNDS), seeds: 1, cost: 1 };
    // The store meets no other data, so the topics need no hash.
    let plan = repeats.plan("", |round, seed| Job { kind: "linker", round, seed })?;
    let keys = Vec::from_iter(plan.iter().map(|run| run.key.clone()));
    let store = Memory::new();
    complete(&store, plan, Shard::WHOLE, report, |job, _| {
        hold_out(data.profiles(), &lessons, job.round, &config.clone().with_seed(job.seed), device)
    })?;
    let rounds: Option<Vec<_>> = keys.iter().map(|key| Some(store.find(key)?.outcomes)).collect();
    let Some(outcomes) = rounds.map(|rounds| rounds.concat()) else { return Ok(None) };
    let of_corpus = |(corpus, name): (usize, &String)| {
        rows(name, &Vec::from_iter(outcomes.iter().filter(|outcome| outcome.corpus == corpus).cloned()))
    };
    Ok(Some(data.names.iter().enumerate().map(of_corpus).collect()))
}

/// The topics are dealt in turn to one fold for each round. A linker chooses nothing on a validation fold.
fn hold_out(
    profiles: &[String],
    lessons: &[Lesson],
    round: usize,
    config: &LinkerConfig,
    device: &Device,
) -> Result<HeldOut> {
    let started = Instant::now();
    let others = lessons.iter().enumerate().filter(|(index, _)| index % ROUNDS != round);
    let others: Vec<&Lesson> = others.map(|(_, lesson)| lesson).collect();
    let learn = |config: &LinkerConfig| Linker::learn(profiles, &others, config, device, drop);
    let linker = learn(config)?;
    let ablated =
        config.matchpyramid.is_some().then(|| learn(&config.clone().without_matchpyramid())).transpose()?;
    let held_out = lessons.iter().skip(round).step_by(ROUNDS);
    let outcomes =
        held_out.map(|lesson| try_systems(lesson, &linker, ablated.as_ref())).collect::<Result<_>>()?;
    Ok(HeldOut { seconds: started.elapsed().as_secs_f64(), outcomes })
}

fn rows(corpus: &str, outcomes: &[Outcome]) -> Validated {
    let links = outcomes[0].links.iter().enumerate().map(|(row, (system, _))| {
        let f1 = |drawn: &[&Outcome], row: usize, task: usize| {
            drawn.iter().map(|outcome| outcome.links[row].1[task]).sum::<Counts>().f1()
        };
        LinkRow {
            system: system.clone(),
            f1: [0, 1, 2].map(|task| Estimate::resampled(outcomes, |drawn| f1(drawn, row, task))),
            difference: [0, 1, 2]
                .map(|task| Estimate::resampled(outcomes, |drawn| f1(drawn, row, task) - f1(drawn, 0, task))),
        }
    });
    Validated {
        corpus: corpus.into(),
        topics: outcomes.len(),
        links: links.collect(),
        summaries: summary_rows(outcomes.iter().map(|outcome| outcome.summaries.clone())),
    }
}

/// Each system but the neutral ones has the profile of the topic's corpus.
fn try_systems(lesson: &Lesson, neutral: &Linker, ablated: Option<&Linker>) -> Result<Outcome> {
    let &Lesson { topic, corpus, ref meanings } = lesson;
    let profile = neutral.profiles().get(corpus).map_or(NEUTRAL, String::as_str);
    let linker = &neutral.clone().with_profile(profile)?;
    let paper = linker.index(&topic.reference)?;
    let citances = texts(topic);
    let own = linker.config().rule;
    let shares = linker.rank_in(&paper, &citances, None)?;
    let answers = |shares: &[Vec<f64>], rule: LinkRule| -> Vec<Answer> {
        let ranked = citances.iter().zip(shares);
        ranked.map(|(citance, shares)| linker.choose(&paper, citance, shares, &rule).into()).collect()
    };
    let answers_of = |linker: &Linker, meanings| {
        linker.rank_in(&paper, &citances, meanings).map(|shares| answers(&shares, own))
    };

    let mut systems: Vec<(String, Vec<Answer>)> = vec![("Linker".into(), answers(&shares, own))];
    if let Some(ablated) = ablated {
        systems.push((
            "without MatchPyramid".into(),
            answers_of(&ablated.clone().with_profile(profile)?, None)?,
        ));
    }
    let alone = citances.iter().map(|citance| Ok(linker.rank_in(&paper, &[citance], None)?.remove(0)));
    systems.push(("one citance at a time".into(), answers(&alone.collect::<Result<Vec<_>>>()?, own)));
    systems.push(("BM25, two sentences, always method".into(), bm25_answers(topic)));
    let as_methods =
        systems[0].1.iter().map(|answer| Answer::new(answer.sids.clone(), [Facet::Method])).collect();
    systems.push(("always method".into(), as_methods));
    if profile != NEUTRAL {
        systems.push(("neutral".into(), answers_of(neutral, None)?));
    }
    if let Some(meanings) = meanings {
        systems.push(("with the encoder".into(), answers_of(linker, Some(meanings))?));
        if profile != NEUTRAL {
            systems.push(("neutral, with the encoder".into(), answers_of(neutral, Some(meanings))?));
        }
    }
    systems.extend(other_rules(own).into_iter().map(|(name, rule)| (name, answers(&shares, rule))));

    let mut summaries = rouges(topic, linker, &shares);
    if !summaries.is_empty() {
        let even = linker.summary_of(&topic.reference, &citances, &shares, |_| 1.0);
        summaries.push(("all sections alike", rouge2(&even.to_string(), &topic.summaries)));
    }
    let links = systems.into_iter().map(|(system, answers)| (system, counts(topic, answers))).collect();
    Ok(Outcome { corpus, links, summaries })
}

fn other_rules(own: LinkRule) -> Vec<(String, LinkRule)> {
    let counts = (1..=4).map(|count| {
        (format!("sentences = {count}"), own.with_min_sentences(count).with_max_sentences(count))
    });
    let scores = [0.03, 0.04, 0.05, 0.06, 0.07]
        .map(|score| (format!("min_score = {score}"), own.with_min_score(score)));
    let margins = [0.0, -0.2, -0.4, -0.6, -0.8]
        .map(|margin| (format!("facet_margin = {margin}"), own.with_facet_margin(margin)));
    counts.chain(scores).chain(margins).collect()
}

fn counts(topic: &Topic, answers: Vec<Answer>) -> [Counts; 3] {
    let gold = [Sheet::gold(topic)];
    let first_two = |answer: &Answer| Answer::new(answer.sids.iter().copied().take(2), [Facet::Method]);
    let best_two = Vec::from_iter(answers.iter().map(first_two));
    let [all, two] = [answers, best_two]
        .map(|answers| scisumm::score(&gold, &[Sheet::new(topic, answers)], Mode::Official));
    [all.task1a.total(), all.task1b.total(), two.task1a.total()]
}
