//! Macro F1, for one class an example and for several labels alike.

use std::collections::BTreeMap;

use super::error::MetricError;

/// An example that the prediction or the truth puts in a class.
struct Mention {
    example: usize,
    /// Whether the other does too.
    agreed: bool,
}

/// Every class's mentions. A class's F1 is the share of them that are agreed.
#[derive(Default)]
pub(super) struct Mentions(BTreeMap<usize, Vec<Mention>>);

impl Mentions {
    pub fn add(&mut self, class: usize, example: usize, agreed: bool) {
        self.0.entry(class).or_default().push(Mention { example, agreed });
    }

    /// The mean F1 of the classes that are mentioned, with each example counted as often as `copies` says.
    pub fn macro_f1(&self, copies: &[f64]) -> Result<f64, MetricError> {
        let f1 = |mentions: &Vec<Mention>| {
            let mut all = 0.0;
            let mut agreed = 0.0;
            for mention in mentions {
                all += copies[mention.example];
                agreed += copies[mention.example] * f64::from(mention.agreed);
            }
            (all > 0.0).then(|| agreed / all)
        };
        let scores: Vec<f64> = self.0.values().filter_map(f1).collect();
        if scores.is_empty() {
            return Err(MetricError::NoLabel);
        }
        Ok(scores.iter().sum::<f64>() / scores.len() as f64)
    }
}
