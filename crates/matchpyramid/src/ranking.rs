//! Training on queries with labelled candidates.

use burn::module::{Module, ParamId};
use burn::tensor::{Device, Tensor};
use paper_train::objectives::Ranking;
use paper_train::{Classifier, History, Labelled, Noise, Predictor, Trainer};
use rayon::prelude::*;

use crate::batch::Batch;
use crate::config::MatchPyramidConfig;
use crate::encode::{EncodedPair, Lexicon};
use crate::error::Error;
use crate::model::MatchPyramid;
use crate::query::Query;

/// The most candidates of one relevance that an update reads of a query.
pub(crate) const MOST_DRAWN: usize = 32;
/// The characters of a query that an error quotes.
const QUOTED: usize = 60;

impl MatchPyramid {
    /// An untrained model that knows the words of `queries` and their candidates. Pass the training queries only.
    pub fn for_queries(
        config: &MatchPyramidConfig,
        queries: &[Query],
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        Self::new(config, &Vec::from_iter(queries.iter().flat_map(Query::pairs)), seed, device)
    }

    /// Trains with the [`Ranking`] objective, and returns the model as it was at its best validation: by MAP,
    /// unless the trainer's `select` is `Mrr` or `Ndcg`. A batch is a number of queries.
    ///
    /// A query whose candidates are all equally relevant has no order to learn, and takes no part. Of a long
    /// list, each update draws 32 candidates of each relevance; validation reads them all.
    ///
    /// # Errors
    /// If a relevance is negative or not finite, either part lacks a query with both a relevant and an
    /// irrelevant candidate, or as [`Trainer::fit_to`].
    pub fn train_on_queries(
        self,
        train: &[Query],
        validation: &[Query],
        trainer: Trainer,
    ) -> Result<(Self, History), Error> {
        let train = lists(&self.lexicon, "training", train, MOST_DRAWN)?;
        let validation = lists(&self.lexicon, "validation", validation, usize::MAX)?;
        let [train, validation] = [&train, &validation].map(|(lists, targets)| Labelled::new(lists, targets));
        let (ranker, history) = trainer.fit_to(Ranker { model: self }, &Ranking::new(), train, validation)?;
        Ok((ranker.model, history))
    }

    /// A score for each candidate, in their order. The best candidate has the highest.
    pub fn score_candidates(&self, query: &str, candidates: &[impl AsRef<str>]) -> Vec<f64> {
        self.scores(&Vec::from_iter(candidates.iter().map(|candidate| (query, candidate.as_ref()))))
    }
}

/// A query's candidates of one relevance, any of which can stand for another in the target.
struct Grade {
    pairs: Vec<EncodedPair>,
    /// How many of them a pass reads.
    drawn: usize,
}

impl Grade {
    /// Selection sampling, which gives every subset the same chance.
    fn draw<'a>(&'a self, noise: &mut Noise, drawn: &mut Vec<&'a EncodedPair>) {
        let mut surplus = self.pairs.len() - self.drawn;
        for (index, pair) in self.pairs.iter().enumerate() {
            let left = self.pairs.len() - index;
            if surplus == left || noise.drops(surplus as f64 / left as f64) {
                surplus -= 1;
            } else {
                drawn.push(pair);
            }
        }
    }
}

type List = Vec<Grade>;

/// The queries that have an order, each with the relevance of the candidates that a pass reads.
fn lists(
    lexicon: &Lexicon,
    part: &'static str,
    queries: &[Query],
    most_drawn: usize,
) -> Result<(Vec<List>, Vec<Vec<f64>>), Error> {
    for (position, query) in (1..).zip(queries) {
        if let Some(cause) = query.fault() {
            return Err(Error::Query {
                part,
                position,
                text: query.text().chars().take(QUOTED).collect(),
                cause,
            });
        }
    }
    if !queries.iter().any(Query::has_order) {
        let cause = "must include a query with both a relevant and an irrelevant candidate";
        return Err(paper_train::Error::Examples { part, cause }.into());
    }
    let list = |query: &Query| {
        let mut candidates = Vec::from_iter(query.relevance().iter().copied().zip(query.candidates()));
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut list = List::new();
        let mut target = Vec::new();
        for equals in candidates.chunk_by(|a, b| a.0 == b.0) {
            let pairs = equals.iter().map(|(_, candidate)| lexicon.encode(query.text(), candidate)).collect();
            let drawn = equals.len().min(most_drawn);
            target.resize(target.len() + drawn, equals[0].0);
            list.push(Grade { pairs, drawn });
        }
        (list, target)
    };
    Ok(queries.par_iter().filter(|query| query.has_order()).map(list).unzip())
}

/// Gives each candidate one score: its log-odds of being a match.
#[derive(Module, Debug)]
struct Ranker {
    model: MatchPyramid,
}

impl Predictor for Ranker {
    type Example = List;
    type Batch = Batch;

    fn batch(&self, lists: &[&List], noise: &mut Noise) -> Batch {
        let mut pairs = Vec::new();
        for grade in lists.iter().copied().flatten() {
            grade.draw(noise, &mut pairs);
        }
        self.model.batch(&pairs, noise)
    }

    fn outputs(&self, batch: &Batch, noise: &mut Noise) -> Tensor<2> {
        let logits = self.model.logits(batch, noise);
        logits.clone().narrow(1, 1, 1) - logits.narrow(1, 0, 1)
    }

    /// What a pass reads on average.
    fn tokens(list: &List) -> usize {
        let all = |grade: &Grade| grade.pairs.iter().map(EncodedPair::tokens).sum::<usize>();
        list.iter().map(|grade| all(grade) * grade.drawn / grade.pairs.len()).sum()
    }

    /// Any candidate may be drawn, but only so many.
    fn largest_tensor(&self, lists: &[&List]) -> usize {
        let grades = || lists.iter().copied().flatten();
        let pairs = Vec::from_iter(grades().flat_map(|grade| &grade.pairs));
        let for_each_pair = self.model.largest_tensor(&pairs) / pairs.len().max(1);
        for_each_pair * grades().map(|grade| grade.drawn).sum::<usize>()
    }

    fn parameter_name(&self, id: ParamId) -> Option<&str> {
        self.model.parameter_name(id)
    }
}
