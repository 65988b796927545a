//! The three kinds of dropout. What training left out shows as a gradient of exactly zero.

use std::slice;

use burn::tensor::Tensor;
use mhcnn::{FlatKind, Mhcnn, WORD_VECTORS};
use paper_corpus::Paper;
use paper_train::Noise;
use serde_json::{Value, json};

use crate::support::papers::{Model, corpus, flat, flat_config, mhcnn, mhcnn_config, sentence, word};
use crate::support::{Backend, Named, assert_close, floats, largest, values};

/// Within four standard deviations of a binomial share.
#[track_caller]
fn assert_share(dropped: &[bool], rate: f64) {
    let (count, total) = (dropped.iter().filter(|&&dropped| dropped).count(), dropped.len() as f64);
    let deviation = (total * rate * (1.0 - rate)).sqrt();
    assert!((count as f64 - total * rate).abs() < 4.0 * deviation, "{count} of {total} at a rate of {rate}");
}

fn zero_rows(gradients: &Named, name: &str) -> Vec<bool> {
    let columns = gradients[name].shape().as_slice()[1];
    floats(&gradients[name]).chunks(columns).map(|row| largest(row) == 0.0).collect()
}

fn dropout_zeroes_its_share_and_scales_the_rest(backend: Backend) {
    let drop = |backend: Backend, seed, step| {
        values(Noise::new(seed, step).dropout(Tensor::<2>::full([40, 50], 3.0, &backend.device()), 0.25))
    };
    let dropped = drop(backend, 1, 1);
    assert!(dropped.iter().all(|&value| value == 0.0 || value == 4.0));
    assert_share(&Vec::from_iter(dropped.iter().map(|&value| value == 0.0)), 0.25);
    assert_eq!(dropped, drop(backend.rival(), 1, 1));
    assert_ne!(dropped, drop(backend, 1, 2));
    assert_ne!(dropped, drop(backend, 2, 1));
}

on_each_backend!(dropout_zeroes_its_share_and_scales_the_rest);

#[test]
fn dropout_comes_before_the_last_layer_and_only_in_training() {
    fn check<M: Model>(papers: &[Paper], build: impl Fn(f64) -> M) {
        let (plain, noisy) = (build(0.0), build(0.25));
        assert!(!zero_rows(&plain.learn(papers, 1).1, "head.weight").contains(&true));
        assert_share(&zero_rows(&noisy.learn(papers, 1).1, "head.weight"), 0.25);
        assert_eq!(noisy.rate(papers), plain.rate(papers));
    }
    let papers = corpus(1, 2, 9, 0);
    check(&papers, |rate| {
        mhcnn(Backend::Fused, &mhcnn_config(json!({"filters": 200, "dropout": rate})), &papers, 0)
    });
    check(&papers, |rate| {
        flat(
            Backend::Fused,
            &flat_config(FlatKind::Lstm, json!({"hidden": 200, "dropout": rate})),
            &papers,
            0,
        )
    });
}

const SENTENCES: usize = 250;

/// A title, a one-sentence conclusion and long methods, with each sentence made from its number.
fn numbered(make: impl Fn(usize) -> String) -> Paper {
    let mut paper = Paper::new("paper");
    (paper.title, paper.conclusion) = (make(0), vec![make(1)]);
    paper.methods = (2..SENTENCES).map(make).collect();
    paper
}

/// The model without noise, the loss with it, and for each word whether it was then left out.
fn train_with(noise: Value) -> (Mhcnn, Vec<f32>, Vec<bool>) {
    let papers = [numbered(|n| sentence([2 * n, 2 * n + 1]))];
    let [plain, noisy] =
        [json!({}), noise].map(|noise| mhcnn(Backend::Fused, &mhcnn_config(noise), &papers, 0));
    assert_eq!(noisy.rate(&papers), plain.rate(&papers));
    let (loss, gradients) = noisy.learn(&papers, 1);
    let unread = zero_rows(&gradients, WORD_VECTORS);
    let dropped = (0..2 * SENTENCES).map(|n| unread[noisy.lexicon().words.id(&word(n)) as usize]).collect();
    (plain, loss, dropped)
}

#[test]
fn word_dropout_makes_its_share_of_words_unknown() {
    let (plain, loss, dropped) = train_with(json!({"word_dropout": 0.3}));
    assert_share(&dropped, 0.3);
    let paper =
        numbered(|n| sentence([2 * n, 2 * n + 1].map(|word| if dropped[word] { 9999 } else { word })));
    assert_eq!(loss, plain.learn(slice::from_ref(&paper), 1).0);
}

#[test]
fn sentence_dropout_leaves_out_its_share_of_whole_sentences() {
    let (plain, loss, dropped) = train_with(json!({"sentence_dropout": 0.3}));
    assert!(dropped.chunks(2).all(|words| words[0] == words[1]));
    assert_share(&Vec::from_iter(dropped.iter().copied().step_by(2)), 0.3);
    let paper = numbered(|n| if dropped[2 * n] { String::new() } else { sentence([2 * n, 2 * n + 1]) });
    assert_close("loss", &loss, &plain.learn(slice::from_ref(&paper), 1).0);
}

#[test]
fn sentence_dropout_empties_no_section() {
    let (_, _, dropped) = train_with(json!({"sentence_dropout": 0.999_999}));
    assert_eq!(Vec::from_iter((0..SENTENCES).filter(|n| !dropped[2 * n])), [0, 1, SENTENCES - 1]);
}
