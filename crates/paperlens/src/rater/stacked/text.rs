//! The n-gram and make-up members, which are the two halves of one logistic regression.
//!
//! Fitted apart they count the same evidence twice, and neither can correct the other: newer papers cite more
//! whatever their fate, and only their wording shows that they are newer.

use paper_corpus::Paper;
use serde::{Deserialize, Serialize};
use text_baselines::{Arrays, Linear, Result, Row, SparseMatrix, Stored, TfIdf, TfIdfHeader};

use super::folds::held_out;
use super::makeup::Makeup;
use super::ngrams::{self, TokenShare};
use super::phrases::strongest;
use super::reading::Reading;
use crate::rater::job::Decided;
use crate::rater::rating::Usual;
use crate::{Phrase, Share};

/// One standard deviation of a count, beside a row of phrases of length one. It sets the counts' penalty.
const COUNT_SCALE: f64 = 0.04;

/// Which of the two members the stack has. A half that it lacks gets no columns.
#[derive(Clone, Copy)]
pub(super) struct Halves {
    pub phrases: bool,
    pub counts: bool,
}

/// The settings `linear_c` and `rare_phrases`.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub c: f64,
    pub rare_phrases: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Text {
    reading: Reading,
    /// `None` if the training papers shared no phrase, or the stack has no use for phrases.
    phrases: Option<TfIdf>,
    makeup: Makeup,
    /// For each count, or none in a file from before they were kept.
    usual: Vec<Usual>,
    /// The weights of the phrases, and then of the counts.
    linear: Linear,
}

impl Text {
    /// Also returns each paper's score by its phrases and by its counts, from a fit to the other folds. The
    /// features are chosen once, which needs no labels.
    pub fn fit(
        Decided { papers, labels }: &Decided,
        targets: &[f64],
        Tuning { c, rare_phrases }: Tuning,
        reading: &Reading,
        halves: Halves,
        folds: &[usize],
    ) -> Result<(Self, Vec<[f64; 2]>)> {
        let (phrases, by_phrase) = if halves.phrases {
            ngrams::find_phrases(papers, reading, rare_phrases)?
        } else {
            ngrams::no_phrases(papers)?
        };
        let (makeup, counts) = if halves.counts {
            Makeup::of(papers, reading)
        } else {
            (Makeup::default(), vec![Vec::new(); papers.len()])
        };
        let usual = makeup.usual(&counts, labels);
        let first_count = by_phrase.width() as u32;
        let joined = by_phrase.rows().zip(counts).map(|(phrases, counts)| {
            phrases.iter().chain(
                (first_count..).zip(counts.into_iter().map(|count| (COUNT_SCALE * count.standard) as f32)),
            )
        });
        let all = SparseMatrix::from_rows(by_phrase.width() + makeup.width(), joined)?;
        let scores = held_out(&all.rows().collect::<Vec<_>>(), targets, folds, |train, targets, held| {
            let train = SparseMatrix::from_rows(all.width(), train.iter().map(|row| row.iter()))?;
            let linear = Linear::soft_logistic(&train, targets, c)?;
            let both = |row: &&Row| {
                let phrases = linear.score(row.iter().filter(|&(column, _)| column < first_count));
                [phrases, linear.score(row.iter()) - phrases]
            };
            Ok(held.iter().map(both).collect())
        })?;
        let linear = Linear::soft_logistic(&all, targets, c)?;
        Ok((Self { reading: reading.clone(), phrases, makeup, usual, linear }, scores))
    }

    /// The model without the half that is not kept. The other scores as before.
    pub fn keeping(&self, halves: Halves) -> Result<Self> {
        let (of_phrases, of_counts) =
            self.linear.weights().split_at(self.phrases.as_ref().map_or(0, TfIdf::width));
        let mut kept = self.clone();
        let weights = if halves.phrases {
            kept.makeup = Makeup::default();
            kept.usual.clear();
            of_phrases
        } else {
            kept.phrases = None;
            of_counts
        };
        let arrays = Arrays::default().with("weights", weights.to_vec());
        kept.linear =
            Linear::from_parts(weights.len(), arrays.with("intercept", vec![self.linear.intercept()]))?;
        Ok(kept)
    }

    /// The phrases' part of the log-odds, with the intercept.
    pub fn phrase_score(&self, paper: &Paper) -> f64 {
        self.linear.score(
            self.phrases.iter().flat_map(|phrases| phrases.row(ngrams::document(paper, &self.reading))),
        )
    }

    /// The rest of the log-odds.
    pub fn count_score(&self, paper: &Paper) -> f64 {
        self.count_shares(paper).map(|count| count.log_odds).sum()
    }

    pub fn token_shares(&self, paper: &Paper) -> Vec<TokenShare> {
        ngrams::explain(self.phrases.as_ref(), self.linear.weights(), paper, &self.reading)
    }

    /// `slope` is the member's weight in the stack.
    pub fn strongest_phrases(&self, paper: &Paper, slope: f64) -> Vec<Phrase> {
        let Some(phrases) = &self.phrases else { return Vec::new() };
        let row = phrases.row(ngrams::document(paper, &self.reading));
        let weigh = |(column, value): (u32, f32)| {
            (column, slope * f64::from(self.linear.weights()[column as usize] * value))
        };
        strongest(phrases, row.into_iter().map(weigh).collect())
    }

    pub fn count_shares(&self, paper: &Paper) -> impl Iterator<Item = Share> {
        let weights = &self.linear.weights()[self.phrases.as_ref().map_or(0, TfIdf::width)..];
        let counts = self.makeup.counts(paper, &self.reading).into_iter().zip(weights).enumerate();
        counts.map(|(at, (count, &weight))| Share {
            name: count.name,
            value: Some(count.value),
            log_odds: f64::from(weight) * COUNT_SCALE * count.standard,
            usual: self.usual.get(at).copied(),
        })
    }
}

/// All of a stored [`Text`] but its arrays.
#[derive(Serialize, Deserialize)]
pub(super) struct TextHeader {
    #[serde(flatten)]
    reading: Reading,
    phrases: Option<TfIdfHeader>,
    makeup: Makeup,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    usual: Vec<Usual>,
}

impl Stored for Text {
    type Header = TextHeader;

    fn to_parts(&self) -> (TextHeader, Arrays) {
        let (phrases, arrays) = self.phrases.as_ref().map(TfIdf::to_parts).unzip();
        let arrays = self.linear.to_parts().1.with_nested("phrases", arrays.unwrap_or_default());
        (
            TextHeader {
                reading: self.reading.clone(),
                phrases,
                makeup: self.makeup.clone(),
                usual: self.usual.clone(),
            },
            arrays,
        )
    }

    fn from_parts(
        TextHeader { reading, phrases, makeup, usual }: TextHeader,
        mut arrays: Arrays,
    ) -> Result<Self> {
        let phrases =
            phrases.map(|header| TfIdf::from_parts(header, arrays.take_nested("phrases"))).transpose()?;
        let linear = Linear::from_parts(phrases.as_ref().map_or(0, TfIdf::width) + makeup.width(), arrays)?;
        Ok(Self { reading, phrases, makeup, usual, linear })
    }
}

#[cfg(test)]
mod tests {
    use paper_corpus::{Section, tokens};

    use super::super::examples::{assert_held_out, papers, reading, stored};
    use super::*;

    fn fit(
        papers: &[&Paper],
        labels: &[bool],
        reading: &Reading,
        folds: &[usize],
    ) -> Result<(Text, Vec<[f64; 2]>)> {
        let decided = Decided { papers: papers.to_vec(), labels: labels.to_vec() };
        let tuning = Tuning { c: 1.0, rare_phrases: true };
        Text::fit(&decided, &decided.targets(0.0), tuning, reading, BOTH, folds)
    }

    #[test]
    fn a_half_that_is_kept_alone_scores_as_before() {
        let (papers, labels) = papers();
        let folds = Vec::from_iter((0..papers.len()).map(|index| index / 10));
        let (whole, _) = fit(&Vec::from_iter(&papers), &labels, &reading(&Section::ALL), &folds).unwrap();
        let phrases = stored(&whole.keeping(Halves { phrases: true, counts: false }).unwrap());
        let counts = stored(&whole.keeping(Halves { phrases: false, counts: true }).unwrap());
        let paper = &papers[0];
        assert_eq!(
            (phrases.phrase_score(paper), phrases.count_score(paper)),
            (whole.phrase_score(paper), 0.0)
        );
        assert_eq!((counts.count_score(paper), &counts.phrases), (whole.count_score(paper), &None));
    }

    const BOTH: Halves = Halves { phrases: true, counts: true };

    fn fitted(sections: &[Section]) -> (Text, Vec<Paper>) {
        let (papers, labels) = papers();
        let folds: Vec<usize> = (0..papers.len()).map(|index| index / 10).collect();
        (fit(&papers.iter().collect::<Vec<_>>(), &labels, &reading(sections), &folds).unwrap().0, papers)
    }

    #[test]
    fn maths_is_worded_the_same_as_the_debris_that_a_pdf_leaves() {
        let (model, papers) = fitted(&Section::ALL);
        let mut from_pdf = papers[0].clone();
        from_pdf.methods =
            vec!["Notably, we prove Theorem <ref> for x 2 n1.".to_owned(), "0.91 0.87".to_owned()];
        assert_eq!(model.phrase_score(&from_pdf), model.phrase_score(&papers[0]));
    }

    #[test]
    fn shares_add_up_to_the_score_and_point_at_their_causes() {
        let (model, papers) = fitted(&Section::ALL);
        for (paper, word, sign) in [(&papers[1], "prove", 1.0), (&papers[2], "good", -1.0)] {
            let shares = model.token_shares(paper);
            let sum: f64 = shares.iter().map(|token| token.share).sum();
            assert!((f64::from(model.linear.intercept()) + sum - model.phrase_score(paper)).abs() < 1e-12);
            let spelled =
                |at: &TokenShare| tokens(&paper.section(at.section)[at.sentence]).nth(at.token).unwrap().text;
            let token = shares.iter().find(|token| spelled(token) == word).unwrap();
            assert_eq!((token.section, token.share.signum()), (Section::Methods, sign));
            let theorems =
                model.count_shares(paper).find(|count| count.name == "mentions of theorems").unwrap();
            assert_eq!((theorems.value, theorems.log_odds.signum()), (Some(sign.max(0.0)), sign));
        }
    }

    #[test]
    fn only_the_chosen_sections_are_read_and_never_authors() {
        let (model, papers) = fitted(&[Section::Authors, Section::Title]);
        let scores = |model: &Text, paper| [model.phrase_score(paper), model.count_score(paper)];
        assert_eq!(scores(&model, &papers[0]), scores(&model, &papers[2]));
        let (textless, _) = fitted(&[Section::Authors]);
        assert!((scores(&textless, &papers[0]).iter().sum::<f64>() - (2.0_f64 / 3.0).ln()).abs() < 1e-6);
        assert_eq!(stored(&textless), textless);
    }

    #[test]
    fn held_out_scores_are_held_out() {
        for half in 0..2 {
            assert_held_out(|papers, labels, folds| {
                Ok(fit(papers, labels, &reading(&Section::ALL), folds)?
                    .1
                    .iter()
                    .map(|halves| halves[half])
                    .collect())
            });
        }
    }

    #[test]
    fn storage_keeps_the_model_and_refuses_a_mismatch() {
        let (model, _) = fitted(&Section::ALL);
        assert_eq!(stored(&model), model);
        let (header, arrays) = model.to_parts();
        let renamed = serde_json::to_string(&header).unwrap().replace("letters a word", "vowels a word");
        let refusal = serde_json::from_str::<TextHeader>(&renamed).err().unwrap().to_string();
        assert!(refusal.contains("does not know the measure \"vowels a word\"; upgrade"), "{refusal}");
        assert!(Text::from_parts(header, arrays.with("weights", vec![0.0])).is_err());
    }
}
