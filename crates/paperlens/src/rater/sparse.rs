//! The classical baselines on tf-idf.

use mhcnn::joined_tokens;
use paper_corpus::{Paper, Section};
use paper_train::{ModelFile, ModelFileError, metrics};
use text_baselines::{Kind, Model, Settings, TfIdf};

use super::job::Job;
use crate::store::{put_sparse, take_sparse};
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
        put_sparse(&self.tfidf, "tfidf", file)?;
        put_sparse(&self.classifier, "classifier", file)
    }

    pub fn load(file: &mut ModelFile) -> std::result::Result<Self, ModelFileError> {
        let (tfidf, classifier): (TfIdf, Model) =
            (take_sparse("tfidf", file)?, take_sparse("classifier", file)?);
        if tfidf.width() != classifier.width() {
            return Err(ModelFileError::damaged(
                "the classifier and the tf-idf differ in their number of terms",
            ));
        }
        Ok(Self { tfidf, classifier })
    }
}
