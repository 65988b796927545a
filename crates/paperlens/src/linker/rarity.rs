//! How few papers use a term. One paper's own counts cannot tell its special words from those of the whole field.

use std::collections::BTreeMap;

use paper_corpus::scisumm::Topic;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::LinkerConfig;
use super::text::{Text, distinct};

/// The weight of a term that every paper has.
const FLOOR: f64 = 0.1;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Rarity {
    papers: u32,
    /// The training papers that have each term. Below two, it makes no difference.
    counts: BTreeMap<String, u32>,
}

impl Rarity {
    pub fn of(topics: &[&Topic], config: &LinkerConfig) -> Self {
        let terms = |topic: &&Topic| {
            distinct(
                topic.reference.sentences.iter().flat_map(|sentence| Text::new(&sentence.text, config).terms),
            )
        };
        let mut counts = BTreeMap::new();
        for term in topics.par_iter().flat_map_iter(terms).collect::<Vec<_>>() {
            *counts.entry(term).or_default() += 1;
        }
        counts.retain(|_, count| *count >= 2);
        Self { papers: topics.len() as u32, counts }
    }

    /// The weight of a term of a new paper.
    pub fn weight(&self, term: &str) -> f64 {
        self.weight_without(term, 0)
    }

    /// The weight of a term of a training paper, as if that paper were new.
    pub fn held_out_weight(&self, term: &str) -> f64 {
        self.weight_without(term, 1)
    }

    fn weight_without(&self, term: &str, own: u32) -> f64 {
        let others = |count: u32| f64::from(count.saturating_sub(own).max(1));
        let users = others(*self.counts.get(term).unwrap_or(&0));
        let papers = others(self.papers) + 1.0;
        FLOOR + ((papers / users).ln() / papers.ln()).max(0.0).sqrt()
    }
}
