//! A stacked rating, traced back to its members and to the paper's words.

use std::collections::BTreeMap;

use mhcnn::{Attention, Cut};
use paper_corpus::{Paper, Section};
use paper_train::probability;
use rayon::prelude::*;

use super::stack::{MEMBERS, Stacked};
use crate::rater::neural::attend;
use crate::rater::rating::Verdict;
use crate::{Explanation, Share};

impl Stacked {
    pub fn verdicts(&self, papers: &[&Paper], sections: &[Section]) -> Vec<Verdict> {
        let by_model: Vec<_> = self.networks.0.iter().map(|(model, _)| attend(model, papers)).collect();
        let verdict = |(at, paper): (usize, &&Paper)| {
            self.verdict(paper, &by_model.iter().map(|papers| &papers[at]).collect::<Vec<_>>(), sections)
        };
        papers.par_iter().enumerate().map(verdict).collect()
    }

    fn verdict(&self, paper: &Paper, attended: &[&(Attention, Cut)], sections: &[Section]) -> Verdict {
        let votes = attended.iter().zip(&self.networks.0);
        let votes = votes.map(|((attention, _), (_, scale))| {
            scale.standardise(attention.log_odds) / attended.len() as f64
        });
        let row = self.row(paper, votes.sum());
        let (shares, slopes) = (self.combiner.shares(&row), self.combiner.slopes());
        let reads_authors = sections.contains(&Section::Authors);

        let members =
            MEMBERS.into_iter().zip(&shares).filter(|&(name, _)| name != "authors" || reads_authors);
        let mut explanation = Explanation {
            baseline: self.combiner.intercept(),
            members: members.map(|(name, &log_odds)| Share { name, value: None, log_odds }).collect(),
            counts: self
                .text
                .count_shares(paper)
                .map(|count| Share { log_odds: slopes[3] * count.log_odds, ..count })
                .collect(),
            sections: BTreeMap::new(),
        };
        for (attention, _) in attended {
            explanation.spread(attention, shares[0] / attended.len() as f64);
        }
        // A member's share is measured from the average paper's, so each word bears its part of that average.
        let words = self.text.token_shares(paper);
        let offset =
            (shares[1] - slopes[1] * words.iter().map(|word| word.share).sum::<f64>()) / words.len() as f64;
        for word in words {
            explanation.add_to_word(word.section, word.sentence, word.token, slopes[1] * word.share + offset);
        }
        if reads_authors && !paper.authors.is_empty() {
            explanation.sections.entry(Section::Authors).or_default().log_odds += shares[2];
        }
        let (probability, cut) = (probability(self.combiner.score(&row)), attended[0].1);
        Verdict { probability, sections: section_weights(&explanation), cut, explanation }
    }
}

/// Each section's part of all the evidence, for or against; equal parts if there is none.
fn section_weights(explanation: &Explanation) -> BTreeMap<Section, f64> {
    let evidence = explanation.sections.iter().map(|(&section, shares)| {
        let in_words: f64 = shares.words.iter().flatten().map(|&share| f64::from(share.abs())).sum();
        (section, in_words.max(shares.log_odds.abs()).max(f64::MIN_POSITIVE))
    });
    let total: f64 = evidence.clone().map(|(_, amount)| amount).sum();
    evidence.map(|(section, amount)| (section, amount / total)).collect()
}
