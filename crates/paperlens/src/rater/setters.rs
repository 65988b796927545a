//! A method for each of a rater's settings.

use std::path::PathBuf;

use crate::{
    FlatConfig, MhcnnConfig, Precision, RaterConfig, Section, TfIdfSettings, Tokenizer, TrainConfig,
};

impl RaterConfig {
    /// Sets [`sections`](Self::sections).
    #[must_use]
    pub fn with_sections(self, sections: impl Into<Vec<Section>>) -> Self {
        Self { sections: sections.into(), ..self }
    }

    /// Sets [`round`](Self::round).
    #[must_use]
    pub fn with_round(self, round: usize) -> Self {
        Self { round, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`linear_c`](Self::linear_c).
    #[must_use]
    pub fn with_linear_c(self, linear_c: f64) -> Self {
        Self { linear_c: Some(linear_c), ..self }
    }

    /// Sets [`score_weight`](Self::score_weight).
    #[must_use]
    pub fn with_score_weight(self, score_weight: f64) -> Self {
        Self { score_weight, ..self }
    }

    /// Sets [`rare_phrases`](Self::rare_phrases).
    #[must_use]
    pub fn with_rare_phrases(self, rare_phrases: bool) -> Self {
        Self { rare_phrases, ..self }
    }

    /// Sets [`skip_repeats`](Self::skip_repeats).
    #[must_use]
    pub fn with_skip_repeats(self, skip_repeats: bool) -> Self {
        Self { skip_repeats, ..self }
    }

    /// Sets [`precision`](Self::precision).
    #[must_use]
    pub fn with_precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Sets [`vectors`](Self::vectors).
    #[must_use]
    pub fn with_vectors(self, vectors: impl Into<PathBuf>) -> Self {
        Self { vectors: Some(vectors.into()), ..self }
    }

    /// Sets [`mhcnn`](Self::mhcnn).
    #[must_use]
    pub fn with_mhcnn(self, mhcnn: MhcnnConfig) -> Self {
        Self { mhcnn, ..self }
    }

    /// Sets [`flat`](Self::flat).
    #[must_use]
    pub fn with_flat(self, flat: FlatConfig) -> Self {
        Self { flat, ..self }
    }

    /// Sets [`train`](Self::train).
    #[must_use]
    pub fn with_train(self, train: TrainConfig) -> Self {
        Self { train, ..self }
    }

    /// Sets [`tfidf`](Self::tfidf).
    #[must_use]
    pub fn with_tfidf(self, tfidf: TfIdfSettings) -> Self {
        Self { tfidf, ..self }
    }

    /// Sets [`folds`](Self::folds).
    #[must_use]
    pub fn with_folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Sets [`members`](Self::members).
    #[must_use]
    pub fn with_members(self, members: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { members: members.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`tokenizer`](Self::tokenizer).
    #[must_use]
    pub fn with_tokenizer(self, tokenizer: Tokenizer) -> Self {
        Self { tokenizer, ..self }
    }
}
