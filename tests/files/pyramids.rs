//! A tiny MatchPyramid of each preset, trained on made-up pairs.

use std::path::PathBuf;

use matchpyramid::{Level, MatchPyramid, MatchPyramidConfig, Query, Similarity, TrainConfig, Trainer};

use crate::damage::assert_survives_damage;
use crate::saved::{assert_as_when_saved, cpu, saved};

const TRAIN: [(&str, &str, bool); 4] = [
    ("The snails ate the lettuce.", "The lettuce was what the snails ate.", true),
    ("The snails ate the lettuce.", "Rain is expected on Monday.", false),
    ("It will rain on Monday.", "Rain is expected on Monday.", true),
    ("It will rain on Monday.", "The lettuce was what the snails ate.", false),
];

/// With known words, unknown ones, other forms of known ones, and none.
const PAIRS: [(&str, &str); 5] = [
    ("It will rain on Monday.", "Rain is expected on Monday."),
    ("The snails ate the lettuce.", "It will rain on Monday."),
    ("Owls hunt at night.", "At night owls hunt."),
    ("A snail expects rains.", "The snails expected rain in the café."),
    ("", "Rain."),
];

fn model_files() -> [PathBuf; 2] {
    let mut pang = MatchPyramidConfig::pang().with_similarities([
        Similarity::Dot,
        Similarity::Cosine,
        Similarity::Exact,
    ]);
    (pang.levels, pang.hidden) = (vec![Level::new(4, 3, [4, 4]), Level::new(4, 3, [2, 2])], 8);
    (pang.dropout, pang.spare_vectors) = (0.0, 4);
    let mut iiith = MatchPyramidConfig::iiith();
    iiith.levels = vec![Level::new(4, 3, [2, 3])];
    [("pang", pang), ("iiith", iiith)].map(|(name, mut config)| {
        saved(&format!("matchpyramid-{name}.safetensors"), |path| {
            let mut training = TrainConfig::default();
            (config.embedding, training.epochs, training.learning_rate) = (4, 10, 0.02);
            let model =
                MatchPyramid::new(&config, &TRAIN.map(|(left, right, _)| (left, right)), 0, &cpu()).unwrap();
            model.train_to_classify(&TRAIN, &TRAIN, Trainer::new(&training)).unwrap().0.save(path).unwrap();
        })
    })
}

/// With the channel of rarity, the general tokeniser, and one vector for all years.
fn ranker_file() -> PathBuf {
    saved("matchpyramid-ranking.safetensors", |path| {
        let dated =
            [("When did it rain?", "It rained in 1984!", true), ("When did it rain?", "2001 snails?", false)];
        let queries = Query::group(
            TRAIN.into_iter().chain(dated).map(|(left, right, label)| (left, right, label.into())),
        );
        let config = MatchPyramidConfig::ranking()
            .with_embedding(4)
            .with_word_vocabulary(12)
            .with_levels([Level::new(4, 3, [3, 1])]);
        let training = TrainConfig::default().with_epochs(10).with_learning_rate(0.02);
        let model = MatchPyramid::for_queries(&config, &queries, 0, &cpu()).unwrap();
        model.train_on_queries(&queries, &queries, Trainer::new(&training)).unwrap().0.save(path).unwrap();
    })
}

#[test]
fn the_saved_ranker_gives_the_scores_that_it_gave() {
    let path = ranker_file();
    let dated = [("When did it rain?", "In 1066, it didn't!"), ("1066 or 1984?", "1984 🌧")];
    let scores = MatchPyramid::load(&path, &cpu()).unwrap().scores(&[&PAIRS[..], &dated].concat());
    assert_as_when_saved(&path, &scores, 1e-5);
}

#[test]
fn each_saved_pyramid_gives_the_probabilities_that_it_gave() {
    for path in model_files() {
        assert_as_when_saved(&path, &MatchPyramid::load(&path, &cpu()).unwrap().probabilities(&PAIRS), 1e-5);
    }
}

#[test]
fn a_damaged_pyramid_is_refused_or_scores_in_bounded_memory() {
    for path in model_files().into_iter().chain([ranker_file()]) {
        assert_survives_damage(&path, |path| {
            let model = MatchPyramid::load(path, &cpu());
            model.inspect(|model| assert_eq!(model.probabilities(&PAIRS).len(), PAIRS.len())).is_ok()
        });
    }
}
