//! The listwise loss against closed forms.

use text_baselines::{DenseSettings, Error};

use crate::fixture::assert_close;

#[test]
fn without_a_penalty_the_odds_are_those_observed() {
    // The first kind of row wins three times, the second once, and the third twice. A shift of a whole list and a
    // list with no relevant row change nothing.
    let list = |shift: f64, winner: usize| {
        let rows = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]].into_iter().enumerate();
        Vec::from_iter(rows.map(|(index, row)| (row.map(|value| value + shift), index == winner)))
    };
    let lists = [(0.0, 0), (5.0, 0), (0.0, 0), (0.0, 1), (-2.0, 2), (0.0, 2), (1.0, 9)];
    let model =
        DenseSettings::new(1e8).fit_ranking(&lists.map(|(shift, winner)| list(shift, winner))).unwrap();
    assert_close(&model.slopes(), &[1.5_f64.ln(), 0.5_f64.ln()], 1e-6, "slopes");
}

#[test]
fn the_penalty_and_the_weight_of_several_relevant_rows_are_as_stated() {
    // The feature is ±1 already. The loss is w² / 2 + c √2 ln(2 + 2 exp(-2w)), whose slope is zero at this c.
    let lists = [[([1.0], true), ([1.0], true), ([-1.0], false), ([-1.0], false)]];
    let c = 0.5 * (1.0 + 1.0_f64.exp()) / (2.0 * 2.0_f64.sqrt());
    assert_close(&DenseSettings::new(c).fit_ranking(&lists).unwrap().slopes(), &[0.5], 1e-6, "slope");
}

#[test]
fn lists_with_nothing_relevant_are_refused() {
    let refusal = DenseSettings::new(1.0).fit_ranking(&[[([1.0], false)]]).unwrap_err();
    assert_eq!(refusal, Error::OneClass { positives: 0, labels: 1 });
}
