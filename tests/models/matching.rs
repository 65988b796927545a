//! MatchPyramid as its users meet it.

use burn::module::Module;
use matchpyramid::{
    Classifier, Level, MatchPyramid, MatchPyramidConfig, Preference, Similarity, Tokenizer, TrainConfig,
    Trainer, WordVectors,
};
use paper_train::{BufferLimit, Noise};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Backend, assert_close, assert_gradients_close, assert_within, floats, values};

const KNOWN: [(&str, &str); 2] =
    [("snails eat green leaves", "owls hunt at night"), ("snails eat", "owls hunt")];

fn small(mut config: MatchPyramidConfig) -> MatchPyramidConfig {
    (config.embedding, config.min_count, config.hidden) = (7, 1, config.hidden.min(6));
    config
}

fn configs() -> impl Strategy<Value = MatchPyramidConfig> {
    let pang = MatchPyramidConfig::pang;
    let both = pang().with_similarities([Similarity::Cosine, Similarity::Exact]);
    select([MatchPyramidConfig::iiith(), pang(), both, MatchPyramidConfig::ranking()].map(small).to_vec())
}

/// Empty, one-word and long sentences, of known and unknown words.
fn pairs() -> impl Strategy<Value = Vec<[String; 2]>> {
    let word = || select(&["snails", "eat", "leaves", "owls", "night", "voles", "hide"][..]);
    let sentence = || prop_oneof![vec(word(), 0..2), vec(word(), 2..30)].prop_map(|words| words.join(" "));
    vec([sentence(), sentence()], 1..7)
}

fn borrowed(pairs: &[[String; 2]]) -> Vec<(&str, &str)> {
    pairs.iter().map(|[left, right]| (left.as_str(), right.as_str())).collect()
}

fn model(config: &MatchPyramidConfig, seed: u64, backend: Backend) -> MatchPyramid {
    MatchPyramid::new(config, &KNOWN, seed, &backend.device()).unwrap().with_kernels(backend.kernels())
}

fn narrow(scores: Vec<f64>) -> Vec<f32> {
    scores.into_iter().map(|score| score as f32).collect()
}

/// A longer batch mate is what makes the portable path pad.
fn batch_mates_and_padding_change_nothing(backend: Backend) {
    backend.check(32, (configs(), pairs(), any::<u64>()), |(config, pairs, seed)| {
        let (model, pairs) = (model(&config, seed, backend), borrowed(&pairs));
        let alone = narrow(pairs.iter().flat_map(|&pair| model.scores(&[pair])).collect());
        assert_within("together", &narrow(model.scores(&pairs)), &alone, 1e-5);
        let long = "owls eat ".repeat(20);
        let padded = model.scores(&[&[(long.as_str(), long.as_str())], &pairs[..]].concat());
        assert_within("padded", &narrow(padded)[1..], &alone, 1e-5);
    });
}

fn implementations_agree(backend: Backend) {
    backend.check(24, (configs(), pairs(), any::<u64>()), |(config, pairs, seed)| {
        // Equal words in equal company tie for a maximum, and either may get its gradient: the sums agree.
        let [actual, expected] = [backend, backend.rival()].map(|backend| {
            let (model, noise) = (model(&config, seed, backend), &mut Noise::new(seed, 0));
            let pairs = KNOWN.into_iter().chain(borrowed(&pairs));
            let encoded: Vec<_> = pairs.map(|(left, right)| model.encode(left, right)).collect();
            let labels: Vec<bool> = (0..encoded.len()).map(|index| index % 2 == 0).collect();
            let loss = model.loss(&model.batch(&Vec::from_iter(&encoded), noise), &labels, noise);
            (model.gradients(&loss.backward()), values(loss))
        });
        assert_close("loss", &actual.1, &expected.1);
        assert_gradients_close(&actual.0, &expected.0);
    });
}

fn a_batch_of_empty_sentences_trains(backend: Backend) {
    let pairs = [("", "owls hunt", true), ("", "", false), ("snails", "", true)];
    let mut config = TrainConfig::default();
    (config.epochs, config.batch_size) = (2, 1);
    let model = model(&small(MatchPyramidConfig::pang()), 0, backend);
    let (model, _) = model.train_to_classify(&pairs, &pairs, Trainer::new(&config)).unwrap();
    let probabilities = model.probabilities(&[("", ""), ("owls", "")]);
    assert!(probabilities[0] > 0.0 && probabilities[0] == probabilities[1]);
    assert!(model.scores(&[]).is_empty());
}

on_each_backend!(
    batch_mates_and_padding_change_nothing,
    implementations_agree,
    a_batch_of_empty_sentences_trains
);

/// A sentence, the same words nearly in order, and the same words shuffled. Only order tells them apart.
fn reorderings(count: usize, seed: u64) -> Vec<[String; 3]> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut triple = || {
        let words: Vec<String> = (0..8).map(|_| format!("w{}", rng.random_range(0..1_000_000))).collect();
        let (mut rotated, mut shuffled) = (words.clone(), words.clone());
        rotated.rotate_left(rng.random_range(0..3));
        shuffled.shuffle(&mut rng);
        [words, rotated, shuffled].map(|words| words.join(" "))
    };
    (0..count).map(|_| triple()).collect()
}

fn quick() -> (MatchPyramid, TrainConfig) {
    let (mut config, mut training) =
        (MatchPyramidConfig::pang().with_similarities([Similarity::Exact]), TrainConfig::default());
    (config.levels, config.hidden, config.dropout) = (vec![Level::new(8, 3, [3, 3])], 0, 0.1);
    (training.epochs, training.learning_rate, training.batch_size) = (6, 0.02, 16);
    (model(&config, 0, Backend::Fused), training)
}

fn preferences(triples: &[[String; 3]]) -> Vec<Preference<'_>> {
    triples.iter().map(|[query, better, worse]| Preference::new(query, better, worse)).collect()
}

fn labelled(triples: &[[String; 3]]) -> Vec<(&str, &str, bool)> {
    triples
        .iter()
        .flat_map(|[query, better, worse]| [(&**query, &**better, true), (&**query, &**worse, false)])
        .collect()
}

#[test]
fn both_ways_of_training_learn_word_order_on_unseen_words() {
    let ([train, validation, test], (model, config)) =
        ([(128, 0), (32, 1), (50, 2)].map(|(n, seed)| reorderings(n, seed)), quick());
    let ranker =
        model.clone().train_to_rank(&preferences(&train), &preferences(&validation), Trainer::new(&config));
    let classifier =
        model.train_to_classify(&labelled(&train), &labelled(&validation), Trainer::new(&config));
    for (model, _) in [ranker.unwrap(), classifier.unwrap()] {
        let pairs: Vec<_> = labelled(&test).into_iter().map(|(left, right, _)| (left, right)).collect();
        let right = model.scores(&pairs).chunks(2).filter(|scores| scores[0] > scores[1]).count();
        assert!(right >= 47, "{right} of 50, where chance is 25");
    }
}

#[test]
fn a_split_batch_ranks_as_a_whole_one() {
    let (triples, (model, mut config)) = (reorderings(16, 0), quick());
    config.epochs = 2;
    let [whole, split] = [BufferLimit::NONE, BufferLimit::bytes(20_000)].map(|limit| {
        let trainer = Trainer::new(&config).with_buffer_limit(limit);
        model
            .clone()
            .train_to_rank(&preferences(&triples), &preferences(&triples), trainer)
            .unwrap()
            .0
            .weights()
    });
    assert_close("filters", &floats(&split["level1.weight"]), &floats(&whole["level1.weight"]));
}

#[test]
fn transfer_keeps_the_layers_and_the_shared_words() {
    for config in [MatchPyramidConfig::iiith(), MatchPyramidConfig::pang()].map(small) {
        let old = model(&config, 1, Backend::Fused);
        let new = old.transfer(&[("voles voles hide", "owls owls owls eat")], 2).unwrap();
        assert_ne!(new.vocabulary().id("eat"), old.vocabulary().id("eat"));
        assert_eq!(new.vocabulary().id("night"), paper_text::Vocabulary::UNKNOWN);
        let shared = [("owls eat moths", "eat moths owls owls")];
        assert_eq!(new.scores(&shared), old.scores(&shared));
        assert_ne!(new.scores(&[("hide", "owls")]), old.scores(&[("hide", "owls")]));
    }
}

#[test]
fn a_saved_model_scores_alike_and_a_cut_file_is_named() {
    let (folder, device) = (tempfile::tempdir().unwrap(), Backend::Fused.device());
    let (path, saved) = (
        folder.path().join("pairs.safetensors"),
        model(&small(MatchPyramidConfig::iiith()), 3, Backend::Fused),
    );
    saved.save(&path).unwrap();
    assert_eq!(MatchPyramid::load(&path, &device).unwrap().scores(&KNOWN), saved.scores(&KNOWN));

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() - 9]).unwrap();
    let message = MatchPyramid::load(&path, &device).unwrap_err().to_string();
    assert!(message.starts_with(path.to_str().unwrap()), "{message}");
}

#[test]
fn a_model_from_burns_record_saves_transfers_and_trains_as_its_source() {
    let config = small(MatchPyramidConfig::pang());
    let source = model(&config, 1, Backend::Fused);
    let loaded = model(&config, 2, Backend::Fused).load_record(source.clone().into_record());
    assert_eq!(loaded.weights(), source.weights());
    assert_eq!(loaded.weights().len(), 9);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pairs.safetensors");
    loaded.save(&path).unwrap();
    assert_eq!(MatchPyramid::load(&path, &Backend::Fused.device()).unwrap().weights(), source.weights());

    let [of_loaded, of_source] = [&loaded, &source].map(|model| {
        let loss = model
            .forward(&model.batch(&[&model.encode("snails eat", "owls eat leaves")], &mut Noise::none()))
            .sum();
        (model.gradients(&loss.backward()), model.transfer(&[("owls hide", "voles")], 3).unwrap().weights())
    });
    assert_eq!(of_loaded, of_source);
    assert_eq!(of_loaded.0.len(), 9);

    // A checkpoint of the one must fit the other, name for name.
    let pairs = [("snails eat", "snails eat leaves", true), ("snails eat", "owls hunt", false)];
    let training = TrainConfig::default().with_epochs(6);
    let mut kept = crate::ranking::Kept::default();
    let whole = loaded.train_to_classify(&pairs, &pairs, Trainer::new(&training).with_checkpoints(&mut kept));
    let resumed =
        source.train_to_classify(&pairs, &pairs, Trainer::new(&training).resuming(kept.0.remove(0)));
    assert_eq!(resumed.unwrap().0.weights(), whole.unwrap().0.weights());
}

#[test]
fn the_tokenizer_is_the_papers_one_unless_the_settings_name_another() {
    let papers = MatchPyramidConfig::pang();
    let general = papers.clone().with_tokenizer(Tokenizer::General);
    let words = |config| model(config, 0, Backend::Fused).encode("Owls?", "Yes!").tokens();
    assert_eq!([words(&papers), words(&general)], [2, 4]);
    let stored = |config| serde_json::to_value(config).unwrap().get("tokenizer").cloned();
    assert_eq!([stored(&papers), stored(&general)], [None, Some("general-1".into())]);
}

#[test]
fn pretrained_vectors_fill_both_tables_if_they_fit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "snails 1 2\nowls -3 0.5\n").unwrap();
    let config = small(MatchPyramidConfig::pang()).with_shared_table(false).with_embedding(2);
    let drawn = model(&config, 0, Backend::Fused);
    let vectors = WordVectors::read(file.path(), drawn.vocabulary(), 0).unwrap();
    let started = drawn.with_word_vectors(&vectors).unwrap();
    assert_eq!(values(started.matrices(&[("snails owls", "snails owls")]).cells()), [5.0, -2.0, -2.0, 9.25]);
    assert!(values(started.matrices(&[("moths", "moths")]).cells())[0] > 0.0);

    let fault =
        |config| model(&config, 0, Backend::Fused).with_word_vectors(&vectors).unwrap_err().to_string();
    assert!(
        fault(config.clone().with_word_vocabulary(3))
            .ends_with("has 3 words, but the vectors were read for 9")
    );
    assert!(fault(config.clone().with_embedding(7)).ends_with("word vectors, 2, but is 7"));
    assert!(fault(config.with_similarities([Similarity::Exact])).contains("must hold `Dot` or `Cosine`"));
}

#[test]
fn bad_settings_and_one_class_are_named() {
    let fault = |change: fn(&mut MatchPyramidConfig)| {
        let mut config = MatchPyramidConfig::pang();
        change(&mut config);
        MatchPyramid::new(&config, &KNOWN, 0, &Backend::Fused.device()).unwrap_err().to_string()
    };
    assert_eq!(
        fault(|config| config.similarities.clear()),
        "setting `similarities` must be from 1 to 4, but is 0"
    );
    assert_eq!(fault(|config| config.levels[1].width = 2), "setting `width` must be odd, but is 2");
    assert!(fault(|config| config.dropout = 1.0).starts_with("setting `dropout`"));

    let ((model, config), pairs) = (quick(), [("a", "b", true)]);
    let message = model.train_to_classify(&pairs, &pairs, Trainer::new(&config)).unwrap_err().to_string();
    assert!(message.contains("must include both classes"), "{message}");
}
