//! Training and running the neural models.

use burn::tensor::{Device, TensorData};
use mhcnn::{Attention, Cut, EncodedPaper, Flat, FlatLexicon, Lexicon, Mhcnn, ParamSource, WORD_VECTORS};
use paper_corpus::{Paper, Vocabulary};
use paper_text::WordVectors;
use paper_train::{Classifier, Labelled, Trainer};
use rayon::prelude::*;

use super::job::{Job, Trained, Watch};
use super::memory;
use crate::{Error, RaterConfig, Result};

/// Papers encoded and scored at a time, which bounds the memory.
pub(crate) const BATCH: usize = 128;

/// A neural model of papers.
pub(crate) trait Network: Classifier<Example: Send> + Sync {
    fn untrained(job: Job) -> Result<Self>;
    fn example(&self, paper: &Paper) -> Self::Example;

    /// The example, to be trained towards this probability if the model can learn from one.
    fn aimed_at(example: Self::Example, _target: f64) -> Self::Example {
        example
    }

    fn examples(&self, papers: &[&Paper]) -> Vec<Self::Example> {
        papers.par_iter().map(|paper| self.example(paper)).collect()
    }

    fn train_on(job: Job, watch: Watch) -> Result<Trained<Self>> {
        let model = Self::untrained(job)?;
        let targets = job.train.targets(job.config.score_weight);
        let examples = model.examples(&job.train.papers).into_iter().zip(targets);
        let train = Vec::from_iter(examples.map(|(example, target)| Self::aimed_at(example, target)));
        let validation = model.examples(&job.validation.papers);
        let mut longest = Vec::from_iter(&train);
        longest.sort_by_key(|example| std::cmp::Reverse(Self::tokens(example)));
        longest.truncate(job.config.train.batch_size);
        let limit = memory::limit_for(model.largest_tensor(&longest));
        let train = Labelled::new(&train, &job.train.labels);
        let validation = Labelled::new(&validation, &job.validation.labels);
        let trainer = Trainer::new(&job.config.train).with_seed(job.config.seed).with_progress(watch.report);
        let trainer = limit.into_iter().fold(trainer, Trainer::with_buffer_limit);
        let fit = |trainer: Trainer| trainer.fit(model, train, validation);
        let (model, history) = match watch.journal {
            Some(journal) => journal.fit_next(trainer, fit)?,
            None => fit(trainer)?,
        };
        Ok(Trained::new(model, vec![history]))
    }

    fn scores(&self, papers: &[&Paper]) -> Vec<f64> {
        papers.chunks(BATCH).flat_map(|batch| self.log_odds(&self.examples(batch))).collect()
    }
}

/// New parameters, with the pretrained word vectors if there are any. Those set `embedding`.
fn first_params(
    config: &RaterConfig,
    words: &Vocabulary,
    embedding: &mut usize,
    device: &Device,
) -> Result<ParamSource> {
    let source = ParamSource::seeded(config.seed, device);
    let Some(path) = &config.vectors else { return Ok(source) };
    let vectors = WordVectors::read(path, words, config.seed).map_err(of_vectors)?;
    *embedding = vectors.dimension();
    let table = TensorData::new(vectors.values().to_vec(), [words.len(), vectors.dimension()]);
    Ok(source.with_values(WORD_VECTORS, table))
}

/// A fault in the vectors is no [`Error::Corpus`], which says that papers could not be read.
pub(super) fn of_vectors(failure: paper_text::Error) -> Error {
    match failure {
        paper_text::Error::Io { place, cause } => Error::Io { path: place.path, cause },
        paper_text::Error::Invalid { place, cause } => Error::Invalid { place, cause },
        other => other.into(),
    }
}

impl Network for Mhcnn {
    fn untrained(job: Job) -> Result<Self> {
        let mut config = job.config.mhcnn.clone();
        let lexicon =
            Lexicon::with_tokenizer(&job.train.papers, &job.config.sections, &config, job.config.tokenizer);
        config.embedding =
            memory::embedding(job.config.vectors.as_deref(), config.embedding).map_err(of_vectors)?;
        memory::check_parameters(
            memory::of_mhcnn(&config, lexicon.words.len(), lexicon.authors.len()),
            job.config,
        )?;
        let source = first_params(job.config, &lexicon.words, &mut config.embedding, job.device)?;
        Ok(Self::build(&config, lexicon, source)?)
    }

    fn example(&self, paper: &Paper) -> EncodedPaper {
        self.encode(paper)
    }

    fn aimed_at(example: EncodedPaper, target: f64) -> EncodedPaper {
        example.with_target(target as f32)
    }
}

impl Network for Flat {
    fn untrained(job: Job) -> Result<Self> {
        let mut config = job.config.flat.clone();
        let lexicon = FlatLexicon::with_tokenizer(
            &job.train.papers,
            &job.config.sections,
            &config,
            job.config.tokenizer,
        );
        config.embedding =
            memory::embedding(job.config.vectors.as_deref(), config.embedding).map_err(of_vectors)?;
        memory::check_parameters(memory::of_flat(&config, lexicon.words.len()), job.config)?;
        let source = first_params(job.config, &lexicon.words, &mut config.embedding, job.device)?;
        Ok(Self::build(&config, lexicon, source)?)
    }

    fn example(&self, paper: &Paper) -> Vec<u32> {
        self.encode(paper)
    }
}

/// MHCNN's attention in each paper of one batch, and what it left unread.
pub(crate) fn attend(model: &Mhcnn, papers: &[&Paper]) -> Vec<(Attention, Cut)> {
    let encoded = model.examples(papers);
    model
        .attend_batch(&encoded.iter().collect::<Vec<_>>())
        .into_iter()
        .zip(encoded.iter().map(EncodedPaper::cut))
        .collect()
}

pub(crate) fn total_cut(model: &Mhcnn, papers: &[&Paper]) -> Cut {
    papers.par_iter().map(|paper| model.encode(paper).cut()).reduce(Cut::default, |a, b| a + b)
}
