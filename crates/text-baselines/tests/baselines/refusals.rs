//! Bad settings, data and stored models get errors that name the cause.

use std::fmt::{Debug, Display};

use text_baselines::{
    DenseLogistic, DenseSettings, Kind, Model, Platt, Settings, SparseMatrix, Stored, TfIdfSettings,
    TreeSettings,
};

use crate::fixture::sparse;

const LABELS: [bool; 2] = [false, true];

#[track_caller]
fn assert_refused(result: Result<impl Debug, impl Display>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

#[test]
fn bad_settings() {
    let rows = sparse(&[[1.0], [2.0]]);
    let tree = TreeSettings::new(1);
    for (settings, cause) in [
        (Settings::Logistic { c: 0.0 }, "`c` is 0"),
        (Settings::Svm { c: f64::NAN }, "`c` is NaN"),
        (Settings::Knn { neighbours: 0 }, "`neighbours` is 0"),
        (Settings::MultinomialNb { alpha: -1.0 }, "`alpha` is -1"),
        (Settings::GaussianNb { var_smoothing: f64::INFINITY }, "`var_smoothing` is inf"),
        (Settings::AdaBoost { rounds: 0, learning_rate: 1.0 }, "`rounds` is 0"),
        (Settings::Cart { tree: tree.with_min_leaf(0) }, "`min_leaf` is 0"),
        (Settings::Bagging { trees: usize::MAX, tree, seed: 0 }, "`trees`"),
    ] {
        assert_refused(settings.fit(&rows, &LABELS), cause);
    }
    assert_refused(TfIdfSettings::default().with_max_ngram(0).fit([["a"]]), "`max_ngram` is 0");
    assert_refused(TfIdfSettings::default().with_max_features(0).fit([["a"]]), "`max_features` is 0");
    assert_refused(DenseSettings::new(1.0).with_clip(-1.0).fit(&[[0.0], [1.0]], &LABELS), "`clip` is -1");
    assert_refused("forest".parse::<Kind>(), "must be logistic, svm");
}

#[test]
fn bad_rows() {
    let matrix = |row: &[(u32, f32)]| SparseMatrix::from_rows(3, [vec![], row.to_vec()]);
    assert_refused(matrix(&[(3, 1.0)]), "row 2: column 3 is outside");
    assert_refused(matrix(&[(1, 0.0), (1, 1.0)]), "row 2: column 1 is repeated");
    assert_refused(matrix(&[(0, f32::NAN)]), "row 2: column 0 is NaN");
    let negative = sparse(&[[1.0], [-2.0]]);
    assert_refused(Settings::MultinomialNb { alpha: 1.0 }.fit(&negative, &LABELS), "row 2: column 0 is -2");
    assert_refused(DenseSettings::new(1.0).fit(&[vec![0.0], vec![]], &LABELS), "row 2: it has 0 values");
    assert_refused(Platt::fit(&[0.0, f64::INFINITY], &LABELS), "row 2: column 0 is inf");
    assert_refused(
        TfIdfSettings::default().with_min_df(2).fit([["a"], ["b"]]),
        "at least 2 of the 2 documents",
    );
    assert_refused(TfIdfSettings::default().fit(Vec::<Vec<String>>::new()), "of the 0 documents");
}

#[test]
fn bad_labels_and_widths() {
    let rows = sparse(&[[1.0], [2.0]]);
    for settings in Kind::ALL.iter().map(|kind| kind.grid(0)[0]) {
        assert_refused(settings.fit(&rows, &[true]), "2 rows but 1 labels");
        assert_refused(settings.fit(&rows, &[true, true]), "needs both classes");
        assert_refused(
            settings.fit(&rows, &LABELS).unwrap().scores(&sparse(&[[1.0, 1.0]])),
            "takes 1 columns",
        );
    }
    assert_refused(Platt::fit(&[], &[]), "needs both classes");
}

#[test]
fn damaged_models() {
    let tree = TreeSettings::new(1);
    let (header, arrays) = Settings::Cart { tree }.fit(&sparse(&[[1.0], [2.0]]), &LABELS).unwrap().to_parts();
    let with =
        |name, values: &[u32]| Model::from_parts(header.clone(), arrays.clone().with(name, values.to_vec()));
    assert_refused(with("children", &[1, 1, 0]), "`children` is damaged: a node's children do not follow it");
    assert_refused(with("columns", &[1, 0, 0]), "`columns` is damaged: value 1");
    assert_refused(with("values", &[0, 0, 0]), "`values` is damaged: there is no f32 array");
    let dense = |json: &str| serde_json::from_str::<DenseLogistic>(json);
    assert_refused(dense(r#"{"features": [], "intercept": 0, "clip": -1}"#), "`clip` is -1");
    assert_refused(dense(r#"{"features": [], "intercept": 1e308, "clip": 1}"#), "a fitted parameter");
}
