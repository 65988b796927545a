//! A summary of a paper from the sentences that its citances point to.

use std::fmt;

use paper_corpus::Section;
use paper_corpus::scisumm::{Facet, Reference, terms_by};
use paper_text::Tokenizer;
use serde::Serialize;

use super::Linker;
use super::facets::document;
use super::scores::best_first;
use super::text::distinct;
use crate::{Error, Result};

/// A shorter "sentence" is a heading or a fragment.
const MIN_WORDS: usize = 6;
/// Only so many of the best sentences are tried, so that the last few words are not filled with any that fits.
const CANDIDATES: usize = 40;
/// Two sentences repeat each other if they share this much of the shorter one's terms.
const REPEAT_SHARE: f64 = 0.7;

/// Whole sentences of a paper, ordered by facet and then as in the paper. It displays as one on each line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// At least one sentence, and at most [`Summary::MAX_WORDS`] words in all.
    pub sentences: Vec<SummarySentence>,
}

/// A sentence of a [`Summary`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SummarySentence {
    /// Its number in the reference paper.
    pub sid: u32,
    /// Its text on one line. It is cut only if the paper has no sentence that fits.
    pub text: String,
    /// The facet that it stands under.
    pub facet: Facet,
}

impl Summary {
    /// The shared task's limit, on words between spaces.
    pub const MAX_WORDS: usize = 250;
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentences.iter().map(|sentence| &*sentence.text).collect::<Vec<_>>().join("\n"))
    }
}

impl Linker {
    /// The most cited sentences that fit and do not repeat each other, with a lean towards the abstract and the
    /// conclusion.
    ///
    /// # Errors
    /// As [`link`](Self::link), or if there is no citance.
    pub fn summarize(&self, reference: &Reference, citances: &[impl AsRef<str>]) -> Result<Summary> {
        if citances.is_empty() {
            return Err(Error::Paper {
                id: reference.id.clone(),
                cause: "has no citances to be summarised from",
            });
        }
        Ok(self.summary_of(reference, citances, &self.rank(reference, citances)?, section_weight))
    }

    pub(crate) fn summary_of(
        &self,
        reference: &Reference,
        citances: &[impl AsRef<str>],
        shares: &[Vec<f64>],
        weight: fn(Option<Section>) -> f64,
    ) -> Summary {
        // With the roots, a sentence that many citances may mean beats one that a single citance surely does.
        let worth = reference.sentences.iter().enumerate().map(|(at, sentence)| {
            weight(sentence.section) * shares.iter().map(|shares| shares[at].sqrt()).sum::<f64>().powi(2)
        });
        let with_facet = |at: usize| {
            let citance = best_first(&shares.iter().map(|shares| shares[at]).collect::<Vec<_>>())[0];
            let cited = std::iter::once(&reference.sentences[at]);
            let words = document(citances[citance].as_ref(), cited, self.config.tokenizer);
            let facets = self.facets.decide(&words, self.config.rule.facet_margin);
            // Nearly everything is a method, so any other facet says more.
            (facets.into_iter().find(|&facet| facet != Facet::Method).unwrap_or(Facet::Method), at)
        };
        let mut chosen: Vec<_> = select(reference, &worth.collect::<Vec<_>>(), self.config.tokenizer)
            .into_iter()
            .map(with_facet)
            .collect();
        chosen.sort_unstable();
        let sentences = chosen.into_iter().map(|(facet, at)| {
            let sentence = &reference.sentences[at];
            SummarySentence { sid: sentence.sid, text: first_words([sentence.text.as_str()]), facet }
        });
        Summary { sentences: sentences.collect() }
    }
}

/// People's summaries follow the abstract and the conclusion more than citances do.
pub(crate) fn section_weight(section: Option<Section>) -> f64 {
    match section {
        Some(Section::Abstract) => 20.0,
        Some(Section::Conclusion) => 7.0,
        _ => 1.0,
    }
}

/// As much of the texts as a summary may hold, on one line.
pub(crate) fn first_words<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().flat_map(str::split_whitespace).take(Summary::MAX_WORDS).collect::<Vec<_>>().join(" ")
}

fn select(reference: &Reference, worth: &[f64], tokenizer: Tokenizer) -> Vec<usize> {
    let order = best_first(worth);
    let words = |at: usize| reference.sentences[at].text.split_whitespace().count();
    let is_prose = |&at: &usize| {
        words(at) >= MIN_WORDS
            && reference.sentences[at].section.is_some_and(|section| section != Section::Title)
    };
    let mut chosen = Vec::<(usize, Vec<String>)>::new();
    let mut room = Summary::MAX_WORDS;
    for at in order.iter().copied().filter(is_prose).take(CANDIDATES) {
        let own = distinct(terms_by(&reference.sentences[at].text, tokenizer));
        let repeats = |(_, other): &(usize, Vec<String>)| {
            let shared = own.iter().filter(|term| other.binary_search(term).is_ok()).count();
            shared as f64 >= REPEAT_SHARE * own.len().min(other.len()).max(1) as f64
        };
        if words(at) <= room && !own.is_empty() && !chosen.iter().any(repeats) {
            room -= words(at);
            chosen.push((at, own));
        }
    }
    if chosen.is_empty() {
        return order.into_iter().filter(|&at| words(at) > 0).take(1).collect();
    }
    chosen.into_iter().map(|(at, _)| at).collect()
}
