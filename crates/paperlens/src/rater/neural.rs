//! Training, storing and running the neural models.

use std::collections::BTreeMap;

use burn::tensor::{Device, TensorData};
use mhcnn::{Attention, Cut, EncodedPaper, Flat, FlatLexicon, Lexicon, Mhcnn, ParamSource, WORD_VECTORS};
use paper_corpus::{Paper, Vocabulary};
use paper_train::{Classifier, Labelled, ModelFile, ModelFileError, Trainer};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::job::{Job, Trained, Watch};
use super::vectors;
use crate::{RaterConfig, Result};

/// Papers encoded and scored at a time, which bounds the memory.
pub(crate) const BATCH: usize = 128;

/// A neural model of papers.
pub(crate) trait Network: Classifier<Example: Send> + Sync {
    /// Its settings and vocabularies.
    type Header: Serialize + DeserializeOwned;

    fn untrained(job: Job) -> Result<Self>;
    fn assemble(header: Self::Header, source: ParamSource) -> std::result::Result<Self, mhcnn::Error>;
    fn parts(&self) -> (Self::Header, BTreeMap<String, TensorData>);
    fn example(&self, paper: &Paper) -> Self::Example;

    fn examples(&self, papers: &[&Paper]) -> Vec<Self::Example> {
        papers.par_iter().map(|paper| self.example(paper)).collect()
    }

    fn train_on(job: Job, watch: Watch) -> Result<Trained<Self>> {
        let model = Self::untrained(job)?;
        let (train, validation) = (model.examples(&job.train.papers), model.examples(&job.validation.papers));
        let (train, validation) =
            (Labelled::new(&train, &job.train.labels), Labelled::new(&validation, &job.validation.labels));
        let trainer = Trainer::new(&job.config.train).with_seed(job.config.seed).with_progress(watch.report);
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

    fn store(&self, name: &str, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        let (header, weights) = self.parts();
        file.put_tensors(name, weights);
        file.put(name, &header)
    }

    fn load(name: &str, file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        Self::assemble(file.take(name)?, ParamSource::stored(file.take_tensors(name), device))
            .map_err(ModelFileError::damaged)
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Header<C, L> {
    config: C,
    lexicon: L,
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
    let table = vectors::read(path, words, config.seed)?;
    *embedding = table.shape()[1];
    Ok(source.with_values(WORD_VECTORS, table))
}

impl Network for Mhcnn {
    type Header = Header<mhcnn::MhcnnConfig, Lexicon>;

    fn untrained(job: Job) -> Result<Self> {
        let mut config = job.config.mhcnn.clone();
        let lexicon = Lexicon::new(&job.train.papers, &job.config.sections, &config);
        let source = first_params(job.config, &lexicon.words, &mut config.embedding, job.device)?;
        Ok(Self::build(&config, lexicon, source)?)
    }

    fn assemble(header: Self::Header, source: ParamSource) -> std::result::Result<Self, mhcnn::Error> {
        Self::build(&header.config, header.lexicon, source)
    }

    fn parts(&self) -> (Self::Header, BTreeMap<String, TensorData>) {
        (Header { config: self.config().clone(), lexicon: self.lexicon().clone() }, self.weights())
    }

    fn example(&self, paper: &Paper) -> EncodedPaper {
        self.encode(paper)
    }
}

impl Network for Flat {
    type Header = Header<mhcnn::FlatConfig, FlatLexicon>;

    fn untrained(job: Job) -> Result<Self> {
        let mut config = job.config.flat.clone();
        let lexicon = FlatLexicon::new(&job.train.papers, &job.config.sections, &config);
        let source = first_params(job.config, &lexicon.words, &mut config.embedding, job.device)?;
        Ok(Self::build(&config, lexicon, source)?)
    }

    fn assemble(header: Self::Header, source: ParamSource) -> std::result::Result<Self, mhcnn::Error> {
        Self::build(&header.config, header.lexicon, source)
    }

    fn parts(&self) -> (Self::Header, BTreeMap<String, TensorData>) {
        (Header { config: self.config().clone(), lexicon: self.lexicon().clone() }, self.weights())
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
