//! The citances of one paper, each set against its sentences.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::index::PaperIndex;
use super::scores::{add_scaled, best_first, scaled};
use super::text::Text;
use crate::{Error, Result};

/// The sentences of each citance that MatchPyramid reads, which bounds its cost on a long paper.
const SHORTLIST: usize = 24;
/// The numbers that each store of work done may hold. What does not fit is worked out again when it is needed.
const MOST_KEPT: usize = if cfg!(test) { 1 << 8 } else { 1 << 24 };

/// A citance, with the plain similarity of each sentence, on which other features build.
pub(super) struct Query {
    pub text: Text,
    pub vector: Vec<(u32, f32)>,
    /// The mean of BM25 and the letter grams' cosine, from 0 to 1.
    pub likeness: Vec<f64>,
    /// The most alike sentences, from the best down.
    pub shortlist: Vec<usize>,
    measures: Option<Measures>,
}

/// How a citance compares with each sentence.
#[derive(Clone)]
pub(super) struct Measures {
    pub bm25: Vec<f64>,
    pub grams: Vec<f64>,
    /// One over each sentence's place by likeness. Equal ones share the worst of their places.
    pub reciprocal_ranks: Vec<f64>,
}

impl Query {
    fn new(paper: &PaperIndex, text: Text) -> Self {
        let bm25 = scaled(paper.terms.weighted_scores(paper.weighed(&text.terms)), 0.0);
        let grams = scaled(paper.gram_vectors.cosines(text.grams()), 0.0);
        let likeness: Vec<f64> = bm25.iter().zip(&grams).map(|(a, b)| (a + b) / 2.0).collect();
        let order = best_first(&likeness);
        let mut reciprocal_ranks = vec![0.0; likeness.len()];
        let mut rank = 0;
        for equal in order.chunk_by(|&a, &b| likeness[a] == likeness[b]) {
            rank += equal.len();
            equal.iter().for_each(|&at| reciprocal_ranks[at] = 1.0 / rank as f64);
        }
        Self {
            shortlist: order.iter().copied().take(SHORTLIST).collect(),
            vector: paper.term_vectors.row(&text.terms),
            text,
            likeness,
            measures: Some(Measures { bm25, grams, reciprocal_ranks }),
        }
    }
}

/// All the citances of one paper. What only some features need is worked out when one first asks.
pub(super) struct Citing<'a> {
    pub paper: &'a PaperIndex<'a>,
    pub queries: Vec<Query>,
    /// Each sentence's reciprocal ranks, summed over the citances.
    rank_sums: Vec<f64>,
    /// For a term: the citances that have it, with its weight in each.
    users: OnceCell<FxHashMap<u32, Vec<(usize, f64)>>>,
    /// For a term: its weights, summed, and those citances' `likeness`es summed with them. This makes the work
    /// linear in the number of citances.
    by_term: RefCell<FxHashMap<u32, (f64, Vec<f64>)>>,
}

impl<'a> Citing<'a> {
    pub fn new(paper: &'a PaperIndex, citances: &[impl AsRef<str>]) -> Result<Self> {
        let is_empty = |citance: &str| paper.config.tokenizer.tokens(citance).next().is_none();
        if let Some(at) = citances.iter().position(|citance| is_empty(citance.as_ref())) {
            return Err(Error::EmptyCitance { paper: paper.reference.id.clone(), number: at + 1 });
        }
        let mut rank_sums = vec![0.0; paper.sentences.len()];
        let with_measures = MOST_KEPT / (3 * paper.sentences.len());
        let query = |(at, citance): (usize, &str)| {
            let mut query = Query::new(paper, Text::new(citance, paper.config));
            query.measures.iter().for_each(|own| add_scaled(&mut rank_sums, 1.0, &own.reciprocal_ranks));
            query.measures.take_if(|_| at >= with_measures);
            query
        };
        let queries = citances.iter().map(AsRef::as_ref).enumerate().map(query).collect();
        Ok(Self { paper, queries, rank_sums, users: OnceCell::new(), by_term: RefCell::default() })
    }

    pub fn measures<'q>(&self, query: &'q Query) -> Cow<'q, Measures> {
        let again = || Query::new(self.paper, query.text.clone()).measures.expect("a new query has measures");
        query.measures.as_ref().map_or_else(|| Cow::Owned(again()), Cow::Borrowed)
    }

    /// How high the other citances rank each sentence.
    pub fn popularity(&self, own: &Measures) -> impl Iterator<Item = f64> {
        let both = self.rank_sums.iter().zip(&own.reciprocal_ranks);
        both.map(|(sum, own)| (sum - own).max(0.0) / self.queries.len() as f64)
    }

    /// The other citances' `likeness`es, weighted by their cosines with this one. The 1 in the divisor draws
    /// the mean to zero when there are few.
    pub fn echo(&self, query: &Query) -> Vec<f64> {
        let mut by_term = self.by_term.borrow_mut();
        let mut sums = self.zeros();
        let mut weight = 0.0;
        for &(term, own) in &query.vector {
            let own = f64::from(own);
            let (total, term_sums) = by_term.remove(&term).unwrap_or_else(|| self.sum_for(term));
            add_scaled(&mut sums, own, &term_sums);
            add_scaled(&mut sums, -own * own, &query.likeness);
            weight += own * (total - own);
            // The commonest terms, which cost the most, are among the first to come.
            if total > own && by_term.len() * sums.len() < MOST_KEPT {
                by_term.insert(term, (total, term_sums));
            }
        }
        sums.into_iter().map(|sum| sum / (weight + 1.0)).collect()
    }

    fn sum_for(&self, term: u32) -> (f64, Vec<f64>) {
        let users = self.users.get_or_init(|| {
            let mut users = FxHashMap::<_, Vec<_>>::default();
            for (at, query) in self.queries.iter().enumerate() {
                for &(term, weight) in &query.vector {
                    users.entry(term).or_default().push((at, f64::from(weight)));
                }
            }
            users
        });
        let mut sums = self.zeros();
        users[&term]
            .iter()
            .for_each(|&(at, weight)| add_scaled(&mut sums, weight, &self.queries[at].likeness));
        (users[&term].iter().map(|(_, weight)| weight).sum(), sums)
    }

    fn zeros(&self) -> Vec<f64> {
        vec![0.0; self.paper.sentences.len()]
    }
}
