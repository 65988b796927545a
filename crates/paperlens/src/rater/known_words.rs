//! The words that a rater's training papers use, to tell text that it knows nothing about.

use paper_corpus::{Paper, Section, Vocabulary};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::RaterConfig;

/// Few enough that everyday English, which turns up in some paper or other, is not among them.
const WORDS: usize = 4_000;
/// The share of real papers that may be warned of.
const FALSE_ALARMS: f64 = 0.004;
/// A paper within this much of the median share is never odd, however alike the validation papers are.
const LEEWAY: f64 = 0.15;

/// In less text one odd word decides the share, so it is judged only if little of it is known.
const FEWEST_LETTERS: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct KnownWords {
    words: Vocabulary,
    /// The median share of a validation paper's letters that lie in those words.
    usual: f64,
    /// The least share that passes.
    least: f64,
}

impl KnownWords {
    pub fn of(train: &[&Paper], validation: &[&Paper], config: &RaterConfig) -> Self {
        let text = Vec::from_iter(train.iter().flat_map(|paper| sentences(paper, config)));
        let words = Vocabulary::of_sentences(&text, config.tokenizer, WORDS, 2);
        let mut known = Self { words, usual: 0.0, least: 0.0 };
        let mut shares: Vec<f64> =
            validation.par_iter().filter_map(|paper| known.share(paper, config)).collect();
        shares.sort_by(f64::total_cmp);
        if let Some(&median) = shares.get(shares.len() / 2) {
            known.usual = median;
            known.least = shares[(FALSE_ALARMS * shares.len() as f64) as usize].min(median - LEEWAY);
        }
        known
    }

    pub fn warning(&self, paper: &Paper, config: &RaterConfig) -> Option<String> {
        let share = self.share(paper, config).filter(|&share| share < self.least)?;
        Some(format!(
            "the model does not know such text, so the rating means little: {:.0}% of it is in words that its \
             training papers use, against {:.0}% of a usual paper",
            100.0 * share,
            100.0 * self.usual
        ))
    }

    /// Letters are counted, since any English is half short words, and a tokeniser may skip a whole script.
    fn share(&self, paper: &Paper, config: &RaterConfig) -> Option<f64> {
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).count();
        let mut all = 0;
        let mut known = 0;
        for sentence in sentences(paper, config) {
            let tokens = config.tokenizer.tokens(sentence);
            let found = tokens.filter(|token| self.words.id(&token.text) != Vocabulary::UNKNOWN);
            known += found.map(|token| letters(&sentence[token.span])).sum::<usize>();
            all += letters(sentence);
        }
        (all >= FEWEST_LETTERS || 4 * known < all).then(|| known as f64 / all as f64)
    }
}

fn sentences<'a>(paper: &'a Paper, config: &RaterConfig) -> impl Iterator<Item = &'a str> {
    let read = config.sections.iter().filter(|&&section| section != Section::Authors);
    read.flat_map(|&section| paper.section(section)).map(String::as_str)
}
