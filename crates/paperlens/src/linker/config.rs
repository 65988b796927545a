//! A linker's settings. The defaults were chosen by cross-validation over CL-SciSumm's training topics.

use matchpyramid::{Level, MatchPyramidConfig, Similarity};
use paper_text::Tokenizer;
use paper_train::{Selection, TrainConfig};
use serde::{Deserialize, Serialize};
use text_baselines::NbsvmSettings;

use super::features::FEATURES;
use crate::selection::check_two_class;
use crate::store::is_first_tokenizer;
use crate::{Error, Result};

/// How many sentences and facets a link gets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LinkRule {
    /// The fewest sentences, if the paper has that many.
    pub min_sentences: usize,
    /// The most sentences.
    pub max_sentences: usize,
    /// Between those two bounds, a sentence is linked if it scores this much.
    pub min_score: f64,
    /// The likeliest facet is always given, and so is any other whose SVM margin is above this.
    pub facet_margin: f64,
}

impl Default for LinkRule {
    fn default() -> Self {
        Self { min_sentences: 2, max_sentences: 4, min_score: 0.05, facet_margin: -0.4 }
    }
}

/// How to train a [`Linker`](crate::Linker).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LinkerConfig {
    /// The shape of MatchPyramid. With `None` the linker does without it.
    pub matchpyramid: Option<MatchPyramidConfig>,
    /// How MatchPyramid is trained.
    pub train: TrainConfig,
    /// The weight of the ranker's loss against its penalty.
    pub ranker_c: f64,
    /// The facet classifier.
    pub facets: NbsvmSettings,
    /// How many sentences and facets a link gets.
    pub rule: LinkRule,
    /// Decides MatchPyramid's first weights, its negatives and their order.
    pub seed: u64,
    /// What the ranker weighs, by name and in any order. `docs/citations.md` in the repository describes each.
    /// Without the feature `matchpyramid`, no network is trained.
    #[serde(default = "first_features", skip_serializing_if = "are_first_features")]
    pub features: Vec<String>,
    /// How sentences and citances become words and terms.
    #[serde(skip_serializing_if = "is_first_tokenizer")]
    pub tokenizer: Tokenizer,
    /// Whether a paper's appendices are searched. A file of version 0.1.0 does not say, and they are not.
    #[serde(default = "bool::default", skip_serializing_if = "std::ops::Not::not")]
    pub appendices: bool,
    /// Whether placeholders are put in by later rules than those of version 0.1.0, whose files do not say.
    #[serde(default = "bool::default", skip_serializing_if = "std::ops::Not::not")]
    pub(super) later_placeholders: bool,
}

fn first_features() -> Vec<String> {
    FEATURES.first_names()
}

fn are_first_features(names: &[String]) -> bool {
    FEATURES.is_first(names)
}

impl Default for LinkerConfig {
    fn default() -> Self {
        // Word vectors only overfit a few hundred citances, so the network sees exact matches alone.
        let mut network = MatchPyramidConfig::pang().with_similarities([Similarity::Exact]);
        network.levels = vec![Level::new(8, 3, [12, 1]), Level::new(8, 5, [2, 1])];
        network.hidden = 0;
        network.dropout = 0.0;
        network.word_vocabulary = 1;
        network.max_words = 48;
        let mut train = TrainConfig::default();
        train.epochs = 4;
        train.learning_rate = 5e-3;
        train.select = Selection::Auc;
        let mut facets = NbsvmSettings::default();
        facets.c = 0.3;
        Self {
            matchpyramid: Some(network),
            train,
            ranker_c: 0.02,
            facets,
            rule: LinkRule::default(),
            seed: 0,
            features: FEATURES.entries.iter().map(|&(name, _)| name.to_owned()).collect(),
            tokenizer: Tokenizer::Papers,
            appendices: true,
            later_placeholders: true,
        }
    }
}

impl LinkerConfig {
    /// The same settings, with the lexical and positional features alone.
    #[must_use]
    pub fn without_matchpyramid(self) -> Self {
        Self { matchpyramid: None, ..self }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        let LinkRule { min_sentences, max_sentences, min_score, facet_margin } = self.rule;
        let conditions = [
            (
                "min_sentences",
                (1..=max_sentences).contains(&min_sentences),
                "must be from 1 to `max_sentences`",
            ),
            ("min_score", (0.0..=1.0).contains(&min_score), "must be from 0 to 1"),
            ("facet_margin", facet_margin.is_finite(), "must be a finite number"),
            ("ranker_c", (1e-12..=1e12).contains(&self.ranker_c), "must be from 1e-12 to 1e12"),
        ];
        if let Some((name, _, cause)) = conditions.into_iter().find(|condition| !condition.1) {
            return Err(Error::setting(name, cause));
        }
        self.matchpyramid.iter().try_for_each(MatchPyramidConfig::check)?;
        FEATURES.choose(&self.features)?;
        check_two_class(&self.train)?;
        Ok(self.facets.check()?)
    }
}
