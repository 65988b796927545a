//! A rater, and its training on a corpus.

use burn::tensor::Device;
use paper_corpus::Corpus;
use paper_train::Progress;
use paper_train::metrics::Evaluation;

use super::built_in::ForAbstracts;
use super::job::{Decided, Job, Trained, Watch};
use super::journal::Journal;
use super::known_words::KnownWords;
use super::model::Model;
use super::rate::borrowed;
use super::repeats::said_once;
use super::standing::Standing;
use super::{memory, neural};
use crate::{Checkpoints, Error, RaterConfig, Record, Result, TrainingData};

/// A trained model that gives papers a probability of acceptance. Threads can share one.
#[derive(Debug, Clone)]
pub struct Rater {
    pub(super) config: RaterConfig,
    pub(super) record: Record,
    pub(super) model: Model,
    /// This and `known_words` are `None` in a file from before they were kept.
    pub(super) standing: Option<Standing>,
    pub(super) known_words: Option<KnownWords>,
    /// `None` for one that goes by its kind.
    pub(super) name: Option<String>,
    pub(super) for_abstracts: Option<Box<ForAbstracts>>,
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
        let data = TrainingData::of(corpus, &parts.train);
        Decided::new(&parts.train)?;
        if config.sections.iter().all(|section| data.sections[section] == 0.0) {
            let cause = format!("keeps no section that the papers of `{}` have", corpus.name());
            return Err(Error::setting("sections", cause));
        }
        let mut config = config.clone();
        let open = |checkpoints| Journal::open(checkpoints, &mut config, corpus, &data);
        let mut journal = checkpoints.map(open).transpose()?;

        let read = said_once(&[&parts.train[..], &parts.validation].concat(), &config);
        let read = borrowed(&read);
        let (train, validation) = read.split_at(parts.train.len());
        let train = Decided::new(train)?;
        let validation = Decided::new(validation)?;
        let job = Job { config: &config, train: &train, validation: &validation, device };
        let Trained { model, histories, held_out } =
            Model::train(job, Watch { report, journal: journal.as_mut() })?;
        let model = model.through_file(&config, device)?;

        // Either way the validation papers' come last.
        let held_out = held_out.map_or_else(|| model.probabilities(&validation.papers, &config), Ok)?;
        let evaluation =
            Evaluation::of(&held_out[held_out.len() - validation.papers.len()..], &validation.labels)?;
        let standing =
            Standing::of(&read[read.len() - held_out.len()..], &held_out, config.score_weight > 0.0);
        let known_words = KnownWords::of(&train.papers, &validation.papers, &config);
        let cut = model.cut(&train.papers);
        let record = Record { data, histories, cut, validation: evaluation, test: None, test_scores: None };
        Ok(Self {
            config,
            record,
            model,
            standing: Some(standing),
            known_words: Some(known_words),
            name: None,
            for_abstracts: None,
        })
    }

    /// What its ratings call it: `built-in-full-texts`, `built-in-abstracts`, or else its kind.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.config.kind().name())
    }

    /// The settings that it was trained with.
    pub fn config(&self) -> &RaterConfig {
        &self.config
    }

    /// Its data, training and measured quality.
    pub fn record(&self) -> &Record {
        &self.record
    }
}
