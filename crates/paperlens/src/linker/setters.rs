//! A method for each of a linker's settings.

use crate::{LinkRule, LinkerConfig, MatchPyramidConfig, NbsvmSettings, Tokenizer, TrainConfig};

impl LinkerConfig {
    /// Sets [`matchpyramid`](Self::matchpyramid).
    #[must_use]
    pub fn with_matchpyramid(self, matchpyramid: MatchPyramidConfig) -> Self {
        Self { matchpyramid: Some(matchpyramid), ..self }
    }

    /// Sets [`train`](Self::train).
    #[must_use]
    pub fn with_train(self, train: TrainConfig) -> Self {
        Self { train, ..self }
    }

    /// Sets [`ranker_c`](Self::ranker_c).
    #[must_use]
    pub fn with_ranker_c(self, ranker_c: f64) -> Self {
        Self { ranker_c, ..self }
    }

    /// Sets [`facets`](Self::facets).
    #[must_use]
    pub fn with_facets(self, facets: NbsvmSettings) -> Self {
        Self { facets, ..self }
    }

    /// Sets [`rule`](Self::rule).
    #[must_use]
    pub fn with_rule(self, rule: LinkRule) -> Self {
        Self { rule, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`features`](Self::features).
    #[must_use]
    pub fn with_features(self, features: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { features: features.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`tokenizer`](Self::tokenizer).
    #[must_use]
    pub fn with_tokenizer(self, tokenizer: Tokenizer) -> Self {
        Self { tokenizer, ..self }
    }

    /// Sets [`appendices`](Self::appendices).
    #[must_use]
    pub fn with_appendices(self, appendices: bool) -> Self {
        Self { appendices, ..self }
    }
}

impl LinkRule {
    /// Sets [`min_sentences`](Self::min_sentences).
    #[must_use]
    pub fn with_min_sentences(self, min_sentences: usize) -> Self {
        Self { min_sentences, ..self }
    }

    /// Sets [`max_sentences`](Self::max_sentences).
    #[must_use]
    pub fn with_max_sentences(self, max_sentences: usize) -> Self {
        Self { max_sentences, ..self }
    }

    /// Sets [`min_score`](Self::min_score).
    #[must_use]
    pub fn with_min_score(self, min_score: f64) -> Self {
        Self { min_score, ..self }
    }

    /// Sets [`facet_margin`](Self::facet_margin).
    #[must_use]
    pub fn with_facet_margin(self, facet_margin: f64) -> Self {
        Self { facet_margin, ..self }
    }
}
