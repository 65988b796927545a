//! What a model answers, and what its outputs stand for.

use std::collections::BTreeSet;

use paper_train::objectives::Classes;
use paper_train::probability;
use serde::{Deserialize, Serialize};

use super::error::{HierarchyError, all_of};
use super::reading::{USABLE, is_usable};
use super::scale::Scale;

/// More are nearly always a column of numbers or of ids, taken for classes by a slip.
const MOST_LABELS: usize = 10_000;

/// The answer for one document. A string converts to a class, a list of strings to labels, and an `f64` to a
/// number.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// One class of several.
    Class(String),
    /// Any number of labels.
    Labels(Vec<String>),
    /// A number.
    Number(f64),
}

impl From<String> for Target {
    fn from(class: String) -> Self {
        Self::Class(class)
    }
}

impl From<&str> for Target {
    fn from(class: &str) -> Self {
        Self::Class(class.to_owned())
    }
}

impl<T: Into<String>> From<Vec<T>> for Target {
    fn from(labels: Vec<T>) -> Self {
        Self::Labels(labels.into_iter().map(Into::into).collect())
    }
}

impl From<f64> for Target {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// A model's answer for one document.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The likeliest class, the labels that are likelier than not, or the number.
    pub target: Target,
    /// The probability of each of the model's [`labels`](crate::Hierarchy::labels). A number has none.
    pub probabilities: Vec<f64>,
}

/// Names are sorted, and an output stands for the name in its place.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outputs {
    Classes(Vec<String>),
    Labels(Vec<String>),
    Number(Scale),
}

impl Outputs {
    /// The first target decides the kind.
    pub fn of(targets: &[Target]) -> Result<Self, HierarchyError> {
        let fault = |cause: String| Err(HierarchyError::Training { cause });
        let outputs = match targets.first() {
            None => return fault("are none".into()),
            Some(Target::Class(_)) => {
                let classes = all_of("training", targets.iter().map(class_of))?;
                Self::Classes(sorted(classes))
            }
            Some(Target::Labels(_)) => {
                let labels = all_of("training", targets.iter().map(labels_of))?;
                Self::Labels(sorted(labels.into_iter().flatten()))
            }
            Some(Target::Number(_)) => {
                let numbers = all_of("training", targets.iter().map(number_of))?;
                Self::Number(Scale::of(numbers.into_iter()))
            }
        };
        match &outputs {
            Self::Classes(names) if names.len() == 1 => {
                fault(format!("are all of the class {:?}, and at least two classes are needed", names[0]))
            }
            Self::Labels(names) if names.is_empty() => fault("have no label".into()),
            Self::Number(scale) if !scale.varies() => fault("all have the same number".into()),
            _ if outputs.count() > MOST_LABELS => {
                fault(format!("have {} classes or labels, and the limit is {MOST_LABELS}", outputs.count()))
            }
            _ => Ok(outputs),
        }
    }

    pub fn names(&self) -> &[String] {
        match self {
            Self::Classes(names) | Self::Labels(names) => names,
            Self::Number(_) => &[],
        }
    }

    pub fn count(&self) -> usize {
        if matches!(self, Self::Number(_)) { 1 } else { self.names().len() }
    }

    pub fn class(&self, target: &Target) -> Result<usize, String> {
        self.place_of("class", class_of(target)?)
    }

    pub fn labels(&self, target: &Target) -> Result<Vec<bool>, String> {
        let mut present = vec![false; self.count()];
        for label in labels_of(target)? {
            present[self.place_of("label", label)?] = true;
        }
        Ok(present)
    }

    pub fn prediction(&self, outputs: &[f64]) -> Prediction {
        match self {
            Self::Classes(names) => {
                let chosen = Classes::choose(outputs);
                let odds = Vec::from_iter(outputs.iter().map(|logit| (logit - outputs[chosen]).exp()));
                let total: f64 = odds.iter().sum();
                let probabilities = odds.iter().map(|odds| odds / total).collect();
                Prediction { target: Target::Class(names[chosen].clone()), probabilities }
            }
            Self::Labels(names) => {
                let present = names.iter().zip(outputs).filter(|&(_, &logit)| logit > 0.0);
                let target = Target::Labels(present.map(|(name, _)| name.clone()).collect());
                Prediction { target, probabilities: outputs.iter().copied().map(probability).collect() }
            }
            Self::Number(scale) => {
                Prediction { target: Target::Number(scale.restore(outputs[0])), probabilities: Vec::new() }
            }
        }
    }

    fn place_of(&self, what: &str, name: &String) -> Result<usize, String> {
        let place = self.names().binary_search(name);
        place.map_err(|_| format!("has the {what} {name:?}, which no training document has"))
    }
}

fn sorted<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    BTreeSet::from_iter(names).into_iter().cloned().collect()
}

fn class_of(target: &Target) -> Result<&String, String> {
    match target {
        Target::Class(class) => Ok(class),
        _ => Err(other_kind(target, "a class")),
    }
}

fn labels_of(target: &Target) -> Result<&[String], String> {
    match target {
        Target::Labels(labels) => Ok(labels),
        _ => Err(other_kind(target, "a list of labels")),
    }
}

pub(super) fn number_of(target: &Target) -> Result<f64, String> {
    match *target {
        Target::Number(number) if is_usable(number) => Ok(number),
        Target::Number(number) => Err(format!("has the target {number:e}, where {USABLE} is needed")),
        _ => Err(other_kind(target, "a number")),
    }
}

fn other_kind(target: &Target, needed: &str) -> String {
    format!("has the target {target:?}, where {needed} is needed")
}
