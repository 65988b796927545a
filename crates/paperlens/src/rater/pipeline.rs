//! Training a model on a corpus, and rating papers with it.

use std::borrow::Borrow;

use burn::tensor::Device;
use paper_corpus::{Corpus, Paper, Reader};
use paper_train::Progress;
use paper_train::metrics::Evaluation;

use super::job::{Decided, Job, Trained, Watch};
use super::journal::Journal;
use super::model::Model;
use super::rating::Verdict;
use super::{memory, neural};
use crate::{Checkpoints, Error, RaterConfig, Rating, Record, Result, TrainingData};

/// A trained model that gives papers a probability of acceptance. Threads can share one.
#[derive(Debug, Clone)]
pub struct Rater {
    pub(super) config: RaterConfig,
    pub(super) record: Record,
    pub(super) model: Model,
}

impl Rater {
    /// Trains on the training papers of the configured round, and chooses on its validation papers. The test
    /// papers are not read. `report` is called after each update of a neural model.
    pub fn train(
        corpus: &Corpus,
        config: &RaterConfig,
        device: &Device,
        mut report: impl FnMut(Progress),
    ) -> Result<Self> {
        Self::fit(corpus, config, device, None, &mut report)
    }

    /// [`train`](Self::train), in a run that can be killed and resumed. On the CPU it then ends with the same
    /// model as an unbroken run. A kind with no network makes no checkpoint, and is trained anew.
    ///
    /// # Errors
    /// Also [`Error::Resume`] if the checkpoint is of another corpus or other settings, and [`Error::Unresumed`]
    /// if it holds updates and is not to be resumed. If a checkpoint cannot be written, the run stops and the
    /// one before stays whole.
    pub fn train_with_checkpoints(
        corpus: &Corpus,
        config: &RaterConfig,
        device: &Device,
        checkpoints: &Checkpoints,
        mut report: impl FnMut(Progress),
    ) -> Result<Self> {
        Self::fit(corpus, config, device, Some(checkpoints), &mut report)
    }

    fn fit(
        corpus: &Corpus,
        config: &RaterConfig,
        device: &Device,
        checkpoints: Option<&Checkpoints>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        config.check()?;
        // A file that is no vectors shows it in its first line, long before it has been hashed.
        memory::embedding(config.vectors.as_deref(), 0).map_err(neural::of_vectors)?;
        let parts = corpus.round(config.round)?;
        let train = Decided::new(&parts.train)?;
        let validation = Decided::new(&parts.validation)?;
        let data = TrainingData::of(corpus, &train.papers);
        if config.sections.iter().all(|section| data.sections[section] == 0.0) {
            let cause = format!("keeps no section that the papers of `{}` have", corpus.name());
            return Err(Error::setting("sections", cause));
        }
        let mut journal =
            checkpoints.map(|checkpoints| Journal::open(checkpoints, config, &data)).transpose()?;
        let job = Job { config, train: &train, validation: &validation, device };
        let Trained { model, histories, validation: held_out } =
            Model::train(job, Watch { report, journal: journal.as_mut() })?;
        let model = model.through_file(config, device)?;
        let probabilities = held_out.map_or_else(|| model.probabilities(&validation.papers, config), Ok)?;
        let validation = Evaluation::of(&probabilities, &validation.labels)?;
        let record = Record { data, histories, cut: model.cut(&train.papers), validation, test: None };
        Ok(Self { config: config.clone(), record, model })
    }

    /// The settings that it was trained with.
    pub fn config(&self) -> &RaterConfig {
        &self.config
    }

    /// Its data, training and measured quality.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Rates one paper. It fails if the paper has no word in the sections that the model reads.
    pub fn rate(&self, paper: &Paper) -> Result<Rating> {
        let verdict = self.model.verdicts(&[paper], &self.config, self.record.data.base_rate)?.remove(0);
        self.rating(paper, verdict)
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
        let rate_batch =
            |batch: &[&Paper]| match self.model.verdicts(batch, &self.config, self.record.data.base_rate) {
                Ok(verdicts) => {
                    batch.iter().zip(verdicts).map(|(paper, verdict)| self.rating(paper, verdict)).collect()
                }
                Err(_) => batch.iter().map(|paper| self.rate(paper)).collect::<Vec<_>>(),
            };
        borrowed(papers).chunks(neural::BATCH).flat_map(rate_batch).collect()
    }

    /// Each paper's probability of acceptance alone, even that of an empty paper.
    pub fn probabilities(&self, papers: &[impl Borrow<Paper>]) -> Result<Vec<f64>> {
        let papers = borrowed(papers);
        let probabilities = self.model.probabilities(&papers, &self.config)?;
        papers.into_iter().zip(probabilities).map(|(paper, probability)| finite(paper, probability)).collect()
    }

    /// Scores the model on labelled papers of both classes.
    pub fn evaluate(&self, papers: &[impl Borrow<Paper>]) -> Result<Evaluation> {
        let labels = Decided::new(&borrowed(papers))?.labels;
        Ok(Evaluation::of(&self.probabilities(papers)?, &labels)?)
    }

    /// Scores the model on the test papers of its round, and keeps that in its [`Record`]. Do this last:
    /// a choice made after seeing the result spoils it.
    pub fn record_test(&mut self, corpus: &Corpus) -> Result<&Evaluation> {
        let evaluation = self.evaluate(&corpus.round(self.config.round)?.test)?;
        Ok(self.record.test.insert(evaluation))
    }

    fn rating(&self, paper: &Paper, verdict: Verdict) -> Result<Rating> {
        let mut read = self.config.sections.iter().flat_map(|&section| paper.section(section));
        if !read.any(|text| self.config.tokenizer.tokens(text).next().is_some()) {
            let cause = "has no text in the sections that the model reads";
            return Err(Error::Paper { id: paper.id.clone(), cause });
        }
        let Verdict { probability, sections, cut, explanation } = verdict;
        let probability = finite(paper, probability)?;
        let warnings = self.record.data.mismatch(paper, &self.config.sections).into_iter().collect();
        Ok(Rating { id: paper.id.clone(), probability, sections, cut, warnings, explanation })
    }
}

fn borrowed(papers: &[impl Borrow<Paper>]) -> Vec<&Paper> {
    papers.iter().map(Borrow::borrow).collect()
}

fn finite(paper: &Paper, probability: f64) -> Result<f64> {
    let cause = "got no finite score; the model's weights are out of range";
    if probability.is_finite() { Ok(probability) } else { Err(Error::Paper { id: paper.id.clone(), cause }) }
}
