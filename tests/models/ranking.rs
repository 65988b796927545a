//! Ranking from labelled candidates.

use std::collections::BTreeMap;

use burn::tensor::TensorData;
use matchpyramid::{
    Classifier, Level, MatchPyramid, MatchPyramidConfig, ParamSource, Query, Similarity, TrainConfig, Trainer,
};
use paper_train::metrics::RankingEvaluation;
use paper_train::objectives::{Objective, Ranking};
use paper_train::{BufferLimit, Checkpoint, CheckpointSink, ModelFile, Noise};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use crate::support::{Backend, Named, assert_close, assert_gradients_close, values};

type Shaped = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

/// From `tests/fixtures/ranking.py`.
#[derive(Deserialize)]
struct Fixture {
    queries: Vec<(String, Vec<(String, f64)>)>,
    words: serde_json::Value,
    probe: [String; 2],
    matrix: Vec<f32>,
    weights: Shaped,
    scores: Vec<f32>,
    gradients: Shaped,
    learning_rate: f64,
    losses: Vec<f32>,
}

fn named(tensors: &Shaped) -> Named {
    let data = |(shape, values): &(Vec<usize>, Vec<f32>)| TensorData::new(values.clone(), shape.clone());
    tensors.iter().map(|(name, tensor)| (name.clone(), data(tensor))).collect()
}

fn fixture(backend: Backend) -> (Fixture, Vec<Query>, MatchPyramid) {
    let fixture: Fixture = serde_json::from_str(include_str!("../fixtures/ranking.json")).unwrap();
    let queries = Vec::from_iter(fixture.queries.iter().map(|(text, list)| Query::new(text, list.clone())));
    let config = MatchPyramidConfig::pang()
        .with_similarities([Similarity::Rarity, Similarity::Dot])
        .with_levels([Level::new(5, 3, [2, 3])])
        .with_embedding(3)
        .with_shared_table(false)
        .with_word_vocabulary(5)
        .with_spare_vectors(0)
        .with_hidden(0)
        .with_dropout(0.0);
    let drawn = MatchPyramid::for_queries(&config, &queries, 0, &backend.device()).unwrap();
    assert_eq!(serde_json::to_value(drawn.vocabulary()).unwrap(), fixture.words);

    let mut file = ModelFile::for_task("a test", 1);
    drawn.store("model", &mut file).unwrap();
    file.put_tensors("model", named(&fixture.weights));
    let model = MatchPyramid::restore("model", &mut file, &backend.device()).unwrap();
    (fixture, queries, model.with_kernels(backend.kernels()))
}

fn rarity_scores_and_gradients_match_pytorch(backend: Backend) {
    let (fixture, queries, model) = fixture(backend);
    let matrix = model.matrices(&[(&fixture.probe[0], &fixture.probe[1])]).cells();
    assert_close("rarity", &Vec::from_iter(values(matrix).into_iter().step_by(2)), &fixture.matrix);

    let scores = queries.iter().flat_map(|query| model.score_candidates(query.text(), query.candidates()));
    assert_close("scores", &Vec::from_iter(scores.map(|score| score as f32)), &fixture.scores);

    let mut pairs = Vec::new();
    for query in &queries {
        pairs.extend(query.candidates().iter().map(|candidate| model.encode(query.text(), candidate)));
    }
    let targets = Vec::from_iter(queries.iter().map(|query| query.relevance().to_vec()));
    let logits = model.forward(&model.batch(&Vec::from_iter(&pairs), &mut Noise::none()));
    let scores = logits.clone().narrow(1, 1, 1) - logits.narrow(1, 0, 1);
    let loss = Ranking::new().loss(scores, &Vec::from_iter(&targets));
    let mut gradients = model.gradients(&loss.backward());
    gradients.remove("head.bias");
    assert_close("loss", &values(loss), &fixture.losses[..1]);
    assert_gradients_close(&gradients, &named(&fixture.gradients));
}

fn training_follows_pytorch_whole_or_split(backend: Backend) {
    let (fixture, mut queries, model) = fixture(backend);
    // These have no order to learn, and must not dilute the loss.
    queries.push(Query::new("owls", [("snails", 0.0), ("voles", 0.0)]));
    queries.push(Query::new("owls", Vec::<(&str, f64)>::new()));
    let config = TrainConfig::default()
        .with_epochs(fixture.losses.len())
        .with_learning_rate(fixture.learning_rate)
        .with_clip_norm(1e9);
    for limit in [BufferLimit::NONE, BufferLimit::bytes(16_000)] {
        let mut losses = Vec::new();
        let trainer = Trainer::new(&config).with_buffer_limit(limit);
        let trainer = trainer.with_progress(|progress| losses.push(progress.loss as f32));
        model.clone().train_on_queries(&queries, &queries, trainer).unwrap();
        assert_close("losses", &losses, &fixture.losses);
    }
}

on_each_backend!(rarity_scores_and_gradients_match_pytorch, training_follows_pytorch_whole_or_split);

/// The answer shares a rare word with its query, and each other candidate a common one.
fn rare_word_queries(count: usize, others: usize, seed: u64) -> Vec<Query> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let query = |_| {
        let rare = format!("w{}", rng.random_range(0..1_000_000));
        let common = format!("c{}", rng.random_range(0..2));
        let mut sentence = |words: [&str; 2]| {
            let filler = format!("w{}", rng.random_range(0..1_000_000));
            let mut words = [words[0], words[1], &filler];
            words.shuffle(&mut rng);
            words.join(" ")
        };
        let mut candidates = Vec::from_iter((0..others).map(|_| (sentence([&common, "so"]), 0.0)));
        candidates.push((sentence([&rare, "so"]), 1.0));
        Query::new(sentence([&rare, &common]), candidates)
    };
    (0..count).map(query).collect()
}

fn untrained(similarity: Similarity, train: &[Query]) -> MatchPyramid {
    let config = MatchPyramidConfig::ranking().with_similarities([similarity]).with_dropout(0.1);
    MatchPyramid::for_queries(&config, train, 0, &Backend::Fused.device()).unwrap()
}

fn map_of(model: &MatchPyramid, queries: &[Query]) -> f64 {
    let scores = queries.iter().map(|query| model.score_candidates(query.text(), query.candidates()));
    let relevance = queries.iter().map(|query| query.relevance().to_vec());
    RankingEvaluation::of(&Vec::from_iter(scores), &Vec::from_iter(relevance)).unwrap().map.value
}

#[test]
fn rarity_tells_matches_apart_where_exact_matching_cannot() {
    let [train, validation, test] = [0, 1, 2].map(|seed| rare_word_queries(48, 5, seed));
    let config = TrainConfig::default()
        .with_batch_size(8)
        .with_validate_every(20)
        .with_epochs(15)
        .with_learning_rate(0.02);
    let [rare, exact] = [Similarity::Rarity, Similarity::Exact].map(|similarity| {
        let trained =
            untrained(similarity, &train).train_on_queries(&train, &validation, Trainer::new(&config));
        let (model, history) = trained.unwrap();
        let best = history.validations.iter().filter_map(|validation| validation.score).fold(0.0, f64::max);
        assert!((map_of(&model, &validation) - best).abs() < 0.02, "the model is not the one of MAP {best}");
        map_of(&model, &test)
    });
    assert!(rare > 0.95 && exact < 0.6, "{rare} and {exact}, where chance is 0.41");
}

/// The checkpoints of the third update and of the end.
#[derive(Default)]
pub struct Kept(pub Vec<Checkpoint>);

impl CheckpointSink for Kept {
    fn is_due(&mut self, step: usize) -> bool {
        step == 3
    }

    fn save(&mut self, checkpoint: Checkpoint) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        self.0.push(checkpoint);
        Ok(())
    }
}

#[test]
fn long_lists_are_drawn_from_alike_when_resumed_or_split() {
    let train = rare_word_queries(4, 100, 0);
    let config = TrainConfig::default().with_epochs(3).with_batch_size(2).with_validate_every(2);
    let run =
        |trainer| untrained(Similarity::Rarity, &train).train_on_queries(&train, &train, trainer).unwrap();
    let mut kept = Kept::default();
    let (whole, history) = untrained(Similarity::Rarity, &train)
        .train_on_queries(&train, &train, Trainer::new(&config).with_checkpoints(&mut kept))
        .unwrap();
    // Each pass reads the answer and 32 others, and a pair has six words.
    assert_eq!(history.tokens, 3 * 4 * 33 * 6);

    let (resumed, resumed_history) = run(Trainer::new(&config).resuming(kept.0.remove(0)));
    assert_eq!(resumed.weights(), whole.weights());
    assert_eq!(resumed_history.validations, history.validations);

    let (_, split) = run(Trainer::new(&config).with_buffer_limit(BufferLimit::bytes(4)));
    let [split, whole] = [split, history].map(|history| history.validations[2].train_loss as f32);
    assert_close("the last losses", &[split], &[whole]);
}

#[test]
fn the_schedule_gives_long_texts_fewer_passes() {
    let short = rare_word_queries(400, 1, 0);
    let text = "a ".repeat(200);
    let long = vec![Query::new(&text, (0..100).map(|index| (&text, f64::from(index < 18)))); 25];
    let model = untrained(Similarity::Rarity, &short);
    // 25 updates a pass; and 25 queries × 50 candidates × 200 × 200 cells, half of the allowance.
    assert_eq!([&short, &long].map(|train| model.ranking_schedule(train, &short).epochs), [24, 2]);
}

#[test]
fn grouping_forgets_the_order_of_the_rows() {
    let mut rows = [("b", "y", 1.0), ("a", "z", 0.0), ("b", "x", 0.0), ("b", "y", 0.0)];
    let expected = [Query::new("a", [("z", 0.0)]), Query::new("b", [("x", 0.0), ("y", 0.0), ("y", 1.0)])];
    assert_eq!(Query::group(rows), expected);
    rows.reverse();
    assert_eq!(Query::group(rows), expected);
}

#[test]
fn errors_name_the_query_or_the_cause() {
    let sound = rare_word_queries(2, 2, 0);
    let fault = |train: &[Query], validation: &[Query]| {
        let model = untrained(Similarity::Rarity, train);
        let trainer = Trainer::new(&model.ranking_schedule(train, validation));
        model.train_on_queries(train, validation, trainer).unwrap_err().to_string()
    };
    let unanswered = Query::new("Why?", [("So.", 0.0), ("Well.", 0.0)]);
    for value in [f64::NAN, f64::INFINITY, -1.0] {
        let unfit = [unanswered.clone(), Query::new("Who?", [("You.", 1.0), ("Me.", value)])];
        let expected =
            format!("validation query 2 (\"Who?\") gives candidate 2 a relevance of {value}, where");
        assert!(fault(&sound, &unfit).starts_with(&expected), "{}", fault(&sound, &unfit));
    }
    let needed = "examples must include a query with both a relevant and an irrelevant candidate";
    assert_eq!(fault(&[unanswered], &sound), format!("the training {needed}"));
    assert_eq!(fault(&sound, &[]), format!("the validation {needed}"));

    let source = ParamSource::seeded(0, &Backend::Fused.device());
    let uncounted = MatchPyramid::build(&MatchPyramidConfig::ranking(), Default::default(), source);
    assert!(uncounted.unwrap_err().to_string().contains("has no word frequencies"));
}
