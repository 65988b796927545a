//! Training each system, and collecting its answers.

use burn::tensor::Device;
use matchpyramid::{MatchPyramid, Trainer};
use paper_corpus::SentencePair;
use paper_corpus::scisumm::{self, Answer, Citance, Facet, Topic};
use serde::{Deserialize, Serialize};

use super::Data;
use super::data::{Division, tuples};
use super::design::{Job, PairSystem, Recipe, System};
use super::facets::{FacetClassifier, annotated};
use crate::experiment::harness::share_done;
use crate::linker::baseline::bm25_answers;
use crate::linker::scores::best_first;
use crate::{Evaluation, Linker, Result};

/// The paper does not say how many sentences its runs gave. The baselines give two.
const SENTENCES: usize = 2;

/// What a run found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Findings {
    Pairs {
        validation: Box<Evaluation>,
        labels: Vec<bool>,
        predictions: Vec<f64>,
    },
    /// For each topic, and each of its citances that was asked about.
    Answers(Vec<Vec<Found>>),
}

/// Sentence numbers and facets.
pub(super) type Found = (Vec<u32>, Vec<Facet>);

/// Runs jobs, and keeps the models that several of them start from.
pub(super) struct Workshop<'a> {
    data: &'a Data,
    device: &'a Device,
    pretrained: Vec<(Recipe, u64, MatchPyramid)>,
}

type Advance<'a> = &'a mut dyn FnMut(f64);

impl<'a> Workshop<'a> {
    pub fn new(data: &'a Data, device: &'a Device) -> Self {
        Self { data, device, pretrained: Vec::new() }
    }

    pub fn run(
        &mut self,
        &Job { ref system, round, seed, by_topic }: &Job,
        advance: Advance,
    ) -> Result<Findings> {
        let data = self.data;
        match system {
            System::Table1(system) => {
                let split = data.split(Some(round), by_topic);
                let model = self.pair_model(system, &split, seed, advance)?;
                // The same pairs whatever the seed, so that seeds can be averaged.
                let [validation, test] = [&split.validation, &split.test]
                    .map(|topics| scisumm::pairs(topics, system.negatives, 0));
                classify(&model, &validation, &test)
            }
            System::Msrp(recipe) => classify(
                &self.paraphrase_model(recipe, seed, advance)?,
                &data.msrp_split()[1],
                &data.msrp_test,
            ),
            System::Nbsvm => {
                let split = data.split(Some(round), by_topic);
                let classifier = FacetClassifier::train(&split)?;
                let answer =
                    |topic, citance| (Vec::new(), classifier.facets(citance, Topic::cited(topic, citance)));
                let of_topic = |topic| annotated(topic).map(|citance| answer(topic, citance)).collect();
                Ok(Findings::Answers(split.test.iter().map(of_topic).collect()))
            }
            System::PaperRun(system) => {
                let split = data.split(None, by_topic);
                let model = self.pair_model(system, &split, seed, advance)?;
                let classifier = FacetClassifier::train(&split)?;
                self.answer_citances(|topic, citance| {
                    let sentences = &topic.reference.sentences;
                    let pairs =
                        Vec::from_iter(sentences.iter().map(|sentence| (&*citance.text, &*sentence.text)));
                    let sids = best(topic, &model.scores(&pairs));
                    let facets = classifier
                        .facets(citance, sids.iter().filter_map(|&sid| topic.reference.sentence(sid)));
                    Answer::new(sids, facets)
                })
            }
            System::Opening => self.answer_citances(|topic, _| {
                let opening = topic.reference.sentences.iter().take(SENTENCES);
                Answer::new(opening.map(|sentence| sentence.sid), [Facet::Method])
            }),
            System::Bm25 => self.answer_topics(|topic| Ok(bm25_answers(topic))),
            System::Linker { .. } => {
                let linker = Linker::built_in(self.device)?.for_scisumm()?;
                self.answer_topics(|topic| linker.answers(topic))
            }
        }
    }

    fn answer_topics(&self, answers: impl Fn(&Topic) -> Result<Vec<Answer>>) -> Result<Findings> {
        let of_topic =
            |topic| Ok(answers(topic)?.into_iter().map(|answer| (answer.sids, answer.facets)).collect());
        self.data.test.iter().map(of_topic).collect::<Result<_>>().map(Findings::Answers)
    }

    fn answer_citances(&self, answer: impl Fn(&Topic, &Citance) -> Answer) -> Result<Findings> {
        self.answer_topics(|topic| Ok(topic.citances.iter().map(|citance| answer(topic, citance)).collect()))
    }

    fn paraphrase_model(&self, recipe: &Recipe, seed: u64, advance: Advance) -> Result<MatchPyramid> {
        let [train, validation] = self.data.msrp_split();
        let model = MatchPyramid::new(&recipe.model, &sentences(&train), seed, self.device)?;
        fit(model, recipe, [&train, &validation], seed, advance)
    }

    fn pair_model(
        &mut self,
        system: &PairSystem,
        split: &Division,
        seed: u64,
        advance: Advance,
    ) -> Result<MatchPyramid> {
        let PairSystem { negatives, transfer, recipe } = system;
        let train = scisumm::pairs(&split.train, *negatives, seed);
        let validation = scisumm::pairs(&split.validation, *negatives, 0);
        let model = match transfer {
            true => self.pretrained(recipe, seed)?.transfer(&sentences(&train), seed)?,
            false => MatchPyramid::new(&recipe.model, &sentences(&train), seed, self.device)?,
        };
        fit(model, recipe, [&train, &validation], seed, advance)
    }

    fn pretrained(&mut self, recipe: &Recipe, seed: u64) -> Result<MatchPyramid> {
        if let Some((_, _, model)) = self.pretrained.iter().find(|made| (&made.0, made.1) == (recipe, seed)) {
            return Ok(model.clone());
        }
        let model = self.paraphrase_model(recipe, seed, &mut drop)?;
        // Jobs come in the order of their seeds.
        self.pretrained.retain(|made| made.1 == seed);
        self.pretrained.push((recipe.clone(), seed, model.clone()));
        Ok(model)
    }
}

fn sentences(pairs: &[SentencePair]) -> Vec<(&str, &str)> {
    pairs.iter().map(|pair| (&*pair.left, &*pair.right)).collect()
}

fn fit(
    model: MatchPyramid,
    recipe: &Recipe,
    parts: [&[SentencePair]; 2],
    seed: u64,
    advance: Advance,
) -> Result<MatchPyramid> {
    let [mut train, validation] = parts.map(tuples);
    if recipe.both_ways {
        train.extend(tuples(parts[0]).into_iter().map(|(left, right, matches)| (right, left, matches)));
    }
    let trainer =
        Trainer::new(&recipe.train).with_seed(seed).with_progress(|progress| advance(share_done(progress)));
    Ok(model.train_to_classify(&train, &validation, trainer)?.0)
}

fn classify(model: &MatchPyramid, validation: &[SentencePair], test: &[SentencePair]) -> Result<Findings> {
    let [validation, (predictions, labels)] = [validation, test].map(|pairs| {
        (model.probabilities(&sentences(pairs)), Vec::from_iter(pairs.iter().map(|pair| pair.matches)))
    });
    // Test pairs of one class fail this run, and not every later report.
    Evaluation::of(&predictions, &labels)?;
    Ok(Findings::Pairs {
        validation: Box::new(Evaluation::of(&validation.0, &validation.1)?),
        labels,
        predictions,
    })
}

/// The numbers of the highest-scoring sentences. The earlier one wins a tie.
fn best(topic: &Topic, scores: &[f64]) -> Vec<u32> {
    best_first(scores).into_iter().take(SENTENCES).map(|at| topic.reference.sentences[at].sid).collect()
}
