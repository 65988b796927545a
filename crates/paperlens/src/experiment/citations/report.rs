//! The figures, computed from the stored runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use paper_corpus::scisumm::{self, Answer, Counts, Facet, Mode, Sheet};
use paper_train::metrics::{self, Runs};
use serde::Serialize;

use super::Part;
use super::decisions::Decisions;
use super::design::{Job, Row};
use super::facets::annotated;
use super::interval::micro_f1;
use super::runs::Experiment;
use super::systems::{Findings, Found};
use crate::experiment::harness::Store;
use crate::experiment::harness::page::write_report;
use crate::{Estimate, Evaluation, Result};

/// The finished parts. It displays as tables for a terminal, and serialises with every figure.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether the data was generated, and so says nothing of real papers.
    pub synthetic: bool,
    /// The rounds of Table 1 and of the facets.
    pub rounds: Vec<usize>,
    /// The number of seeds.
    pub seeds: u64,
    /// The passes of every MatchPyramid, if they were changed.
    pub epochs: Option<usize>,
    /// Whether the rounds tested on unseen papers.
    pub by_topic: bool,
    /// The paper's Table 1.
    pub table1: Vec<PairRow>,
    /// Each facet, and then all five together.
    pub facets: Vec<FacetRow>,
    /// The MSRP test set.
    pub msrp: Vec<PairRow>,
    /// The CL-SciSumm test set.
    pub official: Vec<OfficialRow>,
    /// The rows that are left out, and how many runs each lacks.
    pub missing: BTreeMap<String, usize>,
}

/// A classifier of sentence pairs.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairRow {
    /// The system.
    pub label: String,
    /// Means over seeds and then rounds, with intervals from a bootstrap over the test pairs.
    pub test: Evaluation,
    /// The mean F1 of the matching pairs.
    pub f1: f64,
    /// The F1 of always answering that a pair matches.
    pub always_yes_f1: f64,
    /// The mean accuracy on the validation pairs.
    pub validation_accuracy: f64,
    /// The accuracy that its authors published.
    pub published: Option<f64>,
}

/// NBSVM on one facet, or on all. Intervals are from a bootstrap over topics.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FacetRow {
    /// `None` for the five facets' decisions together.
    pub facet: Option<Facet>,
    /// How often the tested citances have it.
    pub support: usize,
    /// NBSVM's F1.
    pub f1: Estimate,
    /// NBSVM's share of right decisions.
    pub accuracy: Estimate,
    /// The F1 of always answering "method".
    pub always_method_f1: Estimate,
    /// The share of right decisions of always answering "method".
    pub always_method_accuracy: Estimate,
}

/// A system's official micro F1. Seeds are pooled, and intervals are from a bootstrap over topics.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OfficialRow {
    /// The system.
    pub label: String,
    /// The cited sentences.
    pub task1a: Estimate,
    /// The facets.
    pub task1b: Estimate,
}

impl Report {
    /// Writes `scisumm.md` and `.json` into `folder`, each atomically, and returns their paths. A synthetic
    /// report is named `scisumm-synthetic`.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let name = if self.synthetic { "scisumm-synthetic" } else { "scisumm" };
        write_report(folder.as_ref(), name, self, [("md", self.to_markdown())])
    }
}

impl Experiment<'_> {
    /// Computes the figures from the stored runs, whoever trained them. It trains nothing.
    pub fn report(&self) -> Result<Report> {
        let design = &self.design;
        let synthetic = self.data.synthetic;
        let rounds = design.rounds.clone();
        let seeds = design.seeds;
        let epochs = design.epochs;
        let mut report =
            Report { synthetic, rounds, seeds, epochs, by_topic: design.by_topic, ..Report::default() };
        for row in design.rows() {
            let plan = self.runs_of(&row)?;
            let stored =
                plan.iter().filter_map(|run| Some((&run.config, self.store.find(&run.key)?.findings)));
            let runs = Vec::from_iter(stored);
            match row.part {
                _ if runs.len() < plan.len() => {
                    report.missing.insert(row.label, plan.len() - runs.len());
                }
                Part::Table1 => report.table1.push(pair_row(row, &runs)?),
                Part::Msrp => report.msrp.push(pair_row(row, &runs)?),
                Part::Facets => report.facets = self.facet_rows(&runs),
                Part::Official => report.official.push(self.official_row(row, &runs)),
            }
        }
        Ok(report)
    }

    fn facet_rows(&self, runs: &[(&Job, Findings)]) -> Vec<FacetRow> {
        // For each tested topic, each citance's true facets and NBSVM's.
        let mut topics = BTreeMap::<String, Vec<_>>::new();
        for (job, findings) in runs {
            for (topic, found) in
                self.data.split(Some(job.round), job.by_topic).test.iter().zip(answers(findings))
            {
                let pair = |(citance, found): (&scisumm::Citance, &Found)| {
                    [citance.answer.facets.clone(), found.1.clone()]
                };
                topics
                    .entry(topic.reference.id.clone())
                    .or_default()
                    .extend(annotated(topic).zip(found).map(pair));
            }
        }
        let row = |facet: Option<Facet>| {
            let facets = facet.as_ref().map_or(&Facet::ALL[..], std::slice::from_ref);
            let [ours, trivial] = [None, Some(&[Facet::Method][..])].map(|constant| {
                let decide = |[truth, found]: &[Vec<Facet>; 2], facet| {
                    (constant.unwrap_or(found).contains(facet), truth.contains(facet))
                };
                let of_topic = |citances: &Vec<_>| {
                    Decisions::of(
                        citances.iter().flat_map(|one| facets.iter().map(move |facet| decide(one, facet))),
                    )
                };
                Vec::from_iter(topics.values().map(of_topic))
            });
            let f1 = |topics: &[Decisions]| micro_f1(topics.iter().map(|topic| topic.counts));
            FacetRow {
                facet,
                support: ours
                    .iter()
                    .map(|topic| topic.counts.true_positives + topic.counts.false_negatives)
                    .sum(),
                f1: f1(&ours),
                accuracy: Estimate::resampled(&ours, Decisions::accuracy),
                always_method_f1: f1(&trivial),
                always_method_accuracy: Estimate::resampled(&trivial, Decisions::accuracy),
            }
        };
        Facet::ALL.map(Some).into_iter().chain([None]).map(row).collect()
    }

    fn official_row(&self, row: Row, runs: &[(&Job, Findings)]) -> OfficialRow {
        let mut by_topic: [BTreeMap<String, Counts>; 2] = Default::default();
        for (_, findings) in runs {
            let sheet = |(topic, found): (_, &Vec<Found>)| {
                Sheet::new(
                    topic,
                    found.iter().map(|(sids, facets)| Answer::new(sids.clone(), facets.clone())),
                )
            };
            let sheets = Vec::from_iter(self.data.test.iter().zip(answers(findings)).map(sheet));
            let scores = scisumm::score(&self.data.gold, &sheets, Mode::Official);
            for (sums, task) in by_topic.iter_mut().zip([scores.task1a, scores.task1b]) {
                for (topic, counts) in task.by_topic() {
                    let sum = sums.entry(topic.to_owned()).or_default();
                    *sum = *sum + counts;
                }
            }
        }
        let [task1a, task1b] = by_topic.map(|topics| micro_f1(topics.into_values()));
        OfficialRow { label: row.label, task1a, task1b }
    }
}

fn answers(findings: &Findings) -> &[Vec<Found>] {
    if let Findings::Answers(answers) = findings { answers } else { &[] }
}

struct PairRun<'a> {
    round: usize,
    validation: &'a Evaluation,
    labels: &'a [bool],
    predictions: &'a [f64],
}

fn pair_row(row: Row, runs: &[(&Job, Findings)]) -> Result<PairRow> {
    let runs = Vec::from_iter(runs.iter().filter_map(|(job, findings)| match findings {
        Findings::Pairs { validation, labels, predictions } => {
            Some(PairRun { round: job.round, validation, labels, predictions })
        }
        Findings::Answers(_) => None,
    }));
    let rounds = runs.chunk_by(|a, b| a.round == b.round);
    let sets = rounds.map(|seeds| Runs::new(seeds.iter().map(|run| run.predictions), seeds[0].labels));
    let mean = |measure: &dyn Fn(&PairRun) -> f64| runs.iter().map(measure).sum::<f64>() / runs.len() as f64;
    let f1_above = |bar: f64| {
        mean(&|run| {
            Decisions::of(run.predictions.iter().zip(run.labels).map(|(&p, &y)| (p > bar, y))).counts.f1()
        })
    };
    Ok(PairRow {
        label: row.label,
        test: Evaluation::mean_of(&sets.collect::<std::result::Result<Vec<_>, metrics::MetricError>>()?)?,
        f1: f1_above(0.5),
        always_yes_f1: f1_above(-1.0),
        validation_accuracy: mean(&|run| run.validation.accuracy.value),
        published: row.published,
    })
}
