//! A paper's rating, and what it rests on.

use std::collections::BTreeMap;

use mhcnn::{Attention, Cut};
use paper_corpus::Section;
use serde::{Deserialize, Serialize};

/// A paper's rating. It serialises as a line of `paperlens rate --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The paper's id.
    pub id: String,
    /// The probability of acceptance.
    pub probability: f64,
    /// How much each section counted, summing to one. For MHCNN it is the attention, and for `stacked` the size
    /// of the section's share, whichever way that points. Baselines give none.
    pub sections: BTreeMap<Section, f64>,
    /// What MHCNN's limits left unread.
    pub cut: Cut,
    /// Reasons to doubt this rating more than others.
    pub warnings: Vec<String>,
    /// The model's [`name`](crate::Rater::name).
    pub model: String,
    /// How many in a hundred of the model's own papers it rated lower, when it had not learned from them. A model
    /// file from before there were percentiles gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentile: Option<u8>,
    /// The reviewers' mean score to expect, on the scale of the model's latest year, if it learned from scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Where the probability comes from.
    #[serde(skip)]
    pub explanation: Explanation,
}

/// A rating taken apart into shares of its log-odds. A positive share speaks for acceptance.
///
/// A phrase's share goes to its words in equal parts. MHCNN's is spread by its attention, which shows where it looked
/// and not what each word caused.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The log-odds of a paper about which nothing is known.
    pub baseline: f64,
    /// Each member's share. With the baseline they add up to the rating's log-odds.
    pub members: Vec<Share>,
    /// The make-up member's share, count by count.
    pub counts: Vec<Share>,
    /// The phrases that add or take most, largest first. None is made of function words alone.
    pub phrases: Vec<Phrase>,
    /// The shares that can be traced to the paper's sections.
    pub sections: BTreeMap<Section, SectionShares>,
}

/// Something's share of the log-odds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Share {
    /// What it is.
    pub name: &'static str,
    /// Its value in this paper, if it is a count.
    pub value: Option<f64>,
    /// What it adds to the log-odds.
    pub log_odds: f64,
    /// That count among the model's own papers, if its file says.
    pub(crate) usual: Option<Usual>,
}

impl Share {
    pub(crate) fn new(name: &'static str, log_odds: f64) -> Self {
        Self { name, value: None, log_odds, usual: None }
    }
}

/// The range that holds the middle half of each class's papers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usual {
    pub accepted: [f64; 2],
    pub rejected: [f64; 2],
}

/// A phrase of the paper that the n-gram member weighs.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Phrase {
    /// Its words, in lower case but for the first of a sentence.
    pub text: String,
    /// What it adds to the log-odds, however often the paper says it.
    pub log_odds: f64,
}

/// A section's share of the log-odds.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SectionShares {
    /// The whole section's.
    pub log_odds: f64,
    /// That of each token of each sentence, by the rater's [`tokenizer`](crate::RaterConfig::tokenizer). A list
    /// ends where the model stopped reading, and the authors have none.
    pub words: Vec<Vec<f32>>,
}

impl Explanation {
    pub(crate) fn add_to_word(&mut self, section: Section, sentence: usize, word: usize, log_odds: f64) {
        let shares = self.sections.entry(section).or_default();
        shares.log_odds += log_odds;
        if shares.words.len() <= sentence {
            shares.words.resize(sentence + 1, Vec::new());
        }
        let words = &mut shares.words[sentence];
        if words.len() <= word {
            words.resize(word + 1, 0.0);
        }
        words[word] += log_odds as f32;
    }

    /// Spreads `log_odds` over the paper in proportion to the attention.
    pub(crate) fn spread(&mut self, attention: &Attention, log_odds: f64) {
        for section in &attention.sections {
            let share = log_odds * f64::from(section.weight);
            if section.sentences.is_empty() {
                self.sections.entry(section.section).or_default().log_odds += share;
            }
            for sentence in &section.sentences {
                // From the last word, so that the list grows once.
                for (word, &weight) in sentence.words.iter().enumerate().rev() {
                    self.add_to_word(
                        section.section,
                        sentence.index,
                        word,
                        share * f64::from(sentence.weight * weight),
                    );
                }
            }
        }
    }
}

/// What a model says of one paper.
pub(crate) struct Verdict {
    pub probability: f64,
    pub sections: BTreeMap<Section, f64>,
    pub cut: Cut,
    pub explanation: Explanation,
}

pub(crate) fn log_odds(probability: f64) -> f64 {
    let probability = probability.clamp(1e-12, 1.0 - 1e-12);
    (probability / (1.0 - probability)).ln()
}
