//! A reference paper with the sentences that cite it.

use super::{Facet, Reference, Sentence};

/// The sentences that a citance cites, and their facets.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Each cited sentence's [`sid`](Sentence::sid).
    pub sids: Vec<u32>,
    /// The facets of the cited text.
    pub facets: Vec<Facet>,
}

impl Answer {
    /// These sentences, with these facets.
    pub fn new(sids: impl IntoIterator<Item = u32>, facets: impl IntoIterator<Item = Facet>) -> Self {
        Self { sids: sids.into_iter().collect(), facets: facets.into_iter().collect() }
    }
}

/// A sentence, or a few, that cites the reference paper.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Citance {
    /// Its number within the topic.
    pub number: u32,
    /// The citing paper's id. The official scorer counts one citance for each citing paper.
    pub citing: String,
    /// The citation as printed, such as "Moon, 2001"; empty if unknown.
    pub marker: String,
    /// The text, without markup.
    pub text: String,
    /// The annotation; empty if there is none.
    pub answer: Answer,
}

impl Citance {
    /// A citance with no annotation, from a citing paper of its own.
    pub fn new(number: u32, text: impl Into<String>) -> Self {
        let citing = format!("citing-{number}");
        Self { number, citing, marker: String::new(), text: text.into(), answer: Answer::default() }
    }

    /// Sets the annotation.
    #[must_use]
    pub fn with_answer(self, answer: Answer) -> Self {
        Self { answer, ..self }
    }
}

/// A reference paper, its citances, and what people wrote to summarise it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Topic {
    /// The cited paper, whose id is the topic's.
    pub reference: Reference,
    /// The citances, in the order of their file.
    pub citances: Vec<Citance>,
    /// The human summaries, if there are any.
    pub summaries: Vec<String>,
}

impl Topic {
    /// A topic without summaries.
    pub fn new(reference: Reference, citances: impl IntoIterator<Item = Citance>) -> Self {
        Self { reference, citances: citances.into_iter().collect(), summaries: Vec::new() }
    }

    /// The sentences that a citance is annotated as citing, in reading order.
    pub fn cited<'a>(&'a self, citance: &'a Citance) -> impl Iterator<Item = &'a Sentence> {
        self.reference.sentences.iter().filter(|sentence| citance.answer.sids.contains(&sentence.sid))
    }
}
