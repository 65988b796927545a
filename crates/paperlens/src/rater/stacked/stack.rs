//! Members that err differently, and the weights that combine them.

use burn::tensor::Device;
use mhcnn::Mhcnn;
use paper_corpus::Paper;
use paper_train::{ModelFile, ModelFileError};
use text_baselines::DenseLogistic;

use super::fitted::Fitted;
use super::members::{MEMBERS, Members};
use super::network::Networks;

const BY_SHARE: &str = "weighs_sections_by_share";

#[derive(Debug, Clone)]
pub(crate) struct Stacked {
    /// With their names, in the order of the combiner's features.
    pub(super) members: Vec<(&'static str, Fitted)>,
    /// Logistic regression on held-out scores, which both weighs the members and calibrates their sum.
    pub(super) combiner: DenseLogistic,
    /// False in the first files, whose section weights add up their words' shares whichever way they point.
    pub(super) weighs_sections_by_share: bool,
}

impl Stacked {
    /// Each paper's log-odds of acceptance.
    pub fn scores(&self, papers: &[&Paper]) -> Vec<f64> {
        let columns = Vec::from_iter(self.members.iter().map(|(_, member)| member.scores(papers)));
        (0..papers.len()).map(|at| self.combiner.score(&row(&columns, at))).collect()
    }

    pub(super) fn networks(&self) -> Option<&Networks> {
        self.members.iter().find_map(|(_, member)| match member {
            Fitted::Mhcnn(networks) => Some(networks),
            _ => None,
        })
    }

    /// One of the neural member's models, if there is that member. They all have the same limits.
    pub fn network(&self) -> Option<&Mhcnn> {
        self.networks().map(|networks| &networks.0[0].0)
    }

    pub fn store(&self, file: &mut ModelFile) -> Result<(), ModelFileError> {
        file.put(MEMBERS.field, &Vec::from_iter(self.members.iter().map(|(name, _)| name)))?;
        self.members.iter().try_for_each(|(_, member)| member.store(file))?;
        if self.weighs_sections_by_share {
            file.put(BY_SHARE, &true)?;
        }
        file.put("combiner", &self.combiner)
    }

    /// `members` are the file's own. Any other part of it is left unread.
    pub fn restore(members: Members, file: &mut ModelFile, device: &Device) -> Result<Self, ModelFileError> {
        let combiner: DenseLogistic = file.take("combiner")?;
        if combiner.width() != members.len() {
            return Err(ModelFileError::damaged("the stack does not have one weight for each member"));
        }
        let weighs_sections_by_share = file.take::<Option<bool>>(BY_SHARE)?.unwrap_or(false);
        let mut text = None;
        let restore = |(name, member)| Ok((name, Fitted::restore(member, file, &mut text, device)?));
        Ok(Self {
            members: members.into_iter().map(restore).collect::<Result<_, _>>()?,
            combiner,
            weighs_sections_by_share,
        })
    }
}

/// One paper's score from each member.
pub(super) fn row(columns: &[Vec<f64>], paper: usize) -> Vec<f64> {
    columns.iter().map(|column| column[paper]).collect()
}
