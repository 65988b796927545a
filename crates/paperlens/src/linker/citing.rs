//! What the ranker knows about a citance and a sentence.

use paper_corpus::tokens;
use rustc_hash::FxHashMap;

use super::index::PaperIndex;
use super::priors;
use super::scores::{add_scaled, best_first, largest};
use super::text::{Text, distinct};
use crate::{Error, Result};

/// Changes whenever a feature does. Model files record it.
pub(super) const VERSION: u32 = 1;
pub(super) const COUNT: usize = MATCH_COUNT + priors::COUNT;
const MATCH_COUNT: usize = 21;
/// The sentences of each citance that MatchPyramid reads, which bounds its cost on a long paper.
const SHORTLIST: usize = 24;
/// The stems by which a citance shows that it is about results.
const RESULT_STEMS: [&str; 8] =
    ["accur", "accuraci", "improv", "outperform", "perform", "precis", "recal", "result"];

pub(super) type Row = [f64; COUNT];

/// A citance, with the plain similarity of each sentence, on which other features build.
pub(super) struct Query {
    pub text: Text,
    vector: Vec<(u32, f32)>,
    bm25: Vec<f64>,
    grams: Vec<f64>,
    /// The mean of those two, from 0 to 1.
    likeness: Vec<f64>,
    /// One over each sentence's place by `likeness`. Equal ones share the worst of their places.
    reciprocal_ranks: Vec<f64>,
    /// The most alike sentences, from the best down.
    pub shortlist: Vec<usize>,
}

impl Query {
    fn new(paper: &PaperIndex, citance: &str) -> Self {
        let text = Text::new(citance);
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

/// Scores over the largest plus `slack`, which keeps a weak best match small.
fn scaled(scores: Vec<f64>, slack: f64) -> Vec<f64> {
    let scale = (largest(scores.iter().copied()) + slack).max(1e-9);
    scores.into_iter().map(|score| score / scale).collect()
}

/// All the citances of one paper.
pub(super) struct Citing<'a> {
    pub paper: &'a PaperIndex,
    pub queries: Vec<Query>,
    /// Each sentence's reciprocal ranks, summed over the citances.
    popularity: Vec<f64>,
    /// For a term: its weights in the citances, summed, and their `likeness`es summed with those weights. This
    /// makes the work linear in the number of citances.
    by_term: FxHashMap<u32, (f64, Vec<f64>)>,
}

impl<'a> Citing<'a> {
    pub fn new(paper: &'a PaperIndex, citances: &[impl AsRef<str>]) -> Result<Self> {
        if let Some(at) = citances.iter().position(|citance| tokens(citance.as_ref()).next().is_none()) {
            return Err(Error::EmptyCitance { paper: paper.id.clone(), number: at + 1 });
        }
        let queries: Vec<Query> =
            citances.iter().map(|citance| Query::new(paper, citance.as_ref())).collect();
        let zeros = || vec![0.0; paper.sentences.len()];
        let (mut popularity, mut by_term) = (zeros(), FxHashMap::default());
        for query in &queries {
            add_scaled(&mut popularity, 1.0, &query.reciprocal_ranks);
            for &(term, weight) in &query.vector {
                let (total, sums) = by_term.entry(term).or_insert_with(|| (0.0, zeros()));
                *total += f64::from(weight);
                add_scaled(sums, weight.into(), &query.likeness);
            }
        }
        Ok(Self { paper, queries, popularity, by_term })
    }

    /// The other citances' `likeness`es, weighted by their cosines with this one. The 1 in the divisor draws
    /// the mean to zero when there are few.
    fn echo(&self, query: &Query) -> Vec<f64> {
        let (mut sums, mut weight) = (vec![0.0; query.likeness.len()], 0.0);
        for &(term, own) in &query.vector {
            let (own, (total, term_sums)) = (f64::from(own), &self.by_term[&term]);
            add_scaled(&mut sums, own, term_sums);
            add_scaled(&mut sums, -own * own, &query.likeness);
            weight += own * (total - own);
        }
        sums.into_iter().map(|sum| sum / (weight + 1.0)).collect()
    }

    /// One row for each sentence. `matches` has MatchPyramid's score for each of the shortlist, or is empty.
    pub fn rows(&self, citance: usize, matches: &[f64]) -> Vec<Row> {
        let (paper, query) = (self.paper, &self.queries[citance]);
        let (text, likeness) = (&query.text, &query.likeness);
        let cosines = scaled(paper.term_vectors.products(&query.vector), 0.0);
        let pairs = scaled(paper.term_pairs.scores(distinct(text.term_pairs())), 5.0);
        let triples = scaled(paper.word_triples.scores(distinct(text.word_triples())), 5.0);
        let numbers = paper.numbers.scores(distinct(text.numbers()));
        let new_terms = scaled(paper.new_terms.weighted_scores(paper.weighed(&text.terms)), 0.0);
        let (runs, echo) = (paper.longest_runs(&text.terms), self.echo(query));
        let is_about_results =
            text.has_percent || text.terms.iter().any(|term| RESULT_STEMS.contains(&&**term));
        let mut network = vec![0.0; likeness.len()];
        query.shortlist.iter().zip(matches).for_each(|(&at, &score)| network[at] = score);

        let row = |(at, priors): (usize, &priors::Priors)| {
            let own = likeness[at];
            let near =
                |step: isize| at.checked_add_signed(step).and_then(|at| likeness.get(at)).map_or(0.0, |&x| x);
            let rank = query.reciprocal_ranks[at];
            let best_nearby =
                largest(query.reciprocal_ranks.iter().copied().take(at + 6).skip(at.saturating_sub(5)));
            let popularity = (self.popularity[at] - rank).max(0.0) / self.queries.len() as f64;
            let matching: [f64; MATCH_COUNT] = [
                query.bm25[at],
                query.grams[at],
                cosines[at],
                pairs[at],
                triples[at],
                numbers[at].ln_1p(),
                (runs[at] as f64).ln_1p(),
                new_terms[at],
                own * own,
                rank.ln(),
                (rank / best_nearby).ln(),
                near(-1),
                near(1),
                (near(-3) + near(-2) + near(2) + near(3)) / 4.0,
                own * f64::from(priors.is_overview),
                (is_about_results && priors.has_figure).into(),
                popularity.sqrt(),
                (popularity + 0.003).ln(),
                // A sentence that resembles every citance says less by resembling this one.
                own * popularity.sqrt(),
                echo[at],
                network[at],
            ];
            std::array::from_fn(|column| {
                *matching.get(column).unwrap_or_else(|| &priors.values[column - MATCH_COUNT])
            })
        };
        paper.priors.iter().enumerate().map(row).collect()
    }
}
