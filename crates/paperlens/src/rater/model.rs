//! The fitted model of each kind, behind one set of calls.

use burn::tensor::Device;
use mhcnn::{Cut, Flat, Mhcnn};
use paper_corpus::Paper;
use paper_train::{ModelFile, ModelFileError, Precision, probability};
use sha2::{Digest, Sha256};

use super::job::{Job, Trained, Watch};
use super::neural::{self, Network};
use super::rating::{Verdict, log_odds};
use super::sparse::Sparse;
use super::stacked::Stacked;
use super::stacked::members::{MEMBERS, Members};
use crate::{Error, Explanation, RaterConfig, RaterKind, Result, Share};

#[derive(Debug, Clone)]
pub(super) enum Model {
    Stacked(Box<Stacked>),
    Mhcnn(Box<Mhcnn>),
    Flat(Box<Flat>),
    Sparse(Box<Sparse>),
    Random,
}

impl Model {
    pub fn train(job: Job, watch: Watch) -> Result<Trained<Self>> {
        Ok(match job.config.kind() {
            RaterKind::Stacked => Stacked::train(job, watch)?.map(Self::Stacked),
            RaterKind::Mhcnn | RaterKind::MhcnnTuned => Mhcnn::train_on(job, watch)?.map(Self::Mhcnn),
            RaterKind::Flat(_) => Flat::train_on(job, watch)?.map(Self::Flat),
            RaterKind::Sparse(kind) => Trained::new(Sparse::train(kind, job)?, Vec::new()).map(Self::Sparse),
            RaterKind::Random => Trained::new(Self::Random, Vec::new()),
        })
    }

    pub fn probabilities(&self, papers: &[&Paper], config: &RaterConfig) -> Result<Vec<f64>> {
        let scores = match self {
            Self::Stacked(model) => model.scores(papers),
            Self::Mhcnn(model) => model.scores(papers),
            Self::Flat(model) => model.scores(papers),
            Self::Sparse(model) => return model.probabilities(papers, config),
            Self::Random => return Ok(papers.iter().map(|paper| guess(paper, config.seed)).collect()),
        };
        Ok(scores.into_iter().map(probability).collect())
    }

    /// Rates one batch of papers, with reasons where the model has them.
    pub fn verdicts(&self, papers: &[&Paper], config: &RaterConfig, base_rate: f64) -> Result<Vec<Verdict>> {
        let baseline = log_odds(base_rate);
        let alone = |log_odds: f64| Explanation {
            baseline,
            members: vec![Share::new(config.kind().name(), log_odds - baseline)],
            ..Explanation::default()
        };
        Ok(match self {
            Self::Stacked(model) => model.verdicts(papers, &config.sections),
            Self::Mhcnn(model) => {
                let verdict = |(attention, cut): (mhcnn::Attention, Cut)| {
                    let mut explanation = alone(attention.log_odds);
                    explanation.spread(&attention, attention.log_odds - baseline);
                    let sections =
                        attention.sections.iter().map(|part| (part.section, part.weight.into())).collect();
                    Verdict { probability: probability(attention.log_odds), sections, cut, explanation }
                };
                neural::attend(model, papers).into_iter().map(verdict).collect()
            }
            _ => {
                let verdict = |probability| Verdict {
                    probability,
                    sections: Default::default(),
                    cut: Cut::default(),
                    explanation: alone(log_odds(probability)),
                };
                self.probabilities(papers, config)?.into_iter().map(verdict).collect()
            }
        })
    }

    pub fn cut(&self, papers: &[&Paper]) -> Cut {
        match self {
            Self::Stacked(model) => {
                model.network().map_or_else(Cut::default, |model| neural::total_cut(model, papers))
            }
            Self::Mhcnn(model) => neural::total_cut(model, papers),
            _ => Cut::default(),
        }
    }

    /// The model as a file of the configured precision gives it back, so that what is measured is what is saved.
    pub fn through_file(self, config: &RaterConfig, device: &Device) -> Result<Self> {
        if config.precision == Precision::F32 {
            return Ok(self);
        }
        let mut file = ModelFile::default();
        let bytes = self.store(&mut file).and_then(|()| file.to_bytes(config.precision));
        let stored = bytes.and_then(|bytes| {
            let mut file = ModelFile::from_bytes(&bytes)?;
            Self::restore(config.kind(), MEMBERS.take(&mut file)?, &mut file, device)
        });
        stored.map_err(|cause| Error::setting("precision", format!("is too low for this model ({cause})")))
    }

    pub fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        match self {
            Self::Stacked(model) => model.store(file),
            Self::Mhcnn(model) => model.store("mhcnn", file),
            Self::Flat(model) => model.store("flat", file),
            Self::Sparse(model) => model.store(file),
            Self::Random => Ok(()),
        }
    }

    /// `members` are the file's, and concern only a stack.
    pub fn restore(
        kind: RaterKind,
        members: Members,
        file: &mut ModelFile,
        device: &Device,
    ) -> std::result::Result<Self, ModelFileError> {
        Ok(match kind {
            RaterKind::Stacked => Self::Stacked(Stacked::restore(members, file, device)?.into()),
            RaterKind::Mhcnn | RaterKind::MhcnnTuned => {
                Self::Mhcnn(Mhcnn::restore("mhcnn", file, device)?.into())
            }
            RaterKind::Flat(_) => Self::Flat(Flat::restore("flat", file, device)?.into()),
            RaterKind::Sparse(_) => Self::Sparse(Sparse::restore(file)?.into()),
            RaterKind::Random => Self::Random,
        })
    }
}

/// A uniform draw that is the same whenever this seed meets this paper.
fn guess(paper: &Paper, seed: u64) -> f64 {
    let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(&paper.id).finalize();
    f64::from(u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])) / f64::from(u32::MAX)
}
