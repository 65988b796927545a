//! What the models make of odd papers.

use std::slice;

use mhcnn::{Cut, FlatKind};
use paper_corpus::{Paper, Section, tokens};
use paper_train::{Classifier, Noise};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::layer::POOLINGS;
use crate::support::papers::{
    FLAT_KINDS, Model, corpus, flat, flat_config, mhcnn, mhcnn_config, paper, sentence, word,
};
use crate::support::{Backend, assert_close, assert_gradients_close, assert_within, largest};

/// The models know the words below 20 and the authors below 5.
fn known() -> Vec<Paper> {
    corpus(6, 3, 20, 0)
}

/// Papers with absent sections, sentences of no word or one, unknown words and names, or nothing at all.
fn papers() -> impl Strategy<Value = Paper> {
    let length = prop_oneof![0usize..3, 3usize..12];
    let text = length.prop_flat_map(|length| vec(0usize..26, length)).prop_map(sentence);
    let sections = vec(prop_oneof![2 => Just(Vec::new()), 3 => vec(text, 1..7)], 7);
    let filled = (sections, vec(0usize..8, 0..5), any::<bool>()).prop_map(|(sections, authors, accepted)| {
        let mut paper = Paper::new("paper");
        Section::ALL.into_iter().zip(sections).for_each(|(section, items)| paper.set_section(section, items));
        paper.authors = authors.into_iter().map(|name| format!("{} Example", word(name))).collect();
        paper.accepted = Some(accepted);
        paper
    });
    let only = (filled.clone(), select(&Section::ALL[..])).prop_map(|(mut paper, kept)| {
        let others = Section::ALL.into_iter().filter(|&section| section != kept);
        others.for_each(|section| paper.set_section(section, Vec::new()));
        paper
    });
    prop_oneof![4 => filled, 2 => only, 1 => Just(Paper::new("empty"))]
}

/// Settings with limits that the papers exceed.
fn shapes() -> impl Strategy<Value = Value> {
    (select(&POOLINGS[..]), select(vec![vec![3], vec![1, 4]])).prop_map(|(pooling, widths)| {
        json!({"pooling": pooling, "widths": widths, "max_words": 9, "max_sentences": 5, "max_authors": 3,
            "sentence_loss": 0.5, "dropout": 0.3, "word_dropout": 0.1, "sentence_dropout": 0.2})
    })
}

/// Log-odds are a difference of two logits of order one, so that is the scale of their rounding.
#[track_caller]
fn assert_same_ratings(actual: &[f32], expected: &[f32]) {
    assert_within("log-odds", actual, expected, 1e-5 * largest(expected).max(1.0));
}

fn check_batch<M: Model>(backend: Backend, papers: &[Paper], build: impl Fn(Backend) -> M) {
    let (model, rival) = (build(backend), build(backend.rival()));
    let together = model.rate(papers);
    let alone: Vec<_> = papers.iter().flat_map(|paper| model.rate(slice::from_ref(paper))).collect();
    assert_same_ratings(&together, &alone);
    assert_same_ratings(&together, &rival.rate(papers));

    let [(loss, gradients), expected] = [model, rival].map(|model| model.learn(papers, 1));
    assert_close("loss", &loss, &expected.0);
    assert_gradients_close(&gradients, &expected.1);
}

fn mhcnn_depends_on_neither_batch_mates_nor_backend(backend: Backend) {
    backend.check(48, (vec(papers(), 1..5), shapes(), any::<u64>()), |(papers, shape, seed)| {
        check_batch(backend, &papers, |backend| mhcnn(backend, &mhcnn_config(shape.clone()), &known(), seed));
    });
}

fn baselines_depend_on_neither_batch_mates_nor_backend(backend: Backend) {
    for kind in FLAT_KINDS {
        let config = flat_config(kind, json!({"max_tokens": 20}));
        backend.check(8, (vec(papers(), 1..5), any::<u64>()), |(papers, seed)| {
            check_batch(backend, &papers, |backend| flat(backend, &config, &known(), seed));
        });
    }
}

#[track_caller]
fn assert_shares(what: &str, weights: impl IntoIterator<Item = f32>) {
    let weights = Vec::from_iter(weights);
    assert!(weights.iter().all(|&weight| weight > 0.0), "{what}: {weights:?}");
    assert_close(what, &[weights.iter().sum()], &[weights.len().min(1) as f32]);
}

fn attention_sums_to_one_at_each_level(backend: Backend) {
    backend.check(64, (papers(), shapes(), any::<u64>()), |(paper, shape, seed)| {
        let model = mhcnn(backend, &mhcnn_config(shape), &known(), seed);
        let attention = model.attend(&model.encode(&paper));
        assert_same_ratings(&[attention.log_odds as f32], &model.rate(slice::from_ref(&paper)));

        let present = |&section: &Section| paper.section(section).iter().any(|item| !item.trim().is_empty());
        let attended = attention.sections.iter().map(|part| part.section);
        assert!(attended.eq(Section::ALL.into_iter().filter(present)), "{attention:?}");
        assert_shares("sections", attention.sections.iter().map(|part| part.weight));
        for part in attention.sections.iter().filter(|part| part.section != Section::Authors) {
            let lengths = paper.section(part.section).iter().map(|text| tokens(text).count().min(9));
            let read = lengths.enumerate().filter(|&(_, length)| length > 0).take(5);
            assert!(part.sentences.iter().map(|sentence| (sentence.index, sentence.words.len())).eq(read));
            assert_shares("sentences", part.sentences.iter().map(|sentence| sentence.weight));
            part.sentences.iter().for_each(|sentence| assert_shares("words", sentence.words.clone()));
        }
    });
}

fn an_empty_batch_has_no_logits(backend: Backend) {
    fn check(model: impl Classifier) {
        let noise = &mut Noise::none();
        assert_eq!(model.logits(&model.batch(&[], noise), noise).dims(), [0, 2]);
    }
    check(mhcnn(backend, &mhcnn_config(json!({})), &[], 0));
    for kind in FLAT_KINDS {
        check(flat(backend, &flat_config(kind, json!({})), &[], 0));
    }
}

on_each_backend!(
    mhcnn_depends_on_neither_batch_mates_nor_backend,
    baselines_depend_on_neither_batch_mates_nor_backend,
    attention_sums_to_one_at_each_level,
    an_empty_batch_has_no_logits,
);

#[test]
fn what_the_limits_cut_is_counted_and_not_read() {
    let long = paper([
        (Section::Title, &["one two three four five"]),
        (Section::Authors, &["Ada Example", "Bo Example", "Cy Example"]),
        (Section::Abstract, &["one two", " ", "three four five six", "seven eight", "nine"]),
        (Section::Methods, &["six seven eight", "nine"]),
    ]);
    let short = paper([
        (Section::Title, &["one two three"]),
        (Section::Authors, &["Ada Example", "Bo Example"]),
        (Section::Abstract, &["one two", "three four five"]),
        (Section::Methods, &["six seven eight", "nine"]),
    ]);
    let papers = [long, short];
    let config = mhcnn_config(json!({"max_words": 3, "max_sentences": 2, "max_authors": 2}));
    let model = mhcnn(Backend::Fused, &config, &papers, 0);
    let (read, counts) = (model.read(&papers), |cut: Cut| (cut.words, cut.sentences, cut.authors));
    assert_eq!((read[0].tokens(), counts(read[0].cut())), (12, (2 + 1 + 2 + 1, 2, 1)));
    assert_eq!((read[1].tokens(), counts(read[1].cut())), (12, (0, 0, 0)));
    assert_eq!(counts(read[0].cut() + read[0].cut()), (12, 4, 2));
    assert_eq!(model.rate(&papers[..1]), model.rate(&papers[1..]));

    let model = flat(Backend::Fused, &flat_config(FlatKind::Cnn, json!({"max_tokens": 6})), &papers, 0);
    let read = model.encode(&papers[0]).into_iter().map(|id| model.lexicon().words.word(id).unwrap());
    assert_eq!(Vec::from_iter(read), ["one", "two", "three", "four", "five", "@ada example"]);
}
