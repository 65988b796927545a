//! The classical baselines on tf-idf.

use burn::tensor::{DType, TensorData};
use mhcnn::joined_tokens;
use paper_corpus::{Paper, Section};
use paper_train::{ModelFile, ModelFileError, metrics};
use text_baselines::{Array, Kind, Model, Settings, Stored, TfIdf};

use super::job::Job;
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub(super) struct Sparse {
    tfidf: TfIdf,
    classifier: Model,
}

impl Sparse {
    /// Fits the kind's grid of settings, and keeps the model with the best validation AUC.
    pub fn train(kind: Kind, job: Job) -> Result<Self> {
        let sections = &job.config.sections;
        let (tfidf, rows) =
            job.config.tfidf.fit(job.train.papers.iter().map(|paper| joined_tokens(paper, sections)))?;
        let validation =
            tfidf.transform(job.validation.papers.iter().map(|paper| joined_tokens(paper, sections)))?;
        let mut best: Option<(f64, Model)> = None;
        for model in Settings::fit_all(&kind.grid(job.config.seed), &rows, &job.train.labels)? {
            let auc = metrics::auc(&model.probabilities(&validation)?, &job.validation.labels)?;
            if best.as_ref().is_none_or(|(highest, _)| auc > *highest) {
                best = Some((auc, model));
            }
        }
        let (_, classifier) = best.ok_or_else(|| Error::setting("kind", "has no settings to choose from"))?;
        Ok(Self { tfidf, classifier })
    }

    pub fn probabilities(&self, papers: &[&Paper], sections: &[Section]) -> Result<Vec<f64>> {
        let rows = self.tfidf.transform(papers.iter().map(|paper| joined_tokens(paper, sections)))?;
        Ok(self.classifier.probabilities(&rows)?)
    }

    pub fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        store(&self.tfidf, "tfidf", file)?;
        store(&self.classifier, "classifier", file)
    }

    pub fn load(file: &mut ModelFile) -> std::result::Result<Self, ModelFileError> {
        let (tfidf, classifier): (TfIdf, Model) = (load("tfidf", file)?, load("classifier", file)?);
        if tfidf.width() != classifier.width() {
            return Err(ModelFileError::damaged(
                "the classifier and the tf-idf differ in their number of terms",
            ));
        }
        Ok(Self { tfidf, classifier })
    }
}

/// Puts a sparse model's header under the field `name`, and its arrays in the group `name`.
pub(crate) fn store(
    model: &impl Stored,
    name: &str,
    file: &mut ModelFile,
) -> std::result::Result<(), ModelFileError> {
    fn flat<E: burn::tensor::Element>(values: Vec<E>) -> TensorData {
        let shape = [values.len()];
        TensorData::new(values, shape)
    }
    let (header, arrays) = model.to_parts();
    let tensor = |(name, array)| match array {
        Array::F32(values) => (name, flat(values)),
        Array::U32(values) => (name, flat(values)),
    };
    file.put_tensors(name, arrays.into_iter().map(tensor));
    file.put(name, &header)
}

pub(crate) fn load<M: Stored>(name: &str, file: &mut ModelFile) -> std::result::Result<M, ModelFileError> {
    let array = |(name, data): (String, TensorData)| match data.dtype() {
        DType::U32 => (name, Array::U32(data.iter().collect())),
        _ => (name, Array::F32(data.iter().collect())),
    };
    M::from_parts(file.take(name)?, file.take_tensors(name).into_iter().map(array).collect())
        .map_err(ModelFileError::damaged)
}
