//! A document taken apart by a model's fields, before any vocabulary is known.

use std::borrow::Cow;
use std::collections::HashSet;

use paper_text::Tokenizer;

use super::document::{Document, Value};
use crate::network::{Field, FieldKind, HierarchyConfig};

/// Words, their square root, different words, and sentences.
const LENGTHS_OF_A_FIELD: usize = 4;
/// Keeps sums of squares finite.
const LARGEST_NUMBER: f64 = 1e100;

/// Each list follows its field's place in the settings.
#[derive(Default)]
pub(super) struct Reading<'a> {
    pub texts: Vec<(usize, Cow<'a, [String]>)>,
    pub lists: Vec<(usize, &'a [String])>,
    /// The fields of numbers and the lengths, in the fields' order.
    pub numbers: Vec<f64>,
}

impl<'a> Reading<'a> {
    /// The error goes on from "the document".
    pub fn of(document: &'a Document, config: &HierarchyConfig) -> Result<Self, String> {
        let mut reading = Self::default();
        for (index, Field { name, kind }) in config.fields.iter().enumerate() {
            let value = document.values.get(name).ok_or_else(|| {
                format!("lacks the field {name:?}; it has {:?}", Vec::from_iter(document.values.keys()))
            })?;
            let sentences = match (kind, value) {
                (FieldKind::Sentence, Value::Text(text)) => Cow::Borrowed(std::slice::from_ref(text)),
                (FieldKind::Sentence, Value::Sentences(all)) => Cow::Owned(vec![all.join(" ")]),
                (FieldKind::Text, Value::Text(text)) => Cow::Owned(config.tokenizer.sentences(text)),
                (FieldKind::Text, Value::Sentences(all)) => Cow::Borrowed(all.as_slice()),
                (FieldKind::Names, Value::Names(names)) => {
                    reading.lists.push((index, names));
                    continue;
                }
                (&FieldKind::Numbers(count), Value::Numbers(numbers)) => {
                    check_numbers(name, numbers, count)?;
                    reading.numbers.extend(numbers);
                    continue;
                }
                (FieldKind::Names, _) => return Err(format!("must have names in the field {name:?}")),
                (FieldKind::Numbers(_), _) => return Err(format!("must have numbers in the field {name:?}")),
                _ => return Err(format!("must have text in the field {name:?}")),
            };
            if config.lengths {
                reading.numbers.extend(lengths(&sentences, config.tokenizer));
            }
            reading.texts.push((index, sentences));
        }
        Ok(reading)
    }

    /// How many [`numbers`](Self::numbers) each document has.
    pub fn count_numbers(config: &HierarchyConfig) -> usize {
        let of_field = |field: &Field| match field.kind {
            FieldKind::Numbers(count) => count,
            _ if config.lengths && field.has_words() => LENGTHS_OF_A_FIELD,
            _ => 0,
        };
        config.fields.iter().map(of_field).sum()
    }

    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().flat_map(|(_, sentences)| sentences.iter().map(String::as_str))
    }

    pub fn name_keys(&self, tokenizer: Tokenizer) -> impl Iterator<Item = String> {
        let names = self.lists.iter().flat_map(|(_, names)| names.iter());
        names.map(move |name| tokenizer.name_key(name)).filter(|key| !key.is_empty())
    }
}

fn check_numbers(field: &str, numbers: &[f64], count: usize) -> Result<(), String> {
    if numbers.len() != count {
        return Err(format!("must have {count} numbers in the field {field:?}, but has {}", numbers.len()));
    }
    match numbers.iter().find(|number| !is_usable(**number)) {
        Some(number) => Err(format!("has {number:e} in the field {field:?}, where {USABLE} is needed")),
        None => Ok(()),
    }
}

pub(super) const USABLE: &str = "a finite number within ±1e100";

pub(super) fn is_usable(number: f64) -> bool {
    number.abs() <= LARGEST_NUMBER
}

/// They count the whole field, also what lies beyond the network's limits.
fn lengths(sentences: &[String], tokenizer: Tokenizer) -> [f64; LENGTHS_OF_A_FIELD] {
    let words =
        Vec::from_iter(sentences.iter().flat_map(|text| tokenizer.tokens(text)).map(|token| token.text));
    let different = HashSet::<&str>::from_iter(words.iter().map(AsRef::as_ref)).len() as f64;
    let count = words.len() as f64;
    [count.ln_1p(), count.sqrt(), different.ln_1p(), (sentences.len() as f64).ln_1p()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lengths_follow_the_fields() {
        let config = HierarchyConfig::new([Field::numbers("size", 2), Field::text("body")]);
        let document =
            Document::new().with_sentences("body", ["a b a", "c"]).with_numbers("size", [7.0, -1.0]);
        let reading = Reading::of(&document, &config).unwrap();
        let expected = [7.0, -1.0, 5f64.ln(), 2.0, 4f64.ln(), 3f64.ln()];
        assert_eq!(Reading::count_numbers(&config), expected.len());
        assert!(
            reading.numbers.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12),
            "{:?}",
            reading.numbers
        );
    }
}
