//! What `tests/fixtures/reference.py` wrote, and small helpers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use text_baselines::{Settings, SparseMatrix, TfIdfSettings};

#[derive(Deserialize)]
pub struct Weighting {
    pub settings: TfIdfSettings,
    pub width: usize,
    pub rows: Vec<BTreeMap<String, f64>>,
}

#[derive(Deserialize)]
pub struct Case {
    pub settings: Settings,
    pub scores: Vec<f64>,
    pub probabilities: Vec<f64>,
}

#[derive(Deserialize)]
pub struct Fixture {
    /// The first so many rows are for training, and the expected values are for the rest.
    pub train: usize,
    pub texts: Vec<String>,
    pub labels: Vec<bool>,
    pub signed: Vec<Vec<f64>>,
    pub weightings: Vec<Weighting>,
    pub on_texts: Vec<Case>,
    pub on_signed: Vec<Case>,
    pub dense: BTreeMap<String, Vec<f64>>,
}

pub static FIXTURE: LazyLock<Fixture> =
    LazyLock::new(|| serde_json::from_str(include_str!("../fixtures/reference.json")).unwrap());

impl Fixture {
    pub fn train_labels(&self) -> &[bool] {
        &self.labels[..self.train]
    }

    /// The training and the test texts as tf-idf rows.
    pub fn text_rows(&self) -> (SparseMatrix, SparseMatrix) {
        let (train, test) = self.texts.split_at(self.train);
        let (tfidf, rows) = TfIdfSettings::default().with_sublinear(true).fit(words(train)).unwrap();
        (rows, tfidf.transform(words(test)).unwrap())
    }
}

pub fn words(texts: &[impl AsRef<str>]) -> Vec<Vec<&str>> {
    texts.iter().map(|text| text.as_ref().split(' ').collect()).collect()
}

pub fn sparse(rows: &[impl AsRef<[f64]>]) -> SparseMatrix {
    let entries = rows.iter().map(|row| (0..).zip(row.as_ref().iter().map(|&value| value as f32)));
    SparseMatrix::from_rows(rows[0].as_ref().len(), entries).unwrap()
}

/// The tolerance is absolute up to 10, and grows with the expected value from there.
#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64, what: impl std::fmt::Debug) {
    assert_eq!(actual.len(), expected.len(), "{what:?}");
    for (actual, expected) in actual.iter().zip(expected) {
        let allowed = tolerance * (expected.abs() / 10.0).max(1.0);
        assert!((actual - expected).abs() <= allowed, "{what:?}: {actual} is not {expected}");
    }
}
