//! The features by name.

use super::pair::{self, Case};
use super::sentence;
use crate::linker::index::PaperIndex;
use crate::named::Catalogue;

/// How a feature gets one value for each sentence.
#[derive(Debug, Clone, Copy)]
pub(in crate::linker) enum Feature {
    /// Anew for each citance.
    Pair(fn(&Case) -> Vec<f64>),
    /// Once for a paper, whatever the citance is.
    Sentence(fn(&PaperIndex) -> Vec<f64>),
    /// From the networks for the citance's shortlist, and zero elsewhere.
    MatchPyramid,
}

pub(in crate::linker) const FEATURES: Catalogue<Feature> = Catalogue {
    field: "features",
    noun: "linker feature",
    entries: &[
        ("bm25", Feature::Pair(pair::bm25)),
        ("letter-grams", Feature::Pair(pair::letter_grams)),
        ("tf-idf", Feature::Pair(pair::tf_idf)),
        ("term-pairs", Feature::Pair(pair::term_pairs)),
        ("word-triples", Feature::Pair(pair::word_triples)),
        ("numbers", Feature::Pair(pair::numbers)),
        ("longest-run", Feature::Pair(pair::longest_run)),
        ("new-terms", Feature::Pair(pair::new_terms)),
        ("likeness-squared", Feature::Pair(pair::likeness_squared)),
        ("rank", Feature::Pair(pair::rank)),
        ("rank-nearby", Feature::Pair(pair::rank_nearby)),
        ("likeness-before", Feature::Pair(pair::likeness_before)),
        ("likeness-after", Feature::Pair(pair::likeness_after)),
        ("likeness-around", Feature::Pair(pair::likeness_around)),
        ("likeness-in-overview", Feature::Pair(pair::likeness_in_overview)),
        ("result-figure", Feature::Pair(pair::result_figure)),
        ("popularity", Feature::Pair(pair::popularity)),
        ("log-popularity", Feature::Pair(pair::log_popularity)),
        ("likeness-by-popularity", Feature::Pair(pair::likeness_by_popularity)),
        ("echo", Feature::Pair(pair::echo)),
        ("matchpyramid", Feature::MatchPyramid),
        ("in-title", Feature::Sentence(sentence::in_title)),
        ("in-abstract", Feature::Sentence(sentence::in_abstract)),
        ("in-conclusion", Feature::Sentence(sentence::in_conclusion)),
        ("outside-sections", Feature::Sentence(sentence::outside_sections)),
        ("place-in-paper", Feature::Sentence(sentence::place_in_paper)),
        ("place-in-section", Feature::Sentence(sentence::place_in_section)),
        ("length", Feature::Sentence(sentence::length)),
        ("excess-length", Feature::Sentence(sentence::excess_length)),
        ("share-of-letters", Feature::Sentence(sentence::share_of_letters)),
        ("first-person", Feature::Sentence(sentence::first_person)),
        ("names-itself", Feature::Sentence(sentence::names_itself)),
        ("cross-reference", Feature::Sentence(sentence::cross_reference)),
        ("gives-example", Feature::Sentence(sentence::gives_example)),
        ("like-title", Feature::Sentence(sentence::like_title)),
        ("centrality", Feature::Sentence(sentence::centrality)),
        ("introduces-terms", Feature::Sentence(sentence::introduces_terms)),
        ("citance-covered", Feature::Pair(pair::citance_covered)),
        ("sentence-covered", Feature::Pair(pair::sentence_covered)),
    ],
    first: 37,
};
