//! Reviewers' scores, whose scale differs from year to year.

use std::collections::BTreeMap;

use super::Corpus;
use crate::Paper;

/// The mean and the standard deviation of the scores in each year. Papers without a year are one group.
///
/// ```
/// use paper_corpus::{Paper, ScoreScales};
///
/// let papers = [Paper::new("a").with_score(3.0), Paper::new("b").with_score(7.0), Paper::new("c")];
/// let scales = ScoreScales::of(&papers);
/// assert_eq!(papers.map(|paper| scales.standardise(&paper)), [Some(-1.0), Some(1.0), None]);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreScales(BTreeMap<Option<u16>, (f64, f64)>);

impl ScoreScales {
    /// Measures them on these papers. A year whose scores are all the same has none.
    pub fn of<'a>(papers: impl IntoIterator<Item = &'a Paper>) -> Self {
        let mut by_year = BTreeMap::<_, Vec<f64>>::new();
        for paper in papers {
            by_year.entry(paper.year).or_default().extend(paper.score.map(|score| score.value()));
        }
        Self(by_year.into_iter().filter_map(|(year, scores)| Some((year, spread(&scores)?))).collect())
    }

    /// How many deviations a paper's score lies above its year's mean.
    pub fn standardise(&self, paper: &Paper) -> Option<f64> {
        let (mean, deviation) = self.0.get(&paper.year)?;
        Some((paper.score?.value() - mean) / deviation)
    }

    /// The last year that has a scale, with its mean and its deviation.
    pub fn latest(&self) -> Option<(Option<u16>, f64, f64)> {
        self.0.last_key_value().map(|(&year, &(mean, deviation))| (year, mean, deviation))
    }
}

fn spread(scores: &[f64]) -> Option<(f64, f64)> {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count;
    let varies = scores.iter().any(|&score| score != scores[0]);
    (varies && variance.is_normal()).then_some((mean, variance.sqrt()))
}

impl Corpus {
    /// Whether it came with scores and with no decision. [`only_labelled`](Self::only_labelled) then labels it by
    /// those.
    pub fn has_only_scores(&self) -> bool {
        let has_decisions = self.papers.iter().any(|paper| paper.accepted.is_some());
        self.labelled_by_scores || (!has_decisions && self.papers.iter().any(|paper| paper.score.is_some()))
    }

    pub(super) fn label_by_scores(&mut self) {
        if self.labelled_by_scores {
            return;
        }
        let scales = ScoreScales::of(&self.papers);
        for paper in self.papers.iter_mut().filter(|paper| paper.score.is_some()) {
            paper.accepted = Some(scales.standardise(paper).is_some_and(|standard| standard > 0.0));
        }
        self.labelled_by_scores = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_alone_label_a_corpus_year_by_year() {
        let rows = [(2020, 2.0), (2020, 4.0), (2021, 6.0), (2021, 10.0), (2021, f64::NAN)];
        let paper = |(at, (year, score)): (usize, (u16, f64))| {
            let mut paper = Paper::new(at.to_string()).with_score(score);
            paper.year = Some(year);
            paper
        };
        let corpus = Corpus::new("scored", rows.into_iter().enumerate().map(paper).collect()).unwrap();
        assert_eq!(ScoreScales::of(corpus.papers()).latest(), Some((Some(2021), 8.0, 2.0)));
        let corpus = corpus.only_labelled().unwrap();
        let labels = Vec::from_iter(corpus.papers().iter().map(|paper| paper.accepted));
        assert_eq!(labels, [false, true, false, true].map(Some));
        assert!(corpus.has_only_scores());
    }

    #[test]
    fn equal_or_huge_scores_have_no_scale() {
        assert_eq!([&[0.1; 3][..], &[1e300, -1e300], &[]].map(spread), [None; 3]);
    }
}
