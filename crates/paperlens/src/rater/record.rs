//! What a rater remembers of its training.

use std::collections::BTreeMap;

use mhcnn::Cut;
use paper_corpus::{Corpus, Paper, Section};
use paper_train::History;
use paper_train::metrics::Evaluation;
use serde::{Deserialize, Serialize};

use crate::ScoreAgreement;

/// The papers that a rater learned from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrainingData {
    /// The corpus's name.
    pub corpus: String,
    /// Its [`Corpus::hash`].
    pub hash: String,
    /// The number of training papers.
    pub papers: usize,
    /// The share of them that were accepted.
    pub base_rate: f64,
    /// The share of them that have each section.
    pub sections: BTreeMap<Section, f64>,
}

impl TrainingData {
    pub(super) fn of(corpus: &Corpus, train: &[&Paper]) -> Self {
        let share = |has: &dyn Fn(&Paper) -> bool| {
            train.iter().filter(|p| has(p)).count() as f64 / train.len() as f64
        };
        Self {
            corpus: corpus.name().to_owned(),
            hash: corpus.hash(),
            papers: train.len(),
            base_rate: share(&|paper| paper.accepted == Some(true)),
            sections: Section::ALL
                .map(|section| (section, share(&|p| !p.section(section).is_empty())))
                .into(),
        }
    }

    /// How `paper` is unlike these papers, in the sections that the model reads.
    pub(super) fn mismatch(&self, paper: &Paper, read: &[Section]) -> Option<String> {
        let share = |section: &Section| self.sections.get(section).copied().unwrap_or(0.0);
        let has = |section: &Section| !paper.section(*section).is_empty();
        let beyond_abstract = || Section::BODY[1..].iter().filter(|section| read.contains(section));
        if beyond_abstract().any(|section| share(section) > 0.5) && !beyond_abstract().any(has) {
            return Some(
                "the model was trained on full texts, and this paper has no text beyond its abstract".into(),
            );
        }
        let lacking: Vec<_> = read.iter().filter(|s| share(s) > 0.95 && !has(s)).map(|s| s.name()).collect();
        (!lacking.is_empty())
            .then(|| format!("nearly every training paper has what this one lacks: {}", lacking.join(", ")))
    }
}

/// A rater's data, training and measured quality. It is stored in the model file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// What it learned from.
    pub data: TrainingData,
    /// The run of each neural model in it.
    pub histories: Vec<History>,
    /// What MHCNN's limits left unread of the training papers.
    pub cut: Cut,
    /// Its scores on the validation papers. Choices were made on those, so these flatter it.
    pub validation: Evaluation,
    /// Its scores on the test papers, once [`Rater::record_test`](crate::Rater::record_test) has taken them.
    pub test: Option<Evaluation>,
    /// How well it followed the reviewers' scores of those test papers, if they have any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_scores: Option<ScoreAgreement>,
}

impl Record {
    /// The update at which the first neural model was kept; `None` for a rater that has none.
    pub fn best_step(&self) -> Option<usize> {
        self.histories.first().map(|history| history.best_step)
    }

    /// Tokens a second in the optimizer's steps, batching included. It is known only to the process that
    /// trained a neural model.
    pub fn train_tokens_per_s(&self) -> Option<f64> {
        let seconds: f64 = self.histories.iter().map(|history| history.update_time.as_secs_f64()).sum();
        (seconds > 0.0)
            .then(|| self.histories.iter().map(|history| history.tokens as f64).sum::<f64>() / seconds)
    }
}
