//! The three sets of labelled pairs of Agrawal and Mittal (2018).

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Sentence, Topic};
use crate::{Section, SentencePair};

/// Which sentences stand against a cited one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Negatives {
    /// One drawn from the first two sections after the title, among those that the citance does not cite.
    N1,
    /// The one before and the one after, even if they are cited too.
    N2,
    /// The two before and the two after, even if they are cited too.
    N4,
}

/// For each citance and each sentence that it cites, that pair and then its negatives. Only
/// [`Negatives::N1`] uses the seed. There are fewer negatives at the ends of a paper.
pub fn pairs(topics: &[Topic], negatives: Negatives, seed: u64) -> Vec<SentencePair> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut pairs = Vec::new();
    for topic in topics {
        let sentences = &topic.reference.sentences;
        for citance in &topic.citances {
            let is_cited = |sentence: &Sentence| citance.answer.sids.contains(&sentence.sid);
            let opening: Vec<_> =
                first_two_sections(sentences).filter(|sentence| !is_cited(sentence)).collect();
            for (at, cited) in sentences.iter().enumerate().filter(|(_, sentence)| is_cited(sentence)) {
                let around = |reach: usize| {
                    let before = &sentences[at.saturating_sub(reach)..at];
                    before.iter().chain(sentences[at + 1..].iter().take(reach)).collect()
                };
                let against: Vec<&Sentence> = match negatives {
                    Negatives::N1 => opening.choose(&mut random).copied().into_iter().collect(),
                    Negatives::N2 => around(1),
                    Negatives::N4 => around(2),
                };
                pairs.push(SentencePair::new(&citance.text, &cited.text, true));
                pairs
                    .extend(against.iter().map(|other| SentencePair::new(&citance.text, &other.text, false)));
            }
        }
    }
    pairs
}

fn first_two_sections(sentences: &[Sentence]) -> impl Iterator<Item = &Sentence> {
    let sections = sentences.chunk_by(|a, b| a.section == b.section);
    sections.filter(|run| run[0].section != Some(Section::Title)).take(2).flatten()
}
