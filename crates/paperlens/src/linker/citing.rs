//! The citances of one paper, each set against its sentences.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::index::PaperIndex;
use super::scores::{add_scaled, best_first, scaled};
use super::text::Text;
use crate::{Error, Result};

/// The sentences of each citance that MatchPyramid reads, which bounds its cost on a long paper.
const SHORTLIST: usize = 24;

/// A citance, with the plain similarity of each sentence, on which other features build.
pub(super) struct Query {
    pub text: Text,
    pub vector: Vec<(u32, f32)>,
    pub bm25: Vec<f64>,
    pub grams: Vec<f64>,
    /// The mean of those two, from 0 to 1.
    pub likeness: Vec<f64>,
    /// One over each sentence's place by `likeness`. Equal ones share the worst of their places.
    pub reciprocal_ranks: Vec<f64>,
    /// The most alike sentences, from the best down.
    pub shortlist: Vec<usize>,
}

impl Query {
    fn new(paper: &PaperIndex, citance: &str) -> Self {
        let text = Text::new(citance, paper.tokenizer);
        let bm25 = scaled(paper.terms.weighted_scores(paper.weighed(&text.terms)), 0.0);
        let grams = scaled(paper.gram_vectors.cosines(text.grams()), 0.0);
        let likeness: Vec<f64> = bm25.iter().zip(&grams).map(|(a, b)| (a + b) / 2.0).collect();
        let order = best_first(&likeness);
        let rank = |own: f64| order.partition_point(|&other| likeness[other] >= own);
        Self {
            reciprocal_ranks: likeness.iter().map(|&own| 1.0 / rank(own) as f64).collect(),
            shortlist: order.iter().copied().take(SHORTLIST).collect(),
            vector: paper.term_vectors.row(&text.terms),
            text,
            bm25,
            grams,
            likeness,
        }
    }
}

/// For a term: its weights in the citances, summed, and their `likeness`es summed with those weights. This makes
/// the work linear in the number of citances.
type ByTerm = FxHashMap<u32, (f64, Vec<f64>)>;

/// All the citances of one paper. What only some features need is worked out when one first asks.
pub(super) struct Citing<'a> {
    pub paper: &'a PaperIndex<'a>,
    pub queries: Vec<Query>,
    /// Each sentence's reciprocal ranks, summed over the citances.
    rank_sums: OnceCell<Vec<f64>>,
    by_term: OnceCell<ByTerm>,
}

impl<'a> Citing<'a> {
    pub fn new(paper: &'a PaperIndex, citances: &[impl AsRef<str>]) -> Result<Self> {
        let is_empty = |citance: &str| paper.tokenizer.tokens(citance).next().is_none();
        if let Some(at) = citances.iter().position(|citance| is_empty(citance.as_ref())) {
            return Err(Error::EmptyCitance { paper: paper.reference.id.clone(), number: at + 1 });
        }
        let queries = citances.iter().map(|citance| Query::new(paper, citance.as_ref())).collect();
        Ok(Self { paper, queries, rank_sums: OnceCell::new(), by_term: OnceCell::new() })
    }

    /// How high the other citances rank each sentence.
    pub fn popularity(&self, query: &Query) -> impl Iterator<Item = f64> {
        let sums = self.rank_sums.get_or_init(|| {
            let mut sums = self.zeros();
            self.queries.iter().for_each(|query| add_scaled(&mut sums, 1.0, &query.reciprocal_ranks));
            sums
        });
        sums.iter()
            .zip(&query.reciprocal_ranks)
            .map(|(sum, own)| (sum - own).max(0.0) / self.queries.len() as f64)
    }

    /// The other citances' `likeness`es, weighted by their cosines with this one. The 1 in the divisor draws
    /// the mean to zero when there are few.
    pub fn echo(&self, query: &Query) -> Vec<f64> {
        let by_term = self.by_term.get_or_init(|| self.sum_by_term());
        let mut sums = self.zeros();
        let mut weight = 0.0;
        for &(term, own) in &query.vector {
            let own = f64::from(own);
            let (total, term_sums) = &by_term[&term];
            add_scaled(&mut sums, own, term_sums);
            add_scaled(&mut sums, -own * own, &query.likeness);
            weight += own * (total - own);
        }
        sums.into_iter().map(|sum| sum / (weight + 1.0)).collect()
    }

    fn sum_by_term(&self) -> ByTerm {
        let mut by_term = ByTerm::default();
        for query in &self.queries {
            for &(term, weight) in &query.vector {
                let (total, sums) = by_term.entry(term).or_insert_with(|| (0.0, self.zeros()));
                *total += f64::from(weight);
                add_scaled(sums, weight.into(), &query.likeness);
            }
        }
        by_term
    }

    fn zeros(&self) -> Vec<f64> {
        vec![0.0; self.paper.sentences.len()]
    }
}
