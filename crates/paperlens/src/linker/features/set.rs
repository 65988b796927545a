//! The features of one linker, and their values in a paper.

use super::catalogue::Feature;
use super::pair::Case;
use crate::linker::citing::Citing;
use crate::linker::meanings::Meanings;

/// Features with their names, in the order of the ranker's weights.
#[derive(Debug, Clone)]
pub(in crate::linker) struct Features(pub Vec<(&'static str, Feature)>);

impl Features {
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }

    pub fn need_networks(&self) -> bool {
        self.0.iter().any(|(_, feature)| matches!(feature, Feature::MatchPyramid))
    }

    /// The length of a row without an encoder's values.
    pub fn width(&self, profiles: usize) -> usize {
        self.0.len() + profiles * self.priors().count()
    }

    /// The places of the features that each profile weighs anew.
    fn priors(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&at| matches!(self.0[at].1, Feature::Sentence(_)))
    }

    /// For each citance in turn, what `of_row` makes of each sentence's row: the features, then those of the sentence
    /// alone times each of the profiles' `factors`, then any `meanings`. `matches` has MatchPyramid's scores of each
    /// citance's shortlist, and those are empty if there are no networks.
    pub fn rows<T>(
        &self,
        citing: &Citing,
        matches: &[Vec<f64>],
        factors: &[f64],
        meanings: Option<&Meanings>,
        of_row: impl Fn(&[f64]) -> T,
    ) -> impl Iterator<Item = Vec<T>> {
        let priors = Vec::from_iter(self.priors());
        let paper = citing.paper;
        let of_paper = |&(_, feature): &(_, Feature)| match feature {
            Feature::Sentence(values) => values(paper),
            _ => Vec::new(),
        };
        let mut columns = Vec::from_iter(self.0.iter().map(of_paper));
        citing.queries.iter().zip(matches).enumerate().map(move |(citance, (query, matches))| {
            let measures = &*citing.measures(query);
            for (column, (_, feature)) in columns.iter_mut().zip(&self.0) {
                match feature {
                    Feature::Pair(values) => *column = values(&Case { paper, citing, query, measures }),
                    Feature::Sentence(_) => {}
                    Feature::MatchPyramid => {
                        *column = vec![0.0; paper.sentences.len()];
                        query.shortlist.iter().zip(matches).for_each(|(&at, &score)| column[at] = score);
                    }
                }
            }
            let mut row = Vec::new();
            let of_sentence = |at: usize| {
                row.clear();
                row.extend(columns.iter().map(|column| column[at]));
                for factor in factors {
                    row.extend(priors.iter().map(|&prior| factor * columns[prior][at]));
                }
                row.extend(meanings.iter().flat_map(|meanings| meanings[citance][at]).map(f64::from));
                of_row(&row)
            };
            (0..paper.sentences.len()).map(of_sentence).collect()
        })
    }
}
