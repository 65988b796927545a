//! The encoder's features, from its token vectors.

use std::ops::Range;

use burn::tensor::Tensor;
use rustc_hash::FxHashMap;
use text_encoder::Encoding;

use crate::linker::meanings::Meanings;
use crate::linker::scores::largest;
use crate::linker::text::distinct;

/// `encoding` has the citances and then the sentences. `openings` counts the tokens before the words of each kind.
pub(super) fn compare(encoding: &Encoding, citances: usize, openings: [usize; 2]) -> Meanings {
    let mut rows = 0;
    let words = Vec::from_iter(encoding.tokens.iter().enumerate().map(|(at, tokens)| {
        let all = rows..rows + tokens.len();
        rows = all.end;
        let words = all.start + openings[usize::from(at >= citances)]..all.end - 1;
        if words.is_empty() { all } else { words }
    }));
    let (queries, sentences) = words.split_at(citances);
    let weights = weights(encoding, citances);
    let wholes = whole_cosines(encoding, citances);
    let tokens = of_length_one(encoding.vectors.values());
    let first = sentences[0].start;
    let passages = tokens.clone().narrow(0, first, rows - first).transpose();
    let sentences = Vec::from_iter(sentences.iter().map(|span| span.start - first..span.end - first));

    let of_citance = |(query, wholes): (&Range<usize>, &[f64])| {
        let cosines = to_host(tokens.clone().narrow(0, query.start, query.len()).matmul(passages.clone()));
        let [citance, sentence, standing_out] =
            matched(&cosines, &weights[query.clone()], &weights[first..], &sentences);
        let columns = [wholes, &citance, &sentence, &standing_out].map(standardised);
        (0..sentences.len()).map(|at| columns.each_ref().map(|column| column[at] as f32)).collect()
    };
    queries.iter().zip(wholes.chunks(sentences.len())).map(of_citance).collect()
}

/// A token weighs more the fewer of the paper's sentences have it.
fn weights(encoding: &Encoding, citances: usize) -> Vec<f64> {
    let mut holders = FxHashMap::<u32, f64>::default();
    for &token in encoding.tokens.iter().skip(citances).flat_map(distinct) {
        *holders.entry(token).or_default() += 1.0;
    }
    let sentences = (encoding.tokens.len() - citances) as f64;
    let weight = |token| ((sentences + 1.0) / (holders.get(token).unwrap_or(&0.0) + 0.5)).ln();
    encoding.tokens.values().iter().map(weight).collect()
}

/// The cosine of each citance's mean vector with each sentence's, once what all the sentences share is taken away.
fn whole_cosines(encoding: &Encoding, citances: usize) -> Vec<f64> {
    let sums = encoding.vectors.sum();
    let texts = encoding.tokens.len();
    let lengths = Vec::from_iter(encoding.vectors.lengths().map(|length| length as f32));
    let means = sums / Tensor::<1>::from_data(&lengths[..], &encoding.vectors.device()).reshape([texts, 1]);
    let centre = means.clone().narrow(0, citances, texts - citances).mean_dim(0);
    let units = of_length_one(means - centre);
    let sentences = units.clone().narrow(0, citances, texts - citances);
    to_host(units.narrow(0, 0, citances).matmul(sentences.transpose()))
}

/// For each sentence: how well the citance's tokens are matched in it, how well its tokens are matched in the
/// citance, and how far it matches the citance's tokens better than other sentences do.
///
/// `cosines` has a row for each of the citance's tokens, and a column for each of the paper's.
fn matched(
    cosines: &[f64],
    own_weights: &[f64],
    weights: &[f64],
    sentences: &[Range<usize>],
) -> [Vec<f64>; 3] {
    let mut of_citance = vec![0.0; sentences.len()];
    let mut standing_out = vec![0.0; sentences.len()];
    let mut best_of_token = vec![-1.0_f64; weights.len()];
    for (row, weight) in cosines.chunks(weights.len()).zip(own_weights) {
        let best = Vec::from_iter(sentences.iter().map(|span| largest(row[span.clone()].iter().copied())));
        for (at, standard) in standardised(&best).into_iter().enumerate() {
            of_citance[at] += weight * best[at];
            standing_out[at] += weight * standard.max(0.0).powi(2);
        }
        best_of_token.iter_mut().zip(row).for_each(|(best, &cosine)| *best = best.max(cosine));
    }
    let of_sentence = |span: &Range<usize>| {
        let sum: f64 = span.clone().map(|token| weights[token] * best_of_token[token]).sum();
        sum / weights[span.clone()].iter().sum::<f64>()
    };
    [of_citance, sentences.iter().map(of_sentence).collect(), standing_out]
}

/// Encoders differ in the range of their cosines, so only a sentence's standing among the others counts.
fn standardised(values: &[f64]) -> Vec<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    values.iter().map(|value| (value - mean) / (deviation + 1e-6)).collect()
}

fn of_length_one(rows: Tensor<2>) -> Tensor<2> {
    let lengths = (rows.clone() * rows.clone()).sum_dim(1).sqrt();
    rows / lengths.clamp_min(1e-6)
}

fn to_host(values: Tensor<2>) -> Vec<f64> {
    values.into_data().iter().collect()
}

#[test]
fn the_matches_are_as_worked_by_hand() {
    // Two tokens against a sentence of two, a token that is no word, and a sentence of one.
    let cosines = [0.9, 0.1, 1.0, 0.5, 0.2, 0.4, 1.0, 0.8];
    let found = matched(&cosines, &[2.0, 1.0], &[3.0, 1.0, 9.0, 5.0], &[0..2, 3..4]);
    // Of two values, one is a standard deviation above their mean and the other as far below.
    let expected = [2.0 * 0.9 + 0.4, 2.0 * 0.5 + 0.8, (3.0 * 0.9 + 0.4) / 4.0, 0.8, 2.0, 1.0];
    assert!(found.concat().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
}
