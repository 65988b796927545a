//! The built-in linker on one citance and a generated paper of 200 sentences, with the model already loaded.

use criterion::{Criterion, criterion_group, criterion_main};
use paper_corpus::scisumm::Sentence;
use paperlens::{DeviceChoice, Linker, Reference, Section};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SENTENCES: usize = 200;
/// Sentences draw their words from a paper's text, so that they have the lengths and frequencies of English.
const SOURCE: &str = include_str!("../samples/paper.txt");

fn link(criterion: &mut Criterion) {
    let (words, mut random) = (Vec::from_iter(SOURCE.split_whitespace()), ChaCha8Rng::seed_from_u64(0));
    let mut text = |length| Vec::from_iter(words.sample(&mut random, length).copied()).join(" ");
    let mut lengths = ChaCha8Rng::seed_from_u64(1);
    let sentences = (0..SENTENCES).map(|at| {
        let section = Section::BODY[at * Section::BODY.len() / SENTENCES];
        Sentence::new(at as u32 + 1, text(lengths.random_range(10..=40)), section)
    });
    let (reference, citance) = (Reference::new("generated", sentences), [text(35)]);
    let linker = Linker::built_in(&DeviceChoice::Auto.open().unwrap()).unwrap();
    criterion.bench_function("linker/one citance, 200 sentences", |bencher| {
        bencher.iter(|| linker.link(&reference, &citance).unwrap());
    });
}

criterion_group!(benches, link);
criterion_main!(benches);
