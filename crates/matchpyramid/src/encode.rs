//! Sentences to numbers.

use std::borrow::Cow;

use paper_text::Vocabulary;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::config::MatchPyramidConfig;
use crate::rarity::Frequencies;

/// A pair of sentences as one model reads it, from [`MatchPyramid::encode`](crate::MatchPyramid::encode).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EncodedPair {
    /// A known word's id. The pair's unknown words are numbered on from the vocabulary's end, so equal
    /// numbers are equal words.
    pub(crate) sides: [Vec<u32>; 2],
    /// The same words' rows in the embedding tables.
    pub(crate) rows: [Vec<u32>; 2],
    /// For each left word, the training sentences that hold it; empty unless the model weighs rarity.
    pub(crate) frequencies: Vec<u32>,
}

impl EncodedPair {
    /// The words read of both sentences.
    pub fn tokens(&self) -> usize {
        self.sides[0].len() + self.sides[1].len()
    }
}

/// The settings and the words that they led to: all of a model but its parameters.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    pub config: MatchPyramidConfig,
    pub words: Vocabulary,
    /// There if the settings weigh rarity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frequencies: Option<Frequencies>,
}

impl Lexicon {
    /// A sentence counts once, however many pairs it is in.
    pub fn new(config: &MatchPyramidConfig, pairs: &[(&str, &str)]) -> Self {
        let mut sentences: Vec<&str> = pairs.iter().flat_map(|&(left, right)| [left, right]).collect();
        sentences.sort_unstable();
        sentences.dedup();
        let words_of = |sentence: &&str| {
            let mut words = Vec::new();
            each_word(config, sentence, |word| words.push(word.to_owned()));
            words
        };
        let sentences: Vec<Vec<String>> = sentences.par_iter().with_min_len(32).map(words_of).collect();
        let entries = sentences.iter().flatten().map(|word| entry(config, word));
        Self {
            config: config.clone(),
            words: Vocabulary::build(entries, config.word_vocabulary, config.min_count),
            frequencies: config.weighs_rarity().then(|| Frequencies::of(&sentences)),
        }
    }

    pub fn encode(&self, left: &str, right: &str) -> EncodedPair {
        let mut unknown = Vec::<String>::new();
        let mut number = |word: &str| match self.words.id(word) {
            Vocabulary::UNKNOWN => {
                let place = unknown.iter().position(|seen| seen == word).unwrap_or_else(|| {
                    unknown.push(word.to_owned());
                    unknown.len() - 1
                });
                (self.words.len() + place) as u32
            }
            id => id,
        };
        let mut pair =
            EncodedPair { sides: Default::default(), rows: Default::default(), frequencies: Vec::new() };
        for (side, sentence) in [left, right].into_iter().enumerate() {
            each_word(&self.config, sentence, |word| {
                let number = number(word);
                pair.sides[side].push(number);
                pair.rows[side].push(self.shared_row(word).unwrap_or_else(|| self.row(number)));
                if let (0, Some(frequencies)) = (side, &self.frequencies) {
                    pair.frequencies.push(frequencies.sentences_with(word));
                }
            });
        }
        pair
    }

    pub fn encode_all(&self, pairs: &[(&str, &str)]) -> Vec<EncodedPair> {
        pairs.par_iter().with_min_len(32).map(|(left, right)| self.encode(left, right)).collect()
    }

    /// The rows of an embedding table.
    pub fn rows(&self) -> usize {
        self.words.len() + self.config.spare_vectors
    }

    /// The row that a word with digits shares with the others of its shape.
    fn shared_row(&self, word: &str) -> Option<u32> {
        let Cow::Owned(shape) = entry(&self.config, word) else { return None };
        Some(self.words.id(&shape)).filter(|&id| id != Vocabulary::UNKNOWN)
    }

    /// The table's row for a number of an [`EncodedPair`].
    fn row(&self, number: u32) -> u32 {
        let known = self.words.len() as u32;
        let spare = self.config.spare_vectors as u32;
        match number.checked_sub(known) {
            None => number,
            Some(place) => place.checked_rem(spare).map_or(Vocabulary::UNKNOWN, |spare| known + spare),
        }
    }
}

/// How the vocabulary spells a word.
fn entry<'a>(config: &MatchPyramidConfig, word: &'a str) -> Cow<'a, str> {
    let is_digit = |character: char| character.is_ascii_digit();
    if config.digits_alike && word.contains(is_digit) {
        word.replace(is_digit, "0").into()
    } else {
        word.into()
    }
}

pub(crate) fn each_word(config: &MatchPyramidConfig, sentence: &str, mut visit: impl FnMut(&str)) {
    let rules = config.tokenizer;
    let text = if config.ascii { rules.fold_to_ascii(sentence) } else { Cow::Borrowed(sentence) };
    for token in rules.tokens(&text).take(config.max_words) {
        if config.stem { visit(&rules.stem(&token.text)) } else { visit(&token.text) }
    }
}

/// Counts only, because a module prints its fields.
impl std::fmt::Debug for Lexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Lexicon({} words)", self.words.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lexicon(change: impl FnOnce(&mut MatchPyramidConfig)) -> Lexicon {
        let mut config = MatchPyramidConfig::pang();
        change(&mut config);
        Lexicon::new(&config, &[("cats purr", "cats nap"), ("cats purr", "dogs nap")])
    }

    #[test]
    fn unknown_words_match_themselves_and_no_other() {
        // "purr" is in two pairs but one sentence, so only "cats" and "nap" occur twice.
        let lexicon = lexicon(|config| config.spare_vectors = 2);
        let pair = lexicon.encode("Cats purr, owls nap", "owls hoot");
        assert_eq!(pair.sides, [vec![1, 3, 4, 2], vec![4, 5]]);
        assert_eq!([1, 2, 3, 4, 5].map(|number| lexicon.row(number)), [1, 2, 3, 4, 3]);
        assert_eq!(lexicon.rows(), 5);
    }

    #[test]
    fn without_spare_vectors_unknown_words_share_one() {
        let lexicon = lexicon(|config| config.spare_vectors = 0);
        assert_eq!([2, 3, 9].map(|number| lexicon.row(number)), [2, 0, 0]);
    }

    #[test]
    fn numbers_of_one_shape_share_a_vector_but_do_not_match() {
        let config = MatchPyramidConfig::pang().with_digits_alike(true).with_spare_vectors(0);
        let pair = Lexicon::new(&config, &[("in 1984", "by 2001")]).encode("1066 7", "1984 1066");
        assert_eq!(pair.sides, [vec![2, 3], vec![4, 2]]);
        assert_eq!(pair.rows, [vec![1, 0], vec![1, 1]]);
    }

    #[test]
    fn stemming_folding_and_the_length_cap_apply() {
        let lexicon = lexicon(|config| (config.stem, config.ascii, config.max_words) = (true, true, 2));
        assert_eq!(lexicon.encode("cát napping twice", "").sides, [vec![1, 2], vec![]]);
    }
}
