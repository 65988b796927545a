//! What scikit-learn does not have, on cases small enough to work by hand.

use text_baselines::{DenseSettings, Kind, Platt, Settings, TfIdfSettings, TreeSettings, probability};

use crate::fixture::{assert_close, sparse, words};

fn terms(settings: TfIdfSettings, texts: &[&str]) -> Vec<String> {
    let (tfidf, _) = settings.fit(words(texts)).unwrap();
    (0..).map_while(|column| tfidf.term(column)).map(|term| term.join(" ")).collect()
}

#[test]
fn no_term_spans_a_break() {
    let bigrams = TfIdfSettings::default().with_max_ngram(2);
    assert_eq!(terms(bigrams, &["b a  c"]), ["a", "b", "c", "b a"]);
    let (tfidf, _) = bigrams.fit([["a", "b"]]).unwrap();
    let found = tfidf.occurrences(["a", "", "b", "new", "a", "b"]);
    let found: Vec<_> = found.into_iter().map(|term| (term.column, term.tokens)).collect();
    assert_eq!(found, [(0, 0..1), (1, 2..3), (0, 4..5), (2, 4..6), (1, 5..6)]);
}

#[test]
fn the_cap_breaks_ties_by_length_then_alphabet() {
    let capped =
        |cap| terms(TfIdfSettings::default().with_max_ngram(3).with_max_features(cap), &["z y x", "z"]);
    assert_eq!(capped(2), ["x", "z"]);
    assert_eq!(capped(4), ["x", "y", "z", "y x"]);
}

#[test]
fn smoothing_ranks_pure_leaves_by_size() {
    let rows = sparse(&[[1.0], [2.0], [2.0], [3.0], [3.0], [3.0]]);
    let tree = TreeSettings::new(9).with_smoothing(3.0);
    let model = Settings::Cart { tree }.fit(&rows, &[true, false, false, true, true, true]).unwrap();
    // Each leaf also holds three rows, two of them positive.
    let scores = model.scores(&sparse(&[[1.5], [2.5], [2.6]])).unwrap();
    assert_close(&scores, &[3.0 / 4.0, 2.0 / 5.0, 5.0 / 6.0], 1e-7, tree);
}

#[test]
fn a_tree_separates_neighbouring_floats() {
    let low = 1.0_f32.next_up();
    let rows = sparse(&[[f64::from(low)], [f64::from(low.next_up())]]);
    let tree = TreeSettings::new(1);
    assert_eq!(
        Settings::Cart { tree }.fit(&rows, &[false, true]).unwrap().scores(&rows).unwrap(),
        [0.0, 1.0]
    );
}

#[test]
fn rows_that_say_nothing_get_even_odds() {
    let rows = sparse(&[[0.0, 0.0]; 4]);
    for kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Bagging) {
        let model = kind.grid(0)[0].fit(&rows, &[true, false, true, false]).unwrap();
        assert_close(&model.probabilities(&rows).unwrap(), &[0.5; 4], 1e-9, kind);
    }
}

#[test]
fn huge_log_odds_keep_their_order() {
    let log_odds = [-2e12, -1e12, -800.0, -12.001, -12.0, 0.0, 12.0, 12.001, 40.0, 41.0, 1e12, 1.00001e12];
    let probabilities = log_odds.map(probability);
    assert!(probabilities.is_sorted_by(|a, b| a < b), "{probabilities:?}");
    assert_close(&probabilities, &log_odds.map(|x| 1.0 / (1.0 + (-x).exp())), 7e-6, "the logistic function");
}

#[test]
fn platt_reaches_its_soft_targets_on_separable_scores() {
    let platt = Platt::fit(&[-5e9, 1e9, 1e9], &[false, true, true]).unwrap();
    assert_close(&[platt.probability(-5e9), platt.probability(1e9)], &[1.0 / 3.0, 3.0 / 4.0], 1e-6, platt);
}

#[test]
fn wild_and_unknown_features_are_bounded() {
    let model = DenseSettings::new(1.0).with_clip(2.0).fit(&[[1.0], [5.0]], &[false, true]).unwrap();
    let weight = model.weights()[0];
    assert!(weight > 0.0);
    assert_eq!(model.slopes(), [weight / 2.0]);
    let shares = [5.0, 1e9, f64::NEG_INFINITY, f64::NAN].map(|value| model.shares(&[value])[0]);
    assert_eq!(shares, [weight, 2.0 * weight, -2.0 * weight, 0.0]);
}

#[test]
fn a_kind_has_one_name_everywhere() {
    for &kind in Kind::ALL {
        assert_eq!(kind.to_string().parse(), Ok(kind));
        assert_eq!(serde_json::to_value(kind).unwrap(), kind.name());
        assert_eq!(serde_json::to_value(kind.grid(0)[0]).unwrap()["kind"], kind.name());
    }
}
