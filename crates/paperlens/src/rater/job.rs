//! What every kind of model is trained from.

use burn::tensor::Device;
use paper_corpus::Paper;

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
