//! A sentence or a citance, in the forms that are compared.

use std::borrow::Cow;

use paper_corpus::scisumm::{Topic, terms_by, with_placeholders};
use paper_text::prose::normalise_as_first_release;

use super::LinkerConfig;

/// What is read of one sentence or citance. It bounds the work on text that was never split into sentences.
const MAX_BYTES: usize = 4000;
const GRAM_LETTERS: usize = 4;

#[derive(Clone)]
pub(crate) struct Text {
    /// Every token, with placeholders for citations and the like.
    pub words: Vec<String>,
    /// The stems of the content words.
    pub terms: Vec<String>,
    /// The terms without spaces, which a PDF's text has in the wrong places.
    letters: String,
    pub has_percent: bool,
}

impl Text {
    pub fn new(text: &str, config: &LinkerConfig) -> Self {
        let tokenizer = config.tokenizer;
        let text = if config.later_placeholders {
            as_read(text)
        } else {
            normalise_as_first_release(start_of(text))
        };
        let terms = terms_by(&text, tokenizer);
        let words = tokenizer.tokens(&text).map(|token| token.text.into_owned()).collect();
        Self { words, letters: terms.concat(), terms, has_percent: text.contains('%') }
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn grams(&self) -> impl Iterator<Item = &str> {
        let bounds = || self.letters.char_indices().map(|(at, _)| at).chain([self.letters.len()]);
        bounds().zip(bounds().skip(GRAM_LETTERS)).map(|(start, end)| &self.letters[start..end])
    }

    pub fn term_pairs(&self) -> impl Iterator<Item = String> {
        self.terms.windows(2).map(|pair| pair.join(" "))
    }

    pub fn word_triples(&self) -> impl Iterator<Item = String> {
        self.words.windows(3).map(|triple| triple.join(" "))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &String> {
        self.terms
            .iter()
            .filter(|term| term.len() > 1 && term.contains(|letter: char| letter.is_ascii_digit()))
    }
}

/// The part of a sentence or a citance that is compared, with placeholders for citations and the like.
pub(super) fn as_read(text: &str) -> Cow<'_, str> {
    with_placeholders(start_of(text))
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

pub(crate) fn texts(topic: &Topic) -> Vec<&str> {
    topic.citances.iter().map(|citance| citance.text.as_str()).collect()
}

pub(super) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
