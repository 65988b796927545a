//! The authors member: logistic regression on the authors' records among the training papers.
//!
//! A record is how many papers a name has and how many were accepted. A handful of summaries of the records
//! predicts much better than a weight for each name, most of which occur once.

use std::collections::{BTreeMap, BTreeSet};

use paper_corpus::{Paper, Section};
use paper_text::Tokenizer;
use serde::{Deserialize, Serialize};
use text_baselines::{Arrays, DenseLogistic, DenseSettings, Error, Result, Stored};

use super::folds::{check_lengths, held_out};
use super::reading::Reading;
use crate::store::is_first_tokenizer;

/// How many imagined papers at the base rate each record also holds.
const SMOOTHING: f64 = 3.0;
/// The weight of the data against the penalty.
const C: f64 = 0.05;
/// Summaries are held within this many standard deviations.
const CLIP: f64 = 4.0;

/// How many numbers [`summarise`] gives.
const SUMMARIES: usize = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Record {
    papers: u32,
    accepted: u32,
}

/// A fitted model of authors.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Authors {
    /// It spells the names.
    tokenizer: Tokenizer,
    records: BTreeMap<String, Record>,
    base_rate: f64,
    /// `None` if there was nothing to learn, so that every paper scores the same and no name is kept.
    model: Option<DenseLogistic>,
}

type Names = BTreeSet<String>;

impl Authors {
    /// Learns from the papers that name their authors, if those are read. That a paper names none is never
    /// evidence: in review data it gives away that the paper was not published.
    pub fn fit(papers: &[&Paper], labels: &[bool], reading: &Reading) -> Result<Self> {
        Self::fit_names(&names_of_each(papers, reading).iter().collect::<Vec<_>>(), labels, reading.tokenizer)
    }

    /// Each paper's score from a model of the other folds.
    pub fn held_out_scores(
        papers: &[&Paper],
        labels: &[bool],
        reading: &Reading,
        folds: &[usize],
    ) -> Result<Vec<f64>> {
        held_out(&names_of_each(papers, reading), labels, folds, |train, labels, held| {
            let model = Self::fit_names(train, labels, reading.tokenizer)?;
            Ok(held.iter().map(|names| model.score_names(names)).collect())
        })
    }

    fn fit_names(papers: &[&Names], labels: &[bool], tokenizer: Tokenizer) -> Result<Self> {
        check_lengths(papers.len(), labels.len())?;
        let base_rate = acceptance_rate(labels)?;
        let (papers, labels): (Vec<&Names>, Vec<bool>) =
            papers.iter().zip(labels).filter(|(names, _)| !names.is_empty()).unzip();
        let mut records = BTreeMap::<String, Record>::new();
        let Ok(base_rate) = acceptance_rate(&labels) else {
            return Ok(Self { tokenizer, records, base_rate, model: None });
        };
        for (names, &accepted) in papers.iter().zip(&labels) {
            for name in *names {
                let record = records.entry(name.clone()).or_default();
                record.papers += 1;
                record.accepted += u32::from(accepted);
            }
        }
        // A training paper is taken out of its own authors' records, so that it looks as an unseen paper will.
        let without_itself = |(names, &accepted): (&&Names, &bool)| {
            let others = names.iter().map(|name| records[name]).map(|record| Record {
                papers: record.papers - 1,
                accepted: record.accepted - u32::from(accepted),
            });
            summarise(&others.collect::<Vec<_>>(), base_rate)
        };
        let rows: Vec<_> = papers.iter().zip(&labels).map(without_itself).collect();
        let model = DenseSettings::new(C).with_clip(CLIP).fit(&rows, &labels)?;
        Ok(Self { tokenizer, records, base_rate, model: Some(model) })
    }

    /// The log-odds of acceptance. A training paper's own decision is in its authors' records, so its score is
    /// too good: use [`held_out_scores`](Self::held_out_scores) for those.
    pub fn score(&self, paper: &Paper) -> f64 {
        self.score_names(&names(paper, self.tokenizer))
    }

    /// The score of a paper without authors.
    pub fn intercept(&self) -> f64 {
        self.model.as_ref().map_or((self.base_rate / (1.0 - self.base_rate)).ln(), DenseLogistic::intercept)
    }

    fn score_names(&self, names: &Names) -> f64 {
        let Some(model) = self.model.as_ref().filter(|_| !names.is_empty()) else { return self.intercept() };
        let records: Vec<Record> =
            names.iter().map(|name| self.records.get(name).copied().unwrap_or_default()).collect();
        model.score(&summarise(&records, self.base_rate))
    }
}

fn names(paper: &Paper, tokenizer: Tokenizer) -> Names {
    paper.authors.iter().map(|name| tokenizer.name_key(name)).filter(|key| !key.is_empty()).collect()
}

fn names_of_each(papers: &[&Paper], reading: &Reading) -> Vec<Names> {
    let are_read = reading.sections.contains(&Section::Authors);
    papers.iter().map(|paper| if are_read { names(paper, reading.tokenizer) } else { Names::new() }).collect()
}

/// The share of accepted papers, if there are some of each class.
fn acceptance_rate(labels: &[bool]) -> Result<f64> {
    let positives = labels.iter().filter(|&&accepted| accepted).count();
    if (1..labels.len()).contains(&positives) {
        Ok(positives as f64 / labels.len() as f64)
    } else {
        Err(Error::OneClass { positives, labels: labels.len() })
    }
}

/// Of at least one record: the number of authors, the share of them with other papers, their other papers, and
/// their mean, best and worst acceptance rate above the base rate.
fn summarise(records: &[Record], base_rate: f64) -> [f64; SUMMARIES] {
    let authors = records.len() as f64;
    let papers = || records.iter().map(|record| f64::from(record.papers));
    let excesses = || {
        let accepted = records.iter().map(|record| f64::from(record.accepted));
        accepted
            .zip(papers())
            .map(|(accepted, papers)| (accepted - base_rate * papers) / (papers + SMOOTHING))
    };
    [
        authors.ln_1p(),
        papers().filter(|&papers| papers > 0.0).count() as f64 / authors,
        papers().map(f64::ln_1p).sum::<f64>() / authors,
        excesses().sum::<f64>() / authors,
        excesses().fold(f64::MIN, f64::max),
        excesses().fold(f64::MAX, f64::min),
    ]
}

/// All of a stored [`Authors`] but the counts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct AuthorsHeader {
    #[serde(default, skip_serializing_if = "is_first_tokenizer")]
    tokenizer: Tokenizer,
    names: Vec<String>,
    base_rate: f64,
    model: Option<DenseLogistic>,
}

impl Stored for Authors {
    type Header = AuthorsHeader;

    fn to_parts(&self) -> (AuthorsHeader, Arrays) {
        let (papers, accepted): (Vec<u32>, Vec<u32>) =
            self.records.values().map(|record| (record.papers, record.accepted)).unzip();
        let names = self.records.keys().cloned().collect();
        let header = AuthorsHeader {
            tokenizer: self.tokenizer,
            names,
            base_rate: self.base_rate,
            model: self.model.clone(),
        };
        (header, Arrays::default().with("papers", papers).with("accepted", accepted))
    }

    fn from_parts(
        AuthorsHeader { tokenizer, names, base_rate, model }: AuthorsHeader,
        mut arrays: Arrays,
    ) -> Result<Self> {
        let papers = arrays.take_u32("papers", Some(names.len()))?;
        let accepted = arrays.take_u32("accepted", Some(names.len()))?;
        if !names.is_sorted_by(|a, b| a < b) {
            return Err(Error::damaged("names", "they are repeated or out of order"));
        } else if accepted.iter().zip(&papers).any(|(accepted, papers)| accepted > papers) {
            return Err(Error::damaged("accepted", "an author has more accepted papers than papers"));
        } else if !(base_rate > 0.0 && base_rate < 1.0) {
            return Err(Error::damaged("base_rate", "it is not between 0 and 1"));
        } else if model.as_ref().is_some_and(|model| model.width() != SUMMARIES) {
            return Err(Error::damaged("model", "it does not have one weight for each summary"));
        }
        let records = papers.into_iter().zip(accepted).map(|(papers, accepted)| Record { papers, accepted });
        Ok(Self { tokenizer, records: names.into_iter().zip(records).collect(), base_rate, model })
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::{assert_held_out, papers, reading, stored};
    use super::*;

    fn fit(papers: &[Paper], labels: &[bool], sections: &[Section]) -> Authors {
        Authors::fit(&papers.iter().collect::<Vec<_>>(), labels, &reading(sections)).unwrap()
    }

    fn by(authors: &[&str]) -> Paper {
        let mut paper = Paper::new("new");
        paper.authors = authors.iter().map(|&name| name.to_owned()).collect();
        paper
    }

    #[test]
    fn summaries_of_records_worked_by_hand() {
        let records =
            [Record { papers: 5, accepted: 5 }, Record::default(), Record { papers: 1, accepted: 0 }];
        let expected = [4.0_f64.ln(), 2.0 / 3.0, 12.0_f64.ln() / 3.0, 0.0625, 0.3125, -0.125];
        for (found, expected) in summarise(&records, 0.5).into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
        }
    }

    #[test]
    fn a_record_follows_its_name_in_any_spelling() {
        let (papers, labels) = papers();
        let model = fit(&papers, &labels, &Section::ALL);
        let score = |authors: &[&str]| model.score(&by(authors));
        assert!(score(&["Ada Example", "New Name"]) > score(&["Bob Sample", "New Name"]));
        assert_eq!(score(&["ADA  Exämple*", "Ada Example", "†"]), score(&["Ada Example"]));
        assert_eq!(score(&[]), model.intercept());
    }

    #[test]
    fn a_papers_own_decision_teaches_nothing() {
        let (mut papers, labels) = papers();
        papers.iter_mut().for_each(|paper| paper.authors.truncate(1));
        let model = fit(&papers, &labels, &Section::ALL);
        assert_eq!(model.score(&papers[0]), model.score(&papers[2]));
    }

    #[test]
    fn a_blind_model_keeps_no_name_and_anonymity_is_no_evidence() {
        let (mut papers, labels) = papers();
        let blind = fit(&papers, &labels, &Section::BODY);
        assert!(blind.records.is_empty());
        assert!((blind.score(&papers[0]) - (2.0_f64 / 3.0).ln()).abs() < 1e-12);
        papers
            .iter_mut()
            .zip(&labels)
            .filter(|(_, accepted)| !**accepted)
            .for_each(|(paper, _)| paper.authors.clear());
        assert_eq!(fit(&papers, &labels, &Section::ALL), blind);
    }

    #[test]
    fn held_out_scores_are_held_out() {
        assert_held_out(|papers, labels, folds| {
            Authors::held_out_scores(papers, labels, &reading(&Section::ALL), folds)
        });
    }

    #[test]
    fn storage_keeps_the_model_and_refuses_impossible_records() {
        let (papers, labels) = papers();
        let model = fit(&papers, &labels, &Section::ALL);
        assert_eq!(stored(&model), model);
        let (header, arrays) = model.to_parts();
        assert!(
            Authors::from_parts(AuthorsHeader { base_rate: 1.0, ..header.clone() }, arrays.clone()).is_err()
        );
        assert!(Authors::from_parts(header, arrays.with("papers", vec![0_u32; 42])).is_err());
    }
}
