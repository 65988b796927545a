//! A stacked rating, traced back to its members and to the paper's words.

use std::collections::BTreeMap;

use mhcnn::{Attention, Cut};
use paper_corpus::{Paper, Section};
use paper_train::probability;
use rayon::prelude::*;

use super::fitted::Fitted;
use super::network::Networks;
use super::stack::Stacked;
use super::text::Text;
use crate::rater::neural::attend;
use crate::rater::rating::Verdict;
use crate::{Explanation, Share};

/// Each network's attention in one paper, and what it left unread.
type Attended<'a> = [&'a (Attention, Cut)];

impl Stacked {
    pub fn verdicts(&self, papers: &[&Paper], sections: &[Section]) -> Vec<Verdict> {
        let networks = self.networks().into_iter().flat_map(|networks| &networks.0);
        let by_model: Vec<_> = networks.map(|(model, _)| attend(model, papers)).collect();
        let verdict = |(at, paper): (usize, &&Paper)| {
            self.verdict(paper, &by_model.iter().map(|papers| &papers[at]).collect::<Vec<_>>(), sections)
        };
        papers.par_iter().enumerate().map(verdict).collect()
    }

    fn verdict(&self, paper: &Paper, attended: &Attended, sections: &[Section]) -> Verdict {
        let score = |(_, member): &(_, Fitted)| match member {
            // The attention came with the scores, so the networks need not run again.
            Fitted::Mhcnn(networks) => mean_vote(networks, attended),
            _ => member.scores(&[paper])[0],
        };
        let row = Vec::from_iter(self.members.iter().map(score));
        let weighed = self.combiner.shares(&row).into_iter().zip(self.combiner.slopes());

        let mut explanation = Explanation { baseline: self.combiner.intercept(), ..Explanation::default() };
        for ((name, member), (share, slope)) in self.members.iter().zip(weighed) {
            match member {
                Fitted::Mhcnn(_) => {
                    for (attention, _) in attended {
                        explanation.spread(attention, share / attended.len() as f64);
                    }
                }
                Fitted::Ngrams(text) => {
                    share_among_words(text, paper, share, slope, &mut explanation);
                    explanation.phrases = text.strongest_phrases(paper, slope);
                }
                Fitted::Authors(_) if !sections.contains(&Section::Authors) => continue,
                Fitted::Authors(_) if paper.authors.is_empty() => {}
                Fitted::Authors(_) => {
                    explanation.sections.entry(Section::Authors).or_default().log_odds += share
                }
                Fitted::Makeup(text) => {
                    let weigh = |count: Share| Share { log_odds: slope * count.log_odds, ..count };
                    explanation.counts.extend(text.count_shares(paper).map(weigh));
                }
            }
            explanation.members.push(Share::new(name, share));
        }
        Verdict {
            probability: probability(self.combiner.score(&row)),
            sections: section_weights(&explanation, self.weighs_sections_by_share),
            cut: attended.first().map_or_else(Cut::default, |(_, cut)| *cut),
            explanation,
        }
    }
}

fn mean_vote(networks: &Networks, attended: &Attended) -> f64 {
    let votes = attended.iter().zip(&networks.0);
    votes
        .map(|((attention, _), (_, scale))| scale.standardise(attention.log_odds) / attended.len() as f64)
        .sum()
}

/// A member's share is measured from the average paper's, so each word bears its part of that average.
fn share_among_words(text: &Text, paper: &Paper, share: f64, slope: f64, explanation: &mut Explanation) {
    let words = text.token_shares(paper);
    let offset = (share - slope * words.iter().map(|word| word.share).sum::<f64>()) / words.len() as f64;
    for word in words {
        explanation.add_to_word(word.section, word.sentence, word.token, slope * word.share + offset);
    }
}

/// Each section's part of all the evidence, for or against; equal parts if there is none.
fn section_weights(explanation: &Explanation, by_share: bool) -> BTreeMap<Section, f64> {
    let evidence = explanation.sections.iter().map(|(&section, shares)| {
        let in_words: f64 = shares.words.iter().flatten().map(|&share| f64::from(share.abs())).sum();
        let amount = shares.log_odds.abs().max(if by_share { 0.0 } else { in_words });
        (section, amount.max(f64::MIN_POSITIVE))
    });
    let total: f64 = evidence.clone().map(|(_, amount)| amount).sum();
    evidence.map(|(section, amount)| (section, amount / total)).collect()
}
