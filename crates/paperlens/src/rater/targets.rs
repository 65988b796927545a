//! What a model is trained towards: the decision, the reviewers' score, or a mix.

use std::collections::BTreeMap;

use paper_corpus::ScoreScales;

use super::job::Decided;

/// How much a standard deviation of the score adds to the probability of acceptance. It is about the slope of
/// ICLR's decisions on its scores, so that both kinds of target have one scale.
const SLOPE: f64 = 0.35;

impl Decided<'_> {
    /// Each paper's probability of acceptance: its decision, moved by `score_weight` towards what its score
    /// suggests. A paper without a score keeps its decision.
    pub fn targets(&self, score_weight: f64) -> Vec<f64> {
        let scales = ScoreScales::of(self.papers.iter().copied());
        let mut years = BTreeMap::<Option<u16>, (f64, f64)>::new();
        for (paper, &label) in self.papers.iter().zip(&self.labels) {
            let (accepted, all) = years.entry(paper.year).or_default();
            *accepted += f64::from(label);
            *all += 1.0;
        }
        let mut targets = Vec::new();
        for (paper, &label) in self.papers.iter().zip(&self.labels) {
            let decision = f64::from(label);
            let (accepted, all) = years[&paper.year];
            let suggested =
                scales.standardise(paper).map_or(decision, |score| accepted / all + SLOPE * score);
            targets.push((decision + score_weight * (suggested - decision)).clamp(0.0, 1.0));
        }
        targets
    }
}

#[cfg(test)]
mod tests {
    use paper_corpus::Paper;

    use super::*;

    #[test]
    fn scores_count_within_their_year_and_may_be_missing() {
        let paper = |(year, score): (u16, f64)| {
            let mut paper = Paper::new("p").with_score(score);
            paper.year = Some(year);
            paper
        };
        let papers = [(2020, 3.0), (2020, 7.0), (2021, 90.0), (2021, 10.0), (2022, f64::NAN)].map(paper);
        let decided =
            Decided { papers: papers.iter().collect(), labels: vec![false, true, false, true, true] };
        let percent =
            |weight| Vec::from_iter(decided.targets(weight).iter().map(|t| (1000.0 * t).round() / 10.0));
        assert_eq!(percent(0.0), [0.0, 100.0, 0.0, 100.0, 100.0]);
        assert_eq!(percent(0.5), [7.5, 92.5, 42.5, 57.5, 100.0]);
        assert_eq!(percent(1.0), [15.0, 85.0, 85.0, 15.0, 100.0]);
    }
}
