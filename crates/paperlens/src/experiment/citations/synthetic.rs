//! Generated topics and paraphrases, for trying things out.

use paper_corpus::scisumm::{Answer, Citance, Facet, Reference, Sentence, Sheet, Topic};
use paper_corpus::{Section, SentencePair};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Data;
use crate::experiment::nonsense::word;

const SENTENCES: u32 = 30;
const CITANCES: u32 = 8;
/// The words from here on each stand for a facet.
const FILLER_WORDS: usize = 95;
const FACETS: [(Facet, u32); 5] = [
    (Facet::Aim, 2),
    (Facet::Hypothesis, 1),
    (Facet::Method, 10),
    (Facet::Result, 3),
    (Facet::Implication, 2),
];

impl Data {
    /// Nonsense in which a citance or a paraphrase repeats about half of its source's words, and one word
    /// mostly gives away a sentence's facet. A report on it says that it is synthetic.
    pub fn synthetic(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let [training, test] =
            [0..20, 20..26].map(|numbers| Vec::from_iter(numbers.map(|number| topic(number, rng))));
        let [msrp_training, msrp_test] =
            [600, 200].map(|count| (0..count).map(|_| paraphrase(rng)).collect());
        let gold = test.iter().map(Sheet::gold).collect();
        Self { training, test, gold, msrp_training, msrp_test, synthetic: true, repairs: Vec::new() }
    }
}

fn topic(number: usize, rng: &mut ChaCha8Rng) -> Topic {
    let mut sentences = Vec::new();
    let mut facets = Vec::new();
    for sid in 0..SENTENCES {
        let facet = FACETS.choose_weighted(rng, |facet| facet.1).map_or(Facet::Method, |facet| facet.0);
        let cue =
            word(FILLER_WORDS + if rng.random_bool(0.8) { facet as usize } else { rng.random_range(0..5) });
        let section = Section::BODY[sid as usize * Section::BODY.len() / SENTENCES as usize];
        sentences.push(Sentence::new(
            sid,
            format!("{cue} {}", filler(rng)),
            if sid == 0 { Section::Title } else { section },
        ));
        facets.push(facet);
    }
    let citances = Vec::from_iter((1..=CITANCES).map(|number| {
        let cited = rng.random_range(1..sentences.len());
        let text = reworded(&sentences[cited].text, 0.5, rng);
        Citance::new(number, text).with_answer(Answer::new([cited as u32], [facets[cited]]))
    }));
    Topic::new(Reference::new(format!("synthetic-{number}"), sentences), citances)
}

fn paraphrase(rng: &mut ChaCha8Rng) -> SentencePair {
    let source = filler(rng);
    let matches = rng.random_bool(2.0 / 3.0);
    SentencePair::new(&source, reworded(&source, if matches { 0.65 } else { 0.25 }, rng), matches)
}

fn filler(rng: &mut ChaCha8Rng) -> String {
    let length = rng.random_range(6..14);
    Vec::from_iter((0..length).map(|_| word(rng.random_range(0..FILLER_WORDS)))).join(" ")
}

fn reworded(source: &str, kept: f64, rng: &mut ChaCha8Rng) -> String {
    let reword = |old: &str| {
        if rng.random_bool(kept) { old.to_owned() } else { word(rng.random_range(0..FILLER_WORDS)) }
    };
    Vec::from_iter(source.split(' ').map(reword)).join(" ")
}
