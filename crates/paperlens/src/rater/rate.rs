//! Rating papers with a trained model.

use std::borrow::Borrow;

use paper_corpus::{Corpus, Paper, Reader};
use paper_train::metrics::Evaluation;

use super::job::Decided;
use super::neural;
use super::rating::Verdict;
use super::repeats::{self, said_once};
use crate::{Error, Rater, Rating, Result, ScoreAgreement};

impl Rater {
    /// Rates one paper. It fails if the paper has no word in the sections that the model reads.
    pub fn rate(&self, paper: &Paper) -> Result<Rating> {
        self.for_paper(paper).rate_batch(&[paper]).remove(0)
    }

    /// Rates a paper's whole source: LaTeX, Markdown, plain text with headings, TEI or JATS. Its id is `text`, and
    /// the reader's warnings join the rating's.
    pub fn rate_text(&self, source: &str) -> Result<Rating> {
        let read = Reader::default().without_labels().read_bytes("text", source.as_bytes())?;
        let mut rating = self.rate(&read.paper)?;
        rating.warnings.splice(..0, read.warnings);
        Ok(rating)
    }

    /// [`rate`](Self::rate) for each paper, in batches, which is faster. A paper's rating does not depend on
    /// the others.
    pub fn rate_all(&self, papers: &[impl Borrow<Paper>]) -> Vec<Result<Rating>> {
        self.by_model(&borrowed(papers), |rater, papers| {
            papers.chunks(neural::BATCH).flat_map(|batch| rater.rate_batch(batch)).collect()
        })
    }

    /// Each paper's probability of acceptance alone, even that of an empty paper.
    pub fn probabilities(&self, papers: &[impl Borrow<Paper>]) -> Result<Vec<f64>> {
        let of_batch = |rater: &Self, batch: &[&Paper]| {
            let read = said_once(batch, &rater.config);
            match rater.model.probabilities(&borrowed(&read), &rater.config) {
                Ok(found) => batch.iter().zip(found).map(|(paper, value)| finite(paper, value)).collect(),
                // One error fails the whole call.
                Err(error) => vec![Err(error)],
            }
        };
        self.by_model(&borrowed(papers), of_batch).into_iter().collect()
    }

    /// Scores the model on labelled papers of both classes.
    pub fn evaluate(&self, papers: &[impl Borrow<Paper>]) -> Result<Evaluation> {
        let labels = Decided::new(&borrowed(papers))?.labels;
        Ok(Evaluation::of(&self.probabilities(papers)?, &labels)?)
    }

    /// How well the model follows the reviewers' scores; `None` unless ten of the papers have scores that differ.
    pub fn evaluate_scores(&self, papers: &[impl Borrow<Paper>]) -> Result<Option<ScoreAgreement>> {
        let mut papers = borrowed(papers);
        papers.retain(|paper| paper.score.is_some());
        Ok(ScoreAgreement::of(&papers, &self.probabilities(&papers)?))
    }

    /// Scores the model on the test papers of its round, and keeps that in its [`Record`](crate::Record). Do this
    /// last: a choice made after seeing the result spoils it.
    pub fn record_test(&mut self, corpus: &Corpus) -> Result<&Evaluation> {
        let test = corpus.round(self.config.round)?.test;
        let (evaluation, agreement) = self.evaluate_both(&test)?;
        self.record.test_scores = agreement;
        Ok(self.record.test.insert(evaluation))
    }

    /// [`evaluate`](Self::evaluate) and [`evaluate_scores`](Self::evaluate_scores), rating each paper once.
    pub(crate) fn evaluate_both(&self, papers: &[&Paper]) -> Result<(Evaluation, Option<ScoreAgreement>)> {
        let labels = Decided::new(papers)?.labels;
        let probabilities = self.probabilities(papers)?;
        let evaluation = Evaluation::of(&probabilities, &labels)?;
        Ok((evaluation, ScoreAgreement::of(papers, &probabilities)))
    }

    /// With this model, whichever would suit the papers.
    fn rate_batch(&self, papers: &[&Paper]) -> Vec<Result<Rating>> {
        let read = said_once(papers, &self.config);
        let read = borrowed(&read);
        match self.model.verdicts(&read, &self.config, self.record.data.base_rate) {
            Ok(verdicts) => {
                let rating = |(at, verdict): (usize, Verdict)| self.rating(papers[at], read[at], verdict);
                verdicts.into_iter().enumerate().map(rating).collect()
            }
            Err(error) if papers.len() == 1 => vec![Err(error)],
            Err(_) => papers.iter().flat_map(|paper| self.rate_batch(&[paper])).collect(),
        }
    }

    /// `once` is the paper without its repeats.
    fn rating(&self, paper: &Paper, once: &Paper, verdict: Verdict) -> Result<Rating> {
        let mut read = self.config.sections.iter().flat_map(|&section| paper.section(section));
        if !read.any(|text| self.config.tokenizer.tokens(text).next().is_some()) {
            let cause = "has no text in the sections that the model reads";
            return Err(Error::Paper { id: paper.id.clone(), cause });
        }
        let Verdict { probability, sections, cut, explanation } = verdict;
        let probability = finite(paper, probability)?;
        let warnings = [
            self.known_words.as_ref().and_then(|known| known.warning(once, &self.config)),
            self.record.data.mismatch(paper, &self.config.sections),
            self.unread_body(paper),
            repeats::warning(paper, once),
        ];
        Ok(Rating {
            id: paper.id.clone(),
            probability,
            sections,
            cut,
            warnings: warnings.into_iter().flatten().collect(),
            model: self.name().to_owned(),
            percentile: self.standing.as_ref().map(|standing| standing.percentile(probability)),
            score: self.standing.as_ref().and_then(|standing| standing.score(probability)),
            explanation,
        })
    }
}

pub(super) fn borrowed(papers: &[impl Borrow<Paper>]) -> Vec<&Paper> {
    papers.iter().map(Borrow::borrow).collect()
}

fn finite(paper: &Paper, probability: f64) -> Result<f64> {
    let cause = "got no finite score; the model's weights are out of range";
    if probability.is_finite() { Ok(probability) } else { Err(Error::Paper { id: paper.id.clone(), cause }) }
}
