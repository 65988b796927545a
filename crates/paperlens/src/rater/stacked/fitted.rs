//! A member once it is trained.

use std::sync::Arc;

use burn::tensor::Device;
use paper_corpus::Paper;
use paper_train::{ModelFile, ModelFileError};
use rayon::prelude::*;

use super::authors::Authors;
use super::members::Member;
use super::network::Networks;
use super::text::Text;
use crate::store::{put_sparse, take_sparse};

/// The n-grams and the make-up are the halves of one model, which they share.
#[derive(Debug, Clone)]
pub(super) enum Fitted {
    Mhcnn(Networks),
    Ngrams(Arc<Text>),
    Authors(Authors),
    Makeup(Arc<Text>),
}

impl Fitted {
    pub fn scores(&self, papers: &[&Paper]) -> Vec<f64> {
        let each =
            |score: &(dyn Fn(&Paper) -> f64 + Sync)| papers.par_iter().map(|paper| score(paper)).collect();
        match self {
            Self::Mhcnn(networks) => networks.scores(papers),
            Self::Ngrams(text) => each(&|paper| text.phrase_score(paper)),
            Self::Authors(authors) => each(&|paper| authors.score(paper)),
            Self::Makeup(text) => each(&|paper| text.count_score(paper)),
        }
    }

    pub fn store(&self, file: &mut ModelFile) -> Result<(), ModelFileError> {
        match self {
            Self::Mhcnn(networks) => networks.store(file),
            Self::Ngrams(text) | Self::Makeup(text) => put_sparse(&**text, "text", file),
            Self::Authors(authors) => put_sparse(authors, "authors", file),
        }
    }

    /// `text` is the shared model, once either of its halves has taken it out of the file.
    pub fn restore(
        member: Member,
        file: &mut ModelFile,
        text: &mut Option<Arc<Text>>,
        device: &Device,
    ) -> Result<Self, ModelFileError> {
        let mut shared = |file: &mut ModelFile| match text {
            Some(text) => Ok(text.clone()),
            None => Ok(text.insert(Arc::new(take_sparse("text", file)?)).clone()),
        };
        Ok(match member {
            Member::Mhcnn => Self::Mhcnn(Networks::restore(file, device)?),
            Member::Ngrams => Self::Ngrams(shared(file)?),
            Member::Authors => Self::Authors(take_sparse("authors", file)?),
            Member::Makeup => Self::Makeup(shared(file)?),
        })
    }
}
