//! The features that set a citance against each sentence.

use paper_corpus::Section::{Abstract, Conclusion, Introduction};
use paper_corpus::scisumm::Sentence;

use crate::linker::citing::{Citing, Measures, Query};
use crate::linker::index::PaperIndex;
use crate::linker::scores::{largest, scaled};
use crate::linker::text::{Text, distinct};

/// The stems by which a citance shows that it is about results.
const RESULT_STEMS: [&str; 8] =
    ["accur", "accuraci", "improv", "outperform", "perform", "precis", "recal", "result"];

/// One citance among all those of a paper.
pub(in crate::linker) struct Case<'a> {
    pub paper: &'a PaperIndex<'a>,
    pub citing: &'a Citing<'a>,
    pub query: &'a Query,
    pub measures: &'a Measures,
}

impl Case<'_> {
    fn each(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        (0..self.paper.sentences.len()).map(value).collect()
    }

    /// The likeness of the sentence `step` places from `at`, and zero beyond the paper's ends.
    fn near(&self, at: usize, step: isize) -> f64 {
        at.checked_add_signed(step).and_then(|at| self.query.likeness.get(at)).map_or(0.0, |&value| value)
    }
}

pub(super) fn bm25(case: &Case) -> Vec<f64> {
    case.measures.bm25.clone()
}

pub(super) fn letter_grams(case: &Case) -> Vec<f64> {
    case.measures.grams.clone()
}

pub(super) fn tf_idf(case: &Case) -> Vec<f64> {
    scaled(case.paper.term_vectors.products(&case.query.vector), 0.0)
}

pub(super) fn term_pairs(case: &Case) -> Vec<f64> {
    scaled(case.paper.term_pairs().scores(distinct(case.query.text.term_pairs())), 5.0)
}

pub(super) fn word_triples(case: &Case) -> Vec<f64> {
    scaled(case.paper.word_triples().scores(distinct(case.query.text.word_triples())), 5.0)
}

pub(super) fn numbers(case: &Case) -> Vec<f64> {
    case.paper.numbers().scores(distinct(case.query.text.numbers())).into_iter().map(f64::ln_1p).collect()
}

pub(super) fn longest_run(case: &Case) -> Vec<f64> {
    case.paper.longest_runs(&case.query.text.terms).into_iter().map(|run| (run as f64).ln_1p()).collect()
}

pub(super) fn new_terms(case: &Case) -> Vec<f64> {
    scaled(case.paper.first_uses().weighted_scores(case.paper.weighed(&case.query.text.terms)), 0.0)
}

pub(super) fn likeness_squared(case: &Case) -> Vec<f64> {
    case.query.likeness.iter().map(|own| own * own).collect()
}

pub(super) fn rank(case: &Case) -> Vec<f64> {
    case.measures.reciprocal_ranks.iter().map(|rank| rank.ln()).collect()
}

/// Against the best within five sentences.
pub(super) fn rank_nearby(case: &Case) -> Vec<f64> {
    let ranks = &case.measures.reciprocal_ranks;
    case.each(|at| (ranks[at] / largest(ranks.iter().copied().take(at + 6).skip(at.saturating_sub(5)))).ln())
}

pub(super) fn likeness_before(case: &Case) -> Vec<f64> {
    case.each(|at| case.near(at, -1))
}

pub(super) fn likeness_after(case: &Case) -> Vec<f64> {
    case.each(|at| case.near(at, 1))
}

pub(super) fn likeness_around(case: &Case) -> Vec<f64> {
    case.each(|at| (case.near(at, -3) + case.near(at, -2) + case.near(at, 2) + case.near(at, 3)) / 4.0)
}

pub(super) fn likeness_in_overview(case: &Case) -> Vec<f64> {
    let is_overview =
        |sentence: &Sentence| matches!(sentence.section, Some(Abstract | Introduction | Conclusion));
    case.each(|at| case.query.likeness[at] * f64::from(is_overview(&case.paper.searched[at])))
}

/// The citance speaks of results, and the sentence has a percentage or a decimal number.
pub(super) fn result_figure(case: &Case) -> Vec<f64> {
    let citance = &case.query.text;
    let is_about_results =
        citance.has_percent || citance.terms.iter().any(|term| RESULT_STEMS.contains(&&**term));
    let has_figure = |text: &Text| text.has_percent || text.terms.iter().any(|term| term.contains('.'));
    case.paper.sentences.iter().map(|text| (is_about_results && has_figure(text)).into()).collect()
}

pub(super) fn popularity(case: &Case) -> Vec<f64> {
    case.citing.popularity(case.measures).map(f64::sqrt).collect()
}

pub(super) fn log_popularity(case: &Case) -> Vec<f64> {
    case.citing.popularity(case.measures).map(|popularity| (popularity + 0.003).ln()).collect()
}

/// A sentence that resembles every citance says less by resembling this one.
pub(super) fn likeness_by_popularity(case: &Case) -> Vec<f64> {
    let both = case.query.likeness.iter().zip(case.citing.popularity(case.measures));
    both.map(|(own, popularity)| own * popularity.sqrt()).collect()
}

pub(super) fn echo(case: &Case) -> Vec<f64> {
    case.citing.echo(case.query)
}

/// The share of the citance's weight that the sentence holds. A term weighs more the fewer sentences have it.
pub(super) fn citance_covered(case: &Case) -> Vec<f64> {
    let mut held = case.each(|_| 0.0);
    // The 3 keeps a citance that shares little with the paper from seeming well covered.
    let mut total = 3.0;
    for (term, rarity) in case.paper.weighed(&case.query.text.terms) {
        let holders = distinct(case.paper.holders(term));
        let weight = rarity * ((held.len() as f64 + 1.0) / (holders.len() as f64 + 0.5)).ln();
        total += weight;
        holders.into_iter().for_each(|at| held[at] += weight);
    }
    held.into_iter().map(|weight| weight / total).collect()
}

/// The share of the sentence's weight that the citance holds.
pub(super) fn sentence_covered(case: &Case) -> Vec<f64> {
    let mut held = case.each(|_| 0.0);
    for (term, rarity) in case.paper.weighed(&case.query.text.terms) {
        distinct(case.paper.holders(term)).into_iter().for_each(|at| held[at] += rarity);
    }
    held.into_iter().zip(case.paper.sentence_weights()).map(|(held, own)| held / (own + 1.0)).collect()
}
