//! Folds, and the rounds of cross-validation over them.

use super::Corpus;
use crate::{Error, Paper, Result, Split};

/// The rounds of cross-validation. Every paper is tested in exactly one.
pub const ROUNDS: usize = 5;

/// One round's division of a corpus. Every paper is labelled, and each part has both classes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Parts<'a> {
    /// Models learn from these.
    pub train: Vec<&'a Paper>,
    /// Settings and checkpoints are chosen on these.
    pub validation: Vec<&'a Paper>,
    /// Results are reported on these.
    pub test: Vec<&'a Paper>,
}

impl Corpus {
    /// Whether the papers name their own parts, which makes every round the same.
    pub fn has_fixed_split(&self) -> bool {
        self.papers.iter().any(|paper| paper.split.is_some())
    }

    /// Round `round` tests on folds 2R and 2R+1, validates on the next, and trains on the other seven.
    ///
    /// # Errors
    /// If the round is not below [`ROUNDS`], a paper has no label, or a part lacks one of the classes.
    pub fn round(&self, round: usize) -> Result<Parts<'_>> {
        if round >= ROUNDS {
            let cause = format!("there is no round {round}; rounds are 0 to {}", ROUNDS - 1);
            return Err(Error::invalid(self.source.clone(), cause));
        }
        self.divide(&self.labelled()?, round)
    }

    /// Why training on the labelled papers would be refused, in any round.
    pub(super) fn problems(&self) -> Vec<String> {
        if self.has_only_scores() && !self.labelled_by_scores {
            return self
                .clone()
                .only_labelled()
                .map_or_else(|fault| vec![fault.to_string()], |corpus| corpus.problems());
        }
        let all = Vec::from_iter(self.papers.iter().filter(|paper| paper.accepted.is_some()));
        let whole = if all.is_empty() { self.require_labels() } else { self.require_both_classes(&all) };
        let faults = match whole {
            Ok(()) => (0..ROUNDS).filter_map(|round| self.divide(&all, round).err()).collect(),
            Err(fault) => vec![fault],
        };
        let mut problems = Vec::from_iter(faults.iter().map(Error::to_string));
        problems.dedup();
        problems
    }

    fn divide<'a>(&self, all: &[&'a Paper], round: usize) -> Result<Parts<'a>> {
        let refuse = |cause: String| Err(Error::invalid(self.source.clone(), cause));
        let split_of = |paper: &Paper| paper.split.unwrap_or_else(|| Split::of_fold(paper.fold(), round));
        let part = |split| all.iter().copied().filter(|paper| split_of(paper) == split).collect::<Vec<_>>();
        let [train, validation, test] = [Split::Train, Split::Validation, Split::Test].map(part);
        for (name, papers) in [("train", &train), ("validation", &validation), ("test", &test)] {
            let Some(fault) = lacks_a_class(papers.iter().copied()) else { continue };
            return refuse(if self.has_fixed_split() {
                format!("the split `{name}` {fault}; each split needs accepted and rejected papers")
            } else {
                format!("the {name} part of round {round} {fault}; add papers, or give each a `split`")
            });
        }
        Ok(Parts { train, validation, test })
    }

    /// Every paper, for scoring a model on a whole corpus.
    ///
    /// # Errors
    /// If a paper has no label, or one of the classes is missing.
    pub fn labelled(&self) -> Result<Vec<&Paper>> {
        self.require_labels()?;
        let all = Vec::from_iter(&self.papers);
        self.require_both_classes(&all).map(|()| all)
    }

    /// The corpus less the papers that have no label, such as withdrawn ones.
    ///
    /// If it [has only scores](Self::has_only_scores), a paper above its year's mean counts as accepted.
    ///
    /// # Errors
    /// If no paper has a label or a score.
    pub fn only_labelled(mut self) -> Result<Self> {
        if self.has_only_scores() {
            self.label_by_scores();
        }
        if self.papers.iter().all(|paper| paper.accepted.is_none()) {
            self.require_labels()?;
        }
        self.retain(|paper| paper.accepted.is_some());
        Ok(self)
    }

    fn require_both_classes(&self, papers: &[&Paper]) -> Result<()> {
        let Some(fault) = lacks_a_class(papers.iter().copied()) else { return Ok(()) };
        let cause = format!("the corpus {fault}; both accepted and rejected papers are needed");
        Err(Error::invalid(self.source.clone(), cause))
    }

    fn require_labels(&self) -> Result<()> {
        let mut unknown = self.papers.iter().zip(&self.places).filter(|(paper, _)| paper.accepted.is_none());
        let Some((paper, place)) = unknown.next() else { return Ok(()) };
        let others = match unknown.count() {
            0 => String::new(),
            count => format!(" (nor have {count} more)"),
        };
        let cause = format!("paper `{}` has no label{others}; set `accepted` to true or false", paper.id);
        Err(Error::invalid(place.clone(), cause))
    }
}

fn lacks_a_class<'a>(papers: impl IntoIterator<Item = &'a Paper>) -> Option<String> {
    let mut counts = [0; 2];
    for paper in papers {
        counts[usize::from(paper.accepted == Some(true))] += 1;
    }
    match counts {
        [0, 0] => Some("has no papers".into()),
        [0, accepted] => Some(format!("has only one class ({accepted} accepted, none rejected)")),
        [rejected, 0] => Some(format!("has only one class ({rejected} rejected, none accepted)")),
        _ => None,
    }
}
