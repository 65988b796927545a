//! Agreement with scikit-learn, within the tolerances that the README states.

use std::collections::BTreeMap;

use text_baselines::{DenseSettings, Kind, Platt, SparseMatrix};

use crate::fixture::{Case, FIXTURE, assert_close, sparse, words};

#[test]
fn tf_idf() {
    for case in &FIXTURE.weightings {
        let documents = words(&FIXTURE.texts);
        let (tfidf, fitted) = case.settings.fit(&documents[..FIXTURE.train]).unwrap();
        assert_eq!(tfidf.width(), case.width);
        assert_eq!(tfidf.transform(&documents[..FIXTURE.train]).unwrap(), fitted);
        for (document, expected) in documents[documents.len() - 3..].iter().zip(&case.rows) {
            let named = |(column, value)| (tfidf.term(column).unwrap().join(" "), f64::from(value));
            let row: BTreeMap<String, f64> = tfidf.row(document).into_iter().map(named).collect();
            assert!(row.keys().eq(expected.keys()), "{row:?} is not {expected:?}");
            let values = |row: &BTreeMap<String, f64>| row.values().copied().collect::<Vec<_>>();
            assert_close(&values(&row), &values(expected), 1e-6, case.settings);
        }
    }
}

fn assert_cases(cases: &[Case], train: &SparseMatrix, test: &SparseMatrix) {
    for Case { settings, scores, probabilities } in cases {
        let tolerance = match settings.kind() {
            Kind::Bagging => 0.08,
            Kind::Logistic | Kind::Svm => 1e-3,
            Kind::Cart | Kind::AdaBoost => 1e-6,
            _ => 1e-5,
        };
        let model = settings.fit(train, FIXTURE.train_labels()).unwrap();
        assert_close(&model.scores(test).unwrap(), scores, tolerance, settings);
        assert_close(&model.probabilities(test).unwrap(), probabilities, tolerance, settings);
    }
}

#[test]
fn every_kind_on_texts() {
    assert!(Kind::ALL.iter().all(|&kind| FIXTURE.on_texts.iter().any(|case| case.settings.kind() == kind)));
    let (train, test) = FIXTURE.text_rows();
    assert_cases(&FIXTURE.on_texts, &train, &test);
}

#[test]
fn negative_repeated_and_constant_values() {
    let (train, test) = FIXTURE.signed.split_at(FIXTURE.train);
    assert_cases(&FIXTURE.on_signed, &sparse(train), &sparse(test));
}

#[test]
fn dense_logistic_regression() {
    let (train, test) = FIXTURE.signed.split_at(FIXTURE.train);
    let plain = DenseSettings::new(0.3);
    for (name, settings) in
        [("plain", plain), ("clipped", plain.with_clip(1.5)), ("non_negative", plain.non_negative())]
    {
        let model = settings.fit(train, FIXTURE.train_labels()).unwrap();
        let scores: Vec<f64> = test.iter().map(|row| model.score(row)).collect();
        assert_close(&scores, &FIXTURE.dense[name], 1e-5, name);
        assert_eq!(model.weights().iter().all(|&weight| weight >= 0.0), name == "non_negative");
    }
}

#[test]
fn platt_calibration() {
    let scores = &FIXTURE.dense["plain"];
    let platt = Platt::fit(scores, &FIXTURE.labels[FIXTURE.train..]).unwrap();
    let probabilities: Vec<f64> = scores.iter().map(|&score| platt.probability(score)).collect();
    assert_close(&probabilities, &FIXTURE.dense["platt"], 1e-5, "Platt");
}

/// A row that is positive with probability 3/4 weighs as three positive copies and a negative one, at a quarter of `c`.
#[test]
fn soft_labels_equal_repeated_rows() {
    let rows = [vec![(0, 1.0), (1, 0.5)], vec![(1, 2.0)], vec![(0, -1.0)]];
    let quarters = [3, 0, 2];
    let soft = SparseMatrix::from_rows(2, rows.clone()).unwrap();
    let soft =
        text_baselines::Linear::soft_logistic(&soft, &quarters.map(|n| f64::from(n) / 4.0), 2.0).unwrap();
    let copies = SparseMatrix::from_rows(2, rows.iter().flat_map(|row| vec![row.clone(); 4])).unwrap();
    let labels = Vec::from_iter(quarters.iter().flat_map(|&n| (0..4).map(move |copy| copy < n)));
    let hard = text_baselines::Linear::logistic(&copies, &labels, 0.5).unwrap();
    let [soft, hard] = [soft, hard].map(|model| rows.clone().map(|row| model.score(row)));
    assert_close(&soft, &hard, 1e-4, "soft labels");
}
