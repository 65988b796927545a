//! Training on which of two candidates is the better.

use burn::module::{Module, ParamId};
use burn::tensor::Tensor;
use paper_train::{Classifier, History, Labelled, Noise, Trainer};

use crate::batch::Batch;
use crate::encode::EncodedPair;
use crate::error::Error;
use crate::model::MatchPyramid;

/// Says which of two candidates fits a sentence better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preference<'a> {
    /// The left sentence of both pairs.
    pub query: &'a str,
    /// The candidate that should score higher.
    pub better: &'a str,
    /// The candidate that should score lower. The harder it is to tell apart, the more it teaches.
    pub worse: &'a str,
}

impl<'a> Preference<'a> {
    /// For `query`, `better` should score higher than `worse`.
    pub fn new(query: &'a str, better: &'a str, worse: &'a str) -> Self {
        Self { query, better, worse }
    }
}

impl MatchPyramid {
    /// Trains with the logistic loss on the gap between two candidates' [`scores`](Self::scores), and returns
    /// the model as it was at its best validation. The validation accuracy is the share of preferences
    /// that it gets right. Each list needs at least two.
    pub fn train_to_rank(
        self,
        train: &[Preference],
        validation: &[Preference],
        trainer: Trainer,
    ) -> Result<(Self, History), Error> {
        let [train, validation] = [train, validation].map(|preferences| self.contests(preferences));
        let [train, validation] = [&train, &validation].map(|(pairs, labels)| Labelled::new(pairs, labels));
        let (judge, history) = trainer.fit(Judge { model: self }, train, validation)?;
        Ok((judge.model, history))
    }

    /// The better candidate comes first and second by turns, since a classifier is scored on both classes.
    fn contests(&self, preferences: &[Preference]) -> (Vec<[EncodedPair; 2]>, Vec<bool>) {
        let labels: Vec<bool> = (0..preferences.len()).map(|index| index % 2 == 0).collect();
        let pairs =
            preferences.iter().zip(&labels).flat_map(|(&Preference { query, better, worse }, &first)| {
                if first { [(query, better), (query, worse)] } else { [(query, worse), (query, better)] }
            });
        let mut pairs = self.lexicon.encode_all(&pairs.collect::<Vec<_>>()).into_iter();
        (std::iter::from_fn(|| Some([pairs.next()?, pairs.next()?])).collect(), labels)
    }
}

/// Classifies two pairs by whether the first is the better match.
#[derive(Module, Debug)]
struct Judge {
    model: MatchPyramid,
}

fn pairs_of<'a>(contests: &[&'a [EncodedPair; 2]]) -> Vec<&'a EncodedPair> {
    contests.iter().copied().flatten().collect()
}

impl Classifier for Judge {
    type Example = [EncodedPair; 2];
    type Batch = Batch;

    fn batch(&self, contests: &[&Self::Example], noise: &mut Noise) -> Batch {
        self.model.batch(&pairs_of(contests), noise)
    }

    fn logits(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        let both = self.model.logits(batch, noise).reshape([batch.len() / 2, 4]);
        both.clone().narrow(1, 0, 2) - both.narrow(1, 2, 2)
    }

    fn tokens([first, second]: &Self::Example) -> usize {
        first.tokens() + second.tokens()
    }

    fn largest_tensor(&self, contests: &[&Self::Example]) -> usize {
        self.model.largest_tensor(&pairs_of(contests))
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.model.parameter_name(id)
    }
}
