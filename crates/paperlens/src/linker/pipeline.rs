//! Linking citances to the sentences that they cite.

use paper_corpus::scisumm::{Answer, Facet, Reference, Topic};
use serde::Serialize;
use text_baselines::DenseLogistic;

use super::citing::Citing;
use super::facets::{FacetModel, document};
use super::features::Features;
use super::index::PaperIndex;
use super::limits::check_size;
use super::matcher::Matchers;
use super::meanings::{Comparer, Meanings};
use super::profiles::factors;
use super::rarity::Rarity;
use super::scores::{best_first, softmax};
use super::support;
use super::text::{Text, texts};
use crate::{LinkRule, LinkerConfig, Result};

const GUESS: &str = "the citance has no content word in Latin letters, so its links are guesses";
const LOW_SUPPORT: &str = "the support is low: the citance may not be about this paper";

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
    pub(super) config: LinkerConfig,
    pub(super) features: Features,
    pub(super) rarity: Rarity,
    pub(super) matchers: Matchers,
    pub(super) ranker: DenseLogistic,
    /// The ranker that weighs an encoder's features too, if it was trained with one.
    pub(super) encoder_ranker: Option<DenseLogistic>,
    pub(super) facets: FacetModel,
    pub(super) profiles: Vec<String>,
    /// The chosen one among the profiles.
    pub(super) profile: Option<usize>,
    pub(super) comparer: Option<Comparer>,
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
    /// How likely it is, from 0 to 1, that the citance is about this paper at all, where a wrong paper is as likely
    /// beforehand as the right one. It does not say whether the citance's claim is true.
    pub support: f64,
    /// Reasons to doubt the link, for a person to read: low support, or a citance without a content word.
    pub warnings: Vec<String>,
}

impl Link {
    /// Below this [`support`](Self::support), a link has a warning.
    pub const LOW_SUPPORT: f64 = 0.2;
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
    /// If the reference has no sentence, or a citance has no word; or past 1,000,000 sentences, 500,000 citances
    /// or 100,000,000 pairs of the two.
    pub fn link(&self, reference: &Reference, citances: &[impl AsRef<str>]) -> Result<Vec<Link>> {
        check_size(reference, citances.len())?;
        let paper = self.index(reference)?;
        self.each_ranking(&paper, citances, None, |citance, shares| {
            self.choose(&paper, citance, &shares, &self.config.rule)
        })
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
        check_size(reference, citances.len())?;
        self.rank_in(&self.index(reference)?, citances, None)
    }

    pub(crate) fn index<'a>(&'a self, reference: &'a Reference) -> Result<PaperIndex<'a>> {
        PaperIndex::new(reference, &self.config, |term| self.rarity.weight(term))
    }

    pub(crate) fn rank_in(
        &self,
        paper: &PaperIndex,
        citances: &[impl AsRef<str>],
        meanings: Option<&Meanings>,
    ) -> Result<Vec<Vec<f64>>> {
        self.each_ranking(paper, citances, meanings, |_, mut shares| {
            shares.resize(paper.reference.sentences.len(), 0.0);
            shares
        })
    }

    /// What `keep` makes of each citance and its shares, which are worked out one citance at a time. Without
    /// `meanings`, they come from the linker's encoder if it has one.
    fn each_ranking<T>(
        &self,
        paper: &PaperIndex,
        citances: &[impl AsRef<str>],
        meanings: Option<&Meanings>,
        keep: impl Fn(&str, Vec<f64>) -> T,
    ) -> Result<Vec<T>> {
        let citing = Citing::new(paper, citances)?;
        let citances = Vec::from_iter(citances.iter().map(AsRef::as_ref));
        let comparer = self.comparer.as_ref().filter(|_| meanings.is_none());
        let own = comparer
            .map(|Comparer(compare)| compare(&paper.reference.id, paper.searched, &citances))
            .transpose()?;
        let (ranker, meanings) = match (&self.encoder_ranker, meanings.or(own.as_ref())) {
            (Some(ranker), Some(meanings)) => (ranker, Some(meanings)),
            _ => (&self.ranker, None),
        };
        let matches = self.matchers.scores(&citing);
        let factors = factors(self.profiles.len(), self.profile);
        let scores = self.features.rows(&citing, &matches, &factors, meanings, |row| ranker.score(row));
        Ok(citances.iter().zip(scores).map(|(citance, scores)| keep(citance, softmax(scores))).collect())
    }

    /// A link's [`support`](Link::support).
    pub(crate) fn support(&self, paper: &PaperIndex, citance: &Text) -> f64 {
        support::probability(support::coverage(paper, citance, |term| self.rarity.weight(term)))
    }

    pub(crate) fn choose(&self, paper: &PaperIndex, citance: &str, shares: &[f64], rule: &LinkRule) -> Link {
        let text = Text::new(citance, &self.config);
        let support = self.support(paper, &text);
        let doubt = if text.terms.is_empty() {
            Some(GUESS)
        } else {
            (support < Link::LOW_SUPPORT).then_some(LOW_SUPPORT)
        };
        let likely = shares.iter().filter(|&&share| share >= rule.min_score).count();
        let mut chosen = best_first(shares);
        chosen.truncate(likely.clamp(rule.min_sentences, rule.max_sentences));
        let cited = || chosen.iter().map(|&at| &paper.reference.sentences[at]);
        let sentences = cited().zip(&chosen).map(|(sentence, &at)| LinkedSentence {
            sid: sentence.sid,
            text: sentence.text.clone(),
            score: shares[at],
        });
        Link {
            citance: citance.to_owned(),
            sentences: sentences.collect(),
            facets: self.facets.decide(&document(citance, cited(), self.config.tokenizer), rule.facet_margin),
            support,
            warnings: doubt.into_iter().map(String::from).collect(),
        }
    }
}
