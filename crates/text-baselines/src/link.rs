//! From log-odds to probabilities.

/// Where [`probability`] leaves the logistic curve.
const TAIL: f64 = 12.0;

/// The probability for these log-odds, without the ties that rounding to 0 or 1 would cause.
///
/// Up to ±12 this is the logistic function. Beyond, it nears 0 and 1 only logarithmically, within 7e-6 of the
/// logistic function, so that even naive Bayes scores in the billions keep their order.
pub fn probability(log_odds: f64) -> f64 {
    if log_odds.abs() <= TAIL {
        return sigmoid(log_odds);
    }
    let rest = sigmoid(-TAIL) / (1.0 + (log_odds.abs() - TAIL).ln_1p());
    if log_odds > 0.0 { 1.0 - rest } else { rest }
}

pub(crate) fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// `ln(1 + e^x)` without overflow.
pub(crate) fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
