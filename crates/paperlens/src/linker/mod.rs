//! Linking citances to the sentences that they cite.

pub(crate) mod baseline;
mod config;
pub(crate) mod facets;
mod features;
mod file;
mod index;
pub(crate) mod interval;
mod matcher;
mod priors;
mod rarity;
#[cfg(feature = "cli")]
pub(crate) mod study;
mod summary;
#[cfg(test)]
mod tests;
mod train;

use paper_corpus::scisumm::{Answer, Facet, Reference, Topic};
use serde::Serialize;
use text_baselines::DenseLogistic;

pub use config::{LinkRule, LinkerConfig};
pub use summary::{Summary, SummarySentence};

use crate::Result;
use facets::FacetModel;
use features::Citing;
pub(crate) use file::BUILT_IN;
use index::PaperIndex;
use matcher::Matchers;
use rarity::Rarity;

/// A trained model that finds the sentences that a citance cites, and their facets. Threads can share one.
///
/// ```
/// use paperlens::{DeviceChoice, Linker, Reference};
///
/// let paper = b"# Tides\n\n## Introduction\n\nThe sea rises daily. We predict tides with a sum of sine waves.";
/// let reference = Reference::read_bytes("tides.md", paper)?.value;
/// let linker = Linker::built_in(&DeviceChoice::Auto.open()?)?;
/// let links = linker.link(&reference, &["Moon (2001) models the tide by sine waves."])?;
/// assert_eq!(links[0].sentences[0].text, "We predict tides with a sum of sine waves.");
/// # Ok::<(), paperlens::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Linker {
    config: LinkerConfig,
    rarity: Rarity,
    matchers: Matchers,
    ranker: DenseLogistic,
    facets: FacetModel,
}

/// What one citance cites.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The citance, as it was given.
    pub citance: String,
    /// The cited sentences, likeliest first.
    pub sentences: Vec<LinkedSentence>,
    /// The facets of the cited text. There is at least one.
    pub facets: Vec<Facet>,
}

/// A sentence that a citance probably cites.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LinkedSentence {
    /// Its number in the reference paper.
    pub sid: u32,
    /// Its text.
    pub text: String,
    /// Its share of the probability. The shares of all the paper's sentences add up to 1.
    pub score: f64,
}

impl From<Link> for Answer {
    fn from(link: Link) -> Self {
        Self::new(link.sentences.iter().map(|sentence| sentence.sid), link.facets)
    }
}

impl Linker {
    /// The settings that it was trained with.
    pub fn config(&self) -> &LinkerConfig {
        &self.config
    }

    /// One link for each citance. Pass all of a paper's citances at once: what the others cite is evidence too.
    ///
    /// # Errors
    /// If the reference has no sentence, or a citance has no word.
    pub fn link(&self, reference: &Reference, citances: &[impl AsRef<str>]) -> Result<Vec<Link>> {
        let ranked = citances.iter().zip(self.rank(reference, citances)?);
        Ok(ranked
            .map(|(citance, shares)| self.choose(reference, citance.as_ref(), &shares, &self.config.rule))
            .collect())
    }

    /// [`link`](Self::link) for a topic's citances, whose own annotations are not read.
    ///
    /// # Errors
    /// As [`link`](Self::link).
    pub fn answers(&self, topic: &Topic) -> Result<Vec<Answer>> {
        Ok(self.link(&topic.reference, &texts(topic))?.into_iter().map(Answer::from).collect())
    }

    /// For each citance, the [`score`](LinkedSentence::score) of every sentence of the reference, in its order.
    ///
    /// # Errors
    /// As [`link`](Self::link).
    pub fn rank(&self, reference: &Reference, citances: &[impl AsRef<str>]) -> Result<Vec<Vec<f64>>> {
        self.rank_in(&self.index(reference)?, citances)
    }

    fn index(&self, reference: &Reference) -> Result<PaperIndex> {
        PaperIndex::new(reference, |term| self.rarity.weight(term))
    }

    fn rank_in(&self, paper: &PaperIndex, citances: &[impl AsRef<str>]) -> Result<Vec<Vec<f64>>> {
        let citing = Citing::new(paper, citances)?;
        let shares = |(citance, matches): (usize, Vec<f64>)| {
            softmax(citing.rows(citance, &matches).iter().map(|row| self.ranker.score(row)).collect())
        };
        Ok(self.matchers.scores(&citing).into_iter().enumerate().map(shares).collect())
    }

    fn choose(&self, reference: &Reference, citance: &str, shares: &[f64], rule: &LinkRule) -> Link {
        let likely = shares.iter().filter(|&&share| share >= rule.min_score).count();
        let mut chosen = best_first(shares);
        chosen.truncate(likely.clamp(rule.min_sentences, rule.max_sentences));
        let cited = || chosen.iter().map(|&at| &reference.sentences[at]);
        let sentences = cited().zip(&chosen).map(|(sentence, &at)| LinkedSentence {
            sid: sentence.sid,
            text: sentence.text.clone(),
            score: shares[at],
        });
        Link {
            citance: citance.to_owned(),
            sentences: sentences.collect(),
            facets: self.facets.facets(citance, cited(), rule.facet_margin),
        }
    }
}

fn texts(topic: &Topic) -> Vec<&str> {
    topic.citances.iter().map(|citance| citance.text.as_str()).collect()
}

/// The positions of the scores from the highest down. Of equal ones, the earlier comes first.
pub(crate) fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

fn softmax(mut scores: Vec<f64>) -> Vec<f64> {
    let top = largest(scores.iter().copied());
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let sum: f64 = scores.iter().sum();
    scores.iter().map(|score| score / sum).collect()
}
