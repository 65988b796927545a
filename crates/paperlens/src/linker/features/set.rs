//! The features of one linker, and their values in a paper.

use super::catalogue::Feature;
use super::pair::Case;
use crate::linker::citing::Citing;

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

    /// For each citance in turn, one row for each sentence. `matches` has MatchPyramid's scores of each citance's
    /// shortlist, and those are empty if there are no networks.
    pub fn rows(&self, citing: &Citing, matches: &[Vec<f64>]) -> impl Iterator<Item = Vec<Vec<f64>>> {
        let paper = citing.paper;
        let of_paper = |&(_, feature): &(_, Feature)| match feature {
            Feature::Sentence(values) => values(paper),
            _ => Vec::new(),
        };
        let mut columns = Vec::from_iter(self.0.iter().map(of_paper));
        citing.queries.iter().zip(matches).map(move |(query, matches)| {
            for (column, (_, feature)) in columns.iter_mut().zip(&self.0) {
                match feature {
                    Feature::Pair(values) => *column = values(&Case { paper, citing, query }),
                    Feature::Sentence(_) => {}
                    Feature::MatchPyramid => {
                        *column = vec![0.0; paper.sentences.len()];
                        query.shortlist.iter().zip(matches).for_each(|(&at, &score)| column[at] = score);
                    }
                }
            }
            (0..paper.sentences.len()).map(|at| columns.iter().map(|column| column[at]).collect()).collect()
        })
    }
}
