//! The classical baselines on tf-idf.

use std::borrow::Cow;

use paper_corpus::Paper;
use paper_train::{ModelFile, ModelFileError, metrics};
use text_baselines::{Kind, Model, Settings, TfIdf};

use super::job::Job;
use crate::store::{put_sparse, take_sparse};
use crate::{Error, RaterConfig, Result};

#[derive(Debug, Clone)]
pub(super) struct Sparse {
    tfidf: TfIdf,
    classifier: Model,
}

impl Sparse {
    /// Fits the kind's grid of settings, and keeps the model with the best validation AUC.
    pub fn train(kind: Kind, job: Job) -> Result<Self> {
        let (tfidf, rows) = job.config.tfidf.fit(documents(&job.train.papers, job.config))?;
        let validation = tfidf.transform(documents(&job.validation.papers, job.config))?;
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

    pub fn probabilities(&self, papers: &[&Paper], config: &RaterConfig) -> Result<Vec<f64>> {
        let rows = self.tfidf.transform(documents(papers, config))?;
        Ok(self.classifier.probabilities(&rows)?)
    }

    pub fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        put_sparse(&self.tfidf, "tfidf", file)?;
        put_sparse(&self.classifier, "classifier", file)
    }

    pub fn restore(file: &mut ModelFile) -> std::result::Result<Self, ModelFileError> {
        let tfidf: TfIdf = take_sparse("tfidf", file)?;
        let classifier: Model = take_sparse("classifier", file)?;
        if tfidf.width() != classifier.width() {
            return Err(ModelFileError::damaged(
                "the classifier and the tf-idf differ in their number of terms",
            ));
        }
        Ok(Self { tfidf, classifier })
    }
}

fn documents<'a>(
    papers: &'a [&Paper],
    config: &'a RaterConfig,
) -> impl Iterator<Item = impl Iterator<Item = Cow<'a, str>>> {
    papers.iter().map(|paper| paper.joined_tokens(&config.sections, config.tokenizer))
}
