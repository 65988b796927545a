//! What every kind of model is trained from, and what training gives.

use burn::tensor::Device;
use paper_corpus::Paper;
use paper_train::{History, Progress};

use super::journal::Journal;
use crate::{Error, RaterConfig, Result};

/// Papers with their decisions.
#[derive(Clone)]
pub(crate) struct Decided<'a> {
    pub papers: Vec<&'a Paper>,
    pub labels: Vec<bool>,
}

impl<'a> Decided<'a> {
    pub fn new(papers: &[&'a Paper]) -> Result<Self> {
        let missing =
            |paper: &Paper| Error::Paper { id: paper.id.clone(), cause: "has no label (`accepted`)" };
        let labels =
            papers.iter().map(|paper| paper.accepted.ok_or_else(|| missing(paper))).collect::<Result<_>>()?;
        Ok(Self { papers: papers.to_vec(), labels })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub config: &'a RaterConfig,
    pub train: &'a Decided<'a>,
    pub validation: &'a Decided<'a>,
    pub device: &'a Device,
}

/// Who hears of a job's updates.
pub(crate) struct Watch<'a, 'j> {
    pub report: &'a mut dyn FnMut(Progress),
    pub journal: Option<&'a mut Journal<'j>>,
}

/// What a job gives.
pub(crate) struct Trained<M> {
    pub model: M,
    /// The run of each neural model.
    pub histories: Vec<History>,
    /// Held-out probabilities of the training papers and then of the validation papers, if training gave any.
    pub held_out: Option<Vec<f64>>,
}

impl<M> Trained<M> {
    pub fn new(model: M, histories: Vec<History>) -> Self {
        Self { model, histories, held_out: None }
    }

    pub fn map<N>(self, wrap: impl FnOnce(Box<M>) -> N) -> Trained<N> {
        Trained { model: wrap(Box::new(self.model)), histories: self.histories, held_out: self.held_out }
    }
}
