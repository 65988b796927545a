//! Sentences to numbers.

use std::borrow::Cow;

use paper_corpus::{Vocabulary, fold_to_ascii, stem, tokens};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::MatchPyramidConfig;

/// A pair of sentences as one model reads it, from [`MatchPyramid::encode`](crate::MatchPyramid::encode).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EncodedPair {
    /// A known word's id. The pair's unknown words are numbered on from the vocabulary's end, so equal
    /// numbers are equal words.
    pub(crate) sides: [Vec<u32>; 2],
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
}

impl Lexicon {
    /// A sentence counts once, however many pairs it is in.
    pub fn new(config: &MatchPyramidConfig, pairs: &[(&str, &str)]) -> Self {
        let mut sentences: Vec<&str> = pairs.iter().flat_map(|&(left, right)| [left, right]).collect();
        sentences.sort_unstable();
        sentences.dedup();
        let mut all = Vec::new();
        for sentence in sentences {
            each_word(config, sentence, |word| all.push(word.to_owned()));
        }
        Self {
            config: config.clone(),
            words: Vocabulary::build(all, config.word_vocabulary, config.min_count),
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
        let sides = [left, right].map(|sentence| {
            let mut numbers = Vec::new();
            each_word(&self.config, sentence, |word| numbers.push(number(word)));
            numbers
        });
        EncodedPair { sides }
    }

    pub fn encode_all(&self, pairs: &[(&str, &str)]) -> Vec<EncodedPair> {
        pairs.par_iter().with_min_len(32).map(|(left, right)| self.encode(left, right)).collect()
    }

    /// The rows of an embedding table.
    pub fn rows(&self) -> usize {
        self.words.len() + self.config.spare_vectors
    }

    /// The table's row for a number of an [`EncodedPair`].
    pub fn row(&self, number: u32) -> u32 {
        let (known, spare) = (self.words.len() as u32, self.config.spare_vectors as u32);
        match number.checked_sub(known) {
            None => number,
            Some(place) => place.checked_rem(spare).map_or(Vocabulary::UNKNOWN, |spare| known + spare),
        }
    }
}

fn each_word(config: &MatchPyramidConfig, sentence: &str, mut visit: impl FnMut(&str)) {
    let text = if config.ascii { fold_to_ascii(sentence) } else { Cow::Borrowed(sentence) };
    for token in tokens(&text).take(config.max_words) {
        if config.stem { visit(&stem(&token.text)) } else { visit(&token.text) }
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
    fn stemming_folding_and_the_length_cap_apply() {
        let lexicon = lexicon(|config| (config.stem, config.ascii, config.max_words) = (true, true, 2));
        assert_eq!(lexicon.encode("cát napping twice", "").sides, [vec![1, 2], vec![]]);
    }
}
