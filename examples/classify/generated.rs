//! Made-up notes, in which a few words give the answer away.

use mhcnn::Target;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::{Data, Row};

const FILLERS: [&str; 10] = ["we", "saw", "the", "old", "near", "a", "small", "and", "then", "one"];
const TOPICS: [(&str, [&str; 3]); 4] = [
    ("garden", ["snail", "hedge", "lettuce"]),
    ("sea", ["tide", "harbour", "kelp"]),
    ("sky", ["comet", "cloud", "orbit"]),
    ("town", ["tram", "market", "bridge"]),
];

/// The class is the topic of most of the telling words, and the number is how many there are.
pub fn data(numeric: bool) -> Data {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut rows = |count: usize| Vec::from_iter((0..count).map(|_| row(numeric, &mut rng)));
    Data {
        columns: vec!["note".into()],
        train: rows(600),
        validation: rows(150),
        test: rows(300),
        is_synthetic: true,
    }
}

fn row(numeric: bool, rng: &mut ChaCha8Rng) -> Row {
    let topic = rng.random_range(0..TOPICS.len());
    let mut words = Vec::new();
    let mut telling = 0.0;
    for _ in 0..rng.random_range(6..30) {
        if rng.random_bool(0.75) {
            words.extend(FILLERS.choose(rng).copied());
            continue;
        }
        let source = if rng.random_bool(0.7) { topic } else { rng.random_range(0..TOPICS.len()) };
        words.extend(TOPICS[source].1.choose(rng).copied());
        telling += 1.0;
    }
    let target = if numeric { Target::Number(telling) } else { TOPICS[topic].0.into() };
    Row { texts: vec![words.join(" ")], target }
}
