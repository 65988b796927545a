//! A tiny MatchPyramid of each published shape, trained on made-up pairs.

use std::path::PathBuf;

use matchpyramid::{Level, MatchPyramid, MatchPyramidConfig, Similarity, TrainConfig, Trainer};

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

#[test]
fn each_saved_pyramid_gives_the_probabilities_that_it_gave() {
    for path in model_files() {
        assert_as_when_saved(&path, &MatchPyramid::load(&path, &cpu()).unwrap().probabilities(&PAIRS), 1e-5);
    }
}

#[test]
fn a_damaged_pyramid_is_refused_or_scores_in_bounded_memory() {
    for path in model_files() {
        assert_survives_damage(&path, |path| {
            let model = MatchPyramid::load(path, &cpu());
            model.inspect(|model| assert_eq!(model.probabilities(&PAIRS).len(), PAIRS.len())).is_ok()
        });
    }
}
