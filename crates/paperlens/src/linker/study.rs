//! Measuring the linker: cross-validation over annotated topics, and summaries against people's.

use burn::tensor::Device;
use paper_corpus::scisumm::{self, Answer, Counts, Facet, Mode, Rouge, Sheet, Topic, rouge2};
use serde::Serialize;

use super::baseline::bm25_answers;
use super::summary::{first_words, section_weight};
use super::{LinkRule, Linker, LinkerConfig, texts};
use crate::{Error, Estimate, Result};

pub(crate) const FOLDS: usize = 5;

/// A system's official micro F1 on 1A and 1B. Intervals are from a bootstrap over topics.
pub(crate) struct LinkRow {
    pub system: String,
    pub f1: [Estimate; 2],
    /// Its F1 less the linker's, on the same draws of topics.
    pub difference: [Estimate; 2],
}

/// A system's ROUGE-2, as the mean over topics.
#[derive(Serialize)]
pub(crate) struct SummaryRow {
    pub system: &'static str,
    pub precision: f64,
    pub recall: f64,
    pub f1: Estimate,
    /// Its F1 less the linker's, on the same draws of topics.
    pub difference: Estimate,
}

/// One topic's summaries, under each system's name. The linker comes first.
type Rouges = Vec<(&'static str, Rouge)>;

/// One held-out topic's results, under each system's name. The linker comes first.
struct Outcome {
    links: Vec<(String, [Counts; 2])>,
    summaries: Rouges,
}

/// Answers each topic with models that were trained on the other folds. `report` hears of each finished fold.
pub(crate) fn cross_validate(
    topics: &[Topic],
    config: &LinkerConfig,
    device: &Device,
    mut report: impl FnMut(usize),
) -> Result<(Vec<LinkRow>, Vec<SummaryRow>)> {
    if topics.len() < FOLDS {
        return Err(Error::Topics("are fewer than the five folds".into()));
    }
    let mut outcomes = Vec::new();
    for fold in 0..FOLDS {
        let others = topics.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        let others: Vec<&Topic> = others.map(|(_, topic)| topic).collect();
        let linker = Linker::train(&others, config, device, |_| {})?;
        let ablated = Linker::train(&others, &config.clone().without_matchpyramid(), device, |_| {})?;
        for topic in topics.iter().skip(fold).step_by(FOLDS) {
            outcomes.push(try_systems(topic, &linker, &ablated)?);
        }
        report(fold + 1);
    }
    let links = outcomes[0].links.iter().enumerate().map(|(row, (system, _))| {
        let f1 = |drawn: &[&Outcome], row: usize, task: usize| {
            drawn.iter().map(|outcome| outcome.links[row].1[task]).sum::<Counts>().f1()
        };
        LinkRow {
            system: system.clone(),
            f1: [0, 1].map(|task| Estimate::resampled(&outcomes, |drawn| f1(drawn, row, task))),
            difference: [0, 1].map(|task| {
                Estimate::resampled(&outcomes, |drawn| f1(drawn, row, task) - f1(drawn, 0, task))
            }),
        }
    });
    Ok((links.collect(), summary_rows(outcomes.iter().map(|outcome| outcome.summaries.clone()))))
}

fn try_systems(topic: &Topic, linker: &Linker, ablated: &Linker) -> Result<Outcome> {
    let (paper, citances, own) = (linker.index(&topic.reference)?, texts(topic), linker.config.rule);
    let shares = linker.rank_in(&paper, &citances)?;
    let alone = citances.iter().map(|citance| Ok(linker.rank_in(&paper, &[citance])?.remove(0)));
    let answers = |shares: &[Vec<f64>], rule: LinkRule| -> Vec<Answer> {
        let ranked = citances.iter().zip(shares);
        ranked
            .map(|(citance, shares)| linker.choose(&topic.reference, citance, shares, &rule).into())
            .collect()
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

/// The linker's summary and the baseline's; neither if there is nothing to compare them with.
fn rouges(topic: &Topic, linker: &Linker, shares: &[Vec<f64>]) -> Rouges {
    if topic.summaries.is_empty() || topic.citances.is_empty() {
        return Vec::new();
    }
    let ours = linker.summary_of(&topic.reference, &texts(topic), shares, section_weight).to_string();
    let opening = first_words(topic.reference.sentences.iter().map(|sentence| sentence.text.as_str()));
    let systems = [("Linker", ours), ("first 250 words", opening)];
    systems.map(|(system, summary)| (system, rouge2(&summary, &topic.summaries))).into()
}

/// ROUGE-2 of the linker's summaries and of each paper's opening, over the topics that have human summaries.
pub(crate) fn score_summaries(topics: &[Topic], linker: &Linker) -> Result<Vec<SummaryRow>> {
    let of_topic = |topic: &Topic| Ok(rouges(topic, linker, &linker.rank(&topic.reference, &texts(topic))?));
    let rows = summary_rows(topics.iter().map(of_topic).collect::<Result<Vec<_>>>()?);
    if rows.is_empty() { Err(Error::Topics("have no human summary".into())) } else { Ok(rows) }
}

fn summary_rows(topics: impl IntoIterator<Item = Rouges>) -> Vec<SummaryRow> {
    let topics: Vec<_> = topics.into_iter().filter(|systems| !systems.is_empty()).collect();
    let mean = |measure: &dyn Fn(&Rouges) -> f64| {
        Estimate::resampled(&topics, |drawn| {
            drawn.iter().map(|topic| measure(topic)).sum::<f64>() / drawn.len() as f64
        })
    };
    let rows = topics.first().into_iter().flatten().enumerate().map(|(row, &(system, _))| SummaryRow {
        system,
        precision: mean(&|topic| topic[row].1.precision).value,
        recall: mean(&|topic| topic[row].1.recall).value,
        f1: mean(&|topic| topic[row].1.f1),
        difference: mean(&|topic| topic[row].1.f1 - topic[0].1.f1),
    });
    rows.collect()
}
