//! The make-up member's features: a few counts of what a paper is made of.
//!
//! Lengths and rates count prose words only, so a PDF's tables and broken formulas barely move them. Links,
//! acknowledgements and mentions of code are not counted, since authors add them after acceptance.

use paper_corpus::Paper;
use rayon::prelude::*;

use serde::{Deserialize, Serialize};

use super::measures::{Census, MEASURES};
use super::reading::Reading;
use super::scale::Scale;
use crate::rater::rating::Usual;

/// Measures are held within this many standard deviations.
const CLIP: f64 = 3.0;

/// A measure by its place in [`MEASURES`]. It is stored by name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Known(usize);

impl TryFrom<String> for Known {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let place = MEASURES.iter().position(|(known, _)| *known == name);
        place
            .map(Self)
            .ok_or_else(|| format!("this release does not know the measure {name:?}; upgrade Paperlens"))
    }
}

impl From<Known> for String {
    fn from(known: Known) -> Self {
        MEASURES[known.0].0.to_owned()
    }
}

/// The measures, each with its spread among the training papers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Makeup(Vec<(Known, Scale)>);

/// One measure of one paper.
#[derive(Clone)]
pub(super) struct Count {
    pub name: &'static str,
    pub value: f64,
    /// In standard deviations from the training papers' mean.
    pub standard: f64,
}

impl Makeup {
    /// Also returns each paper's counts. Authors are never read.
    pub fn of(papers: &[&Paper], reading: &Reading) -> (Self, Vec<Vec<Count>>) {
        let measured = |paper: &&Paper| {
            let census = Census::of(paper, reading);
            MEASURES.iter().map(|&(_, measure)| census.take(measure)).collect()
        };
        let rows: Vec<Vec<f64>> = papers.par_iter().map(measured).collect();
        let scale = |at: usize| {
            let (_, measure) = MEASURES[at];
            let compressed = Vec::from_iter(rows.iter().map(|row| measure.compress(row[at])));
            (Known(at), Scale::of(&compressed))
        };
        let makeup = Self((0..MEASURES.len()).map(scale).collect());
        let counts = rows.iter().map(|row| makeup.counts_of(|at| row[at])).collect();
        (makeup, counts)
    }

    /// Each measure's quartiles in each class, from each paper's counts.
    pub fn usual(&self, counts: &[Vec<Count>], labels: &[bool]) -> Vec<Usual> {
        let quartiles = |at: usize, class: bool| {
            let in_class = counts.iter().zip(labels).filter(|&(_, &label)| label == class);
            let mut values = Vec::from_iter(in_class.map(|(counts, _)| counts[at].value));
            values.sort_by(f64::total_cmp);
            [1, 3].map(|quarters| values.get(quarters * values.len() / 4).copied().unwrap_or(0.0))
        };
        (0..self.width())
            .map(|at| Usual { accepted: quartiles(at, true), rejected: quartiles(at, false) })
            .collect()
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn counts(&self, paper: &Paper, reading: &Reading) -> Vec<Count> {
        let census = Census::of(paper, reading);
        self.counts_of(|at| census.take(MEASURES[at].1))
    }

    /// `value_of` takes a place in [`MEASURES`].
    fn counts_of(&self, value_of: impl Fn(usize) -> f64) -> Vec<Count> {
        let count = |&(Known(at), scale): &(Known, Scale)| {
            let (name, measure) = MEASURES[at];
            let value = value_of(at);
            Count { name, value, standard: standard(measure.compress(value), scale) }
        };
        self.0.iter().map(count).collect()
    }
}

fn standard(compressed: f64, scale: Scale) -> f64 {
    scale.standardise(compressed).clamp(-CLIP, CLIP)
}

#[cfg(test)]
mod tests {
    use paper_corpus::Section;

    use super::super::examples::{papers, reading};
    use super::*;

    fn counts(paper: &Paper) -> Vec<Count> {
        Makeup::of(&papers().0.iter().collect::<Vec<_>>(), &reading(&Section::ALL))
            .0
            .counts(paper, &reading(&Section::ALL))
    }

    #[test]
    fn measures_worked_by_hand() {
        let mut paper = Paper::new("p");
        paper.title = "Snails: A Study".to_owned();
        paper.methods =
            ["We see, in Figure <ref>, <math> or <math>.", "Table 1 x 0.5, 0.7", "We do see it now."]
                .map(str::to_owned)
                .into();
        let shares = counts(&paper);
        for (name, expected) in [
            ("words in the title", 3.0),
            ("colon in the title", 1.0),
            ("words in the methods", 10.0),
            ("words in the conclusion", 0.0),
            ("words a sentence", 5.0),
            ("letters a word", 2.7),
            ("share of distinct words", 0.8),
            ("sentences with maths", 1.0),
            ("mentions of figures", 1.0),
            ("mentions of tables", 0.0),
            ("\"we\" per 1,000 words", 200.0),
            ("commas per 1,000 words", 200.0),
        ] {
            assert_eq!(shares.iter().find(|measure| measure.name == name).unwrap().value, expected, "{name}");
        }
    }

    #[test]
    fn an_empty_or_a_wild_paper_is_held_at_the_clip() {
        let mut wild = Paper::new("wild");
        wild.methods = vec!["See the Theorem <ref>, we prove <math>,,,,".repeat(20); 200];
        for paper in [wild, Paper::new("empty")] {
            assert_eq!(counts(&paper).iter().map(|count| count.standard.abs()).fold(0.0, f64::max), CLIP);
        }
    }
}
