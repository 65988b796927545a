//! The two corpora, and their division into rounds.

use std::path::Path;

use paper_corpus::scisumm::{self, Sheet, Topic};
use paper_corpus::{ROUNDS, Repair, Repaired, SentencePair, Split, msrp};
use serde_json::json;

use crate::experiment::harness::digest;
use crate::{Error, Result};

const FOLDS: usize = 2 * ROUNDS;

/// CL-SciSumm and MSRP.
#[derive(Debug, Clone)]
pub struct Data {
    pub(super) training: Vec<Topic>,
    pub(super) test: Vec<Topic>,
    pub(super) gold: Vec<Sheet>,
    pub(super) msrp_training: Vec<SentencePair>,
    pub(super) msrp_test: Vec<SentencePair>,
    pub(super) synthetic: bool,
    pub(super) repairs: Vec<Repair>,
}

/// The training topics, each with its citances in that part of a round.
pub(super) struct Division {
    pub train: Vec<Topic>,
    pub validation: Vec<Topic>,
    pub test: Vec<Topic>,
}

impl Data {
    /// Reads the folders `scisumm` and `msrp` that `data fetch` wrote into `folder`.
    ///
    /// # Errors
    /// If either is missing or cannot be read, or there are fewer than ten training topics.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let [topics, pairs] = ["scisumm", "msrp"].map(|name| {
            let place = paper_corpus::Place::file(folder);
            let hint =
                format!("it holds no folder `{name}`; `paperlens data fetch {name} --out DIR` writes one");
            Some(folder.join(name)).filter(|path| path.is_dir()).ok_or_else(|| Error::invalid(place, hint))
        });
        let topics = topics?;
        let pairs = pairs?;
        let mut repairs = Vec::new();
        let data = Self {
            training: noted(scisumm::read_training(&topics)?, &mut repairs),
            test: noted(scisumm::read_test(&topics)?, &mut repairs),
            gold: noted(scisumm::read_gold(&topics)?, &mut repairs),
            msrp_training: noted(msrp::read_training(&pairs)?, &mut repairs),
            msrp_test: noted(msrp::read_test(&pairs)?, &mut repairs),
            synthetic: false,
            repairs,
        };
        if data.training.len() < FOLDS {
            let cause =
                format!("the rounds need {FOLDS} training topics, but there are {}", data.training.len());
            return Err(Error::invalid(paper_corpus::Place::file(topics), cause));
        }
        Ok(data)
    }

    /// The faults in the files that the readers worked around.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// Covers all that a run learns from or answers, and so not the test gold.
    pub(super) fn hash(&self) -> String {
        let topics = self.training.iter().chain(&self.test).map(|Topic { reference, citances, .. }| {
            let sentences = reference.sentences.iter().map(|one| json!([one.sid, one.text, one.section]));
            let citances =
                citances.iter().map(|one| json!([one.text, one.marker, one.answer.sids, one.answer.facets]));
            json!([reference.id, Vec::from_iter(sentences), Vec::from_iter(citances)])
        });
        let pairs = [&self.msrp_training, &self.msrp_test].map(|pairs| tuples(pairs));
        digest(json!([self.training.len(), Vec::from_iter(topics), pairs]))
    }

    /// Citances, or whole topics, are dealt to ten folds in turn, and the folds serve as they do for papers.
    /// Without a round, the last fold validates and the rest train.
    pub(super) fn split(&self, round: Option<usize>, by_topic: bool) -> Division {
        let part_of = |number: usize| match round {
            Some(round) => Split::of_fold(number % FOLDS, round),
            None if number % FOLDS == FOLDS - 1 => Split::Validation,
            None => Split::Train,
        };
        let topics_in = |part| {
            let mut topics = Vec::new();
            let mut dealt = 0;
            for (position, topic) in self.training.iter().enumerate() {
                let numbered = topic.citances.iter().zip(dealt..);
                let own =
                    numbered.filter(|&(_, number)| part_of(if by_topic { position } else { number }) == part);
                let own = Vec::from_iter(own.map(|(citance, _)| citance.clone()));
                dealt += topic.citances.len();
                if !own.is_empty() {
                    topics.push(Topic::new(topic.reference.clone(), own));
                }
            }
            topics
        };
        let [train, validation, test] = [Split::Train, Split::Validation, Split::Test].map(topics_in);
        Division { train, validation, test }
    }

    /// MSRP's training pairs, with every eighth held out to validate.
    pub(super) fn msrp_split(&self) -> [Vec<SentencePair>; 2] {
        let part = |held_out: bool| {
            let own = self.msrp_training.iter().enumerate().filter(|(index, _)| (index % 8 == 7) == held_out);
            own.map(|(_, pair)| pair.clone()).collect()
        };
        [part(false), part(true)]
    }
}

pub(super) fn tuples(pairs: &[SentencePair]) -> Vec<(&str, &str, bool)> {
    pairs.iter().map(SentencePair::as_tuple).collect()
}

fn noted<T>(read: Repaired<T>, repairs: &mut Vec<Repair>) -> T {
    repairs.extend(read.repairs);
    read.value
}
