//! BM25 against values worked by hand.

use text_baselines::Bm25Settings;

use crate::fixture::{assert_close, words};

#[test]
fn scores_match_the_formula() {
    // The mean length is 2, so with k1 = 2 and b = 1/2 a term seen n times among l counts 3n / (n + 1 + l/2).
    let index = Bm25Settings::new(2.0, 0.5).unwrap().index(words(&["a a b", "a c", "c"]));
    let (a, b) = (f64::ln(4.0 / 2.5), f64::ln(4.0 / 1.5));
    let expected = [a * 6.0 / 4.5 + 2.0 * b * 3.0 / 3.5, a, 0.0];
    assert_close(&index.scores(["a", "b", "b", "unseen"]), &expected, 1e-12, "scores");
    assert_close(&index.weighted_scores([("a", 1.0), ("b", 2.0)]), &expected, 1e-12, "weighted");
}

#[test]
fn empty_documents_score_zero_and_bad_settings_are_named() {
    assert_eq!(Bm25Settings::default().index([[""; 0]; 2]).scores(["a"]), [0.0, 0.0]);
    let message = Bm25Settings::new(1.0, f64::NAN).unwrap_err().to_string();
    assert_eq!(message, "the setting `b` is NaN, but must be between 0 and 1");
}
