//! What simpler models score on the same rows.

use std::collections::BTreeSet;

use mhcnn::{Quality, Tokenizer};
use paper_train::metrics::{ClassEvaluation, NumberEvaluation, class_accuracy};
use paper_train::objectives::Classes;
use rayon::prelude::*;
use text_baselines::{Settings, SparseMatrix, TfIdfSettings};

use crate::Result;
use crate::data::{Data, Row};

/// The SVM's costs of an error, of which validation chooses one.
const COSTS: [f64; 2] = [0.3, 1.0];

/// Each baseline's name and its quality on the test rows.
pub fn of(data: &Data) -> Result<Vec<(&'static str, Quality)>> {
    if data.train[0].number().is_some() { of_numbers(data) } else { of_classes(data) }
}

fn tokens(row: &Row) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    row.texts.iter().flat_map(|text| Tokenizer::General.tokens(text)).map(|token| token.text)
}

fn of_classes(data: &Data) -> Result<Vec<(&'static str, Quality)>> {
    let names = Vec::from_iter(BTreeSet::from_iter(data.train.iter().map(Row::class)));
    let classes =
        |rows: &[Row]| Vec::from_iter(rows.iter().filter_map(|row| names.binary_search(&row.class()).ok()));
    let train_classes = classes(&data.train);
    let truth = classes(&data.test);
    let size = |&class: &usize| train_classes.iter().filter(|&&other| other == class).count();
    let commonest = (0..names.len()).max_by_key(size).unwrap_or(0);

    let terms = TfIdfSettings::default()
        .with_max_ngram(2)
        .with_min_df(1)
        .with_sublinear(true)
        .with_max_features(200_000);
    let (tfidf, train) = terms.fit(data.train.iter().map(tokens))?;
    let validation = tfidf.transform(data.validation.iter().map(tokens))?;
    let test = tfidf.transform(data.test.iter().map(tokens))?;
    let mut best = (f64::MIN, Vec::new());
    for c in COSTS {
        // Each class against the rest.
        let fit = |class| {
            Settings::Svm { c }.fit(&train, &Vec::from_iter(train_classes.iter().map(|&of| of == class)))
        };
        let models = (0..names.len()).into_par_iter().map(fit).collect::<text_baselines::Result<Vec<_>>>()?;
        let accuracy = class_accuracy(&choose(&models, &validation)?, &classes(&data.validation))?;
        if accuracy > best.0 {
            best = (accuracy, choose(&models, &test)?);
        }
    }
    Ok(vec![
        ("linear_svm", Quality::Classes(ClassEvaluation::of(&best.1, &truth)?)),
        ("majority", Quality::Classes(ClassEvaluation::of(&vec![commonest; truth.len()], &truth)?)),
    ])
}

fn choose(models: &[text_baselines::Model], rows: &SparseMatrix) -> Result<Vec<usize>> {
    let scores = models.iter().map(|model| model.scores(rows)).collect::<text_baselines::Result<Vec<_>>>()?;
    let of_row = |row: usize| Classes::choose(&Vec::from_iter(scores.iter().map(|of_class| of_class[row])));
    Ok((0..scores[0].len()).map(of_row).collect())
}

/// The training mean, and a straight line in the square root of the number of words.
fn of_numbers(data: &Data) -> Result<Vec<(&'static str, Quality)>> {
    let length = |row: &Row| (tokens(row).count() as f64).sqrt();
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let lengths = Vec::from_iter(data.train.iter().map(length));
    let numbers = Vec::from_iter(data.train.iter().filter_map(Row::number));
    let mean_length = mean(&lengths);
    let mean_number = mean(&numbers);
    let spread: f64 = lengths.iter().map(|length| (length - mean_length).powi(2)).sum();
    let together: f64 =
        lengths.iter().zip(&numbers).map(|(x, y)| (x - mean_length) * (y - mean_number)).sum();
    let slope = if spread > 1e-9 { together / spread } else { 0.0 };

    let truth = Vec::from_iter(data.test.iter().filter_map(Row::number));
    let by_length =
        Vec::from_iter(data.test.iter().map(|row| mean_number + slope * (length(row) - mean_length)));
    Ok(vec![
        ("number_of_words", Quality::Numbers(NumberEvaluation::of(&by_length, &truth)?)),
        ("mean", Quality::Numbers(NumberEvaluation::of(&vec![mean_number; truth.len()], &truth)?)),
    ])
}
