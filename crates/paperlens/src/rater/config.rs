//! Everything that decides a training run, and each kind's preset.

use std::path::PathBuf;

use mhcnn::{FlatConfig, FlatKind, MhcnnConfig};
use paper_corpus::{ROUNDS, Section};
use paper_text::Tokenizer;
use paper_train::{Precision, Selection, TrainConfig};
use serde::{Deserialize, Serialize};
use text_baselines::TfIdfSettings;

use super::stacked::members::MEMBERS;
use crate::selection::check_two_class;
use crate::store::is_first_tokenizer;
use crate::{Error, RaterKind, Result};

/// How to train a [`Rater`](crate::Rater). With the corpus, it decides the model bit for bit on the CPU.
///
/// Start from a kind's preset with [`new`](Self::new). Each kind reads only the groups that concern it,
/// and only those are serialised.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RaterConfig {
    pub(super) kind: RaterKind,
    /// The sections that the model may read.
    pub sections: Vec<Section>,
    /// Which folds train, validate and test: 0 to 4.
    pub round: usize,
    /// Decides the first weights, the order of the papers and the dropout.
    pub seed: u64,
    /// How the model file stores numbers.
    pub precision: Precision,
    /// How sentences become words, and names become keys, for every part of the model.
    pub tokenizer: Tokenizer,
    /// A GloVe, word2vec or fastText text file that a neural model's word vectors start from. Its
    /// dimension replaces the setting `embedding`.
    pub vectors: Option<PathBuf>,
    /// The model of `mhcnn` and `mhcnn-tuned`, and the neural member of `stacked`.
    pub mhcnn: MhcnnConfig,
    /// The model of `cnn`, `lstm` and `c-lstm`.
    pub flat: FlatConfig,
    /// How a neural model is trained.
    pub train: TrainConfig,
    /// The features of the sparse baselines.
    pub tfidf: TfIdfSettings,
    /// Into how many parts `stacked` cuts the training papers, to learn its weights on held-out scores.
    pub folds: usize,
    /// The members of `stacked`, in any order: `mhcnn`, `n-grams`, `authors` and `make-up`.
    #[serde(default = "first_members")]
    pub members: Vec<String>,
    /// The weight of the data against the penalty, in the n-grams and the make-up of `stacked`. With `None` it
    /// falls as the training papers grow in number, from 8 for a thousand to 0.3 for 40,000.
    #[serde(default = "first_linear_c")]
    pub linear_c: Option<f64>,
    /// How far MHCNN, the n-grams and the make-up learn from reviewers' scores: from 0, for decisions alone, to 1,
    /// for scores alone. Scores are standardised within each year, and a paper without one keeps its decision.
    #[serde(default)]
    pub score_weight: f64,
    /// Whether a sentence that repeats earlier ones is left unread, in training and in rating.
    #[serde(default)]
    pub skip_repeats: bool,
    /// Whether the n-grams of `stacked` are the 100,000 commonest phrases, weighted by their rarity, in place of the
    /// 30,000 commonest with equal weights.
    #[serde(default)]
    pub rare_phrases: bool,
}

impl RaterConfig {
    /// The preset of a kind.
    pub fn new(kind: RaterKind) -> Self {
        let mut config = Self::first_preset(kind);
        if matches!(kind, RaterKind::Stacked | RaterKind::MhcnnTuned) {
            config.linear_c = config.linear_c.filter(|_| kind != RaterKind::Stacked);
            config.rare_phrases = kind == RaterKind::Stacked;
            config.score_weight = 0.75;
            config.skip_repeats = true;
            config.train.stretch_above = 3_200;
            config.train.averaging = 0.8;
            config.train.sparse_embeddings = true;
            config.mhcnn.word_vocabulary = 8_000;
            config.mhcnn.max_words = 50;
            config.mhcnn.word_dropout = 0.4;
            config.mhcnn.sentence_dropout = 0.0;
        }
        config
    }

    /// The preset as it was when checkpoints did not yet say which presets they began with.
    pub(crate) fn first_preset(kind: RaterKind) -> Self {
        let tuned = matches!(kind, RaterKind::Stacked | RaterKind::MhcnnTuned);
        let mut train = TrainConfig::default();
        if tuned {
            train.select = Selection::Auc;
            train.learning_rate = 3e-3;
            train.epochs = 8;
            train.validate_every = 25;
            train.patience = 6;
        }
        Self {
            kind,
            sections: Section::ALL.into(),
            round: 0,
            seed: 0,
            precision: Precision::F32,
            tokenizer: Tokenizer::Papers,
            vectors: None,
            mhcnn: if tuned { MhcnnConfig::tuned() } else { MhcnnConfig::paper() },
            flat: FlatConfig::new(if let RaterKind::Flat(kind) = kind { kind } else { FlatKind::Cnn }),
            train,
            tfidf: TfIdfSettings::default().with_sublinear(true).with_min_df(2),
            folds: 3,
            members: first_members(),
            linear_c: first_linear_c(),
            score_weight: 0.0,
            skip_repeats: false,
            rare_phrases: false,
        }
    }

    /// The kind whose preset this began as.
    pub fn kind(&self) -> RaterKind {
        self.kind
    }

    /// Hides a section from the model. Without [`Section::Authors`] it is blind.
    #[must_use]
    pub fn without(mut self, section: Section) -> Self {
        self.sections.retain(|&kept| kept != section);
        self
    }

    pub(super) fn can_learn_scores(&self) -> bool {
        matches!(self.kind, RaterKind::Mhcnn | RaterKind::MhcnnTuned | RaterKind::Stacked)
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        if self.sections.is_empty() {
            return Err(Error::setting("sections", "must keep at least one section"));
        }
        if self.round >= ROUNDS {
            return Err(Error::setting(
                "round",
                format!("must be from 0 to {}, but is {}", ROUNDS - 1, self.round),
            ));
        }
        if !(2..=20).contains(&self.folds) {
            return Err(Error::setting("folds", format!("must be from 2 to 20, but is {}", self.folds)));
        }
        if matches!(self.kind, RaterKind::Flat(kind) if kind != self.flat.kind) {
            return Err(Error::setting(
                "flat.kind",
                format!("must agree with the rater's kind, `{}`", self.kind),
            ));
        }
        if let Some(c) = self.linear_c.filter(|c| !(1e-6..=1e6).contains(c)) {
            return Err(Error::setting("linear_c", format!("must be from 0.000001 to 1000000, but is {c}")));
        }
        if !(0.0..=1.0).contains(&self.score_weight) {
            return Err(Error::setting(
                "score_weight",
                format!("must be from 0 to 1, but is {}", self.score_weight),
            ));
        }
        if self.score_weight > 0.0 && !self.can_learn_scores() {
            let cause = format!("must be 0, since the kind `{}` learns only from decisions", self.kind);
            return Err(Error::setting("score_weight", cause));
        }
        MEMBERS.choose(&self.members)?;
        self.mhcnn.check()?;
        self.flat.check()?;
        self.tfidf.check()?;
        check_two_class(&self.train)?;
        self.check_ceilings()
    }
}

fn first_linear_c() -> Option<f64> {
    Some(1.0)
}

fn first_members() -> Vec<String> {
    MEMBERS.first_names()
}

impl Default for RaterConfig {
    fn default() -> Self {
        Self::new(RaterKind::default())
    }
}

/// A setting that the first release lacked is left out while it has that release's value, because stored runs are
/// found by a hash of this.
impl Serialize for RaterConfig {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("sections", &self.sections)?;
        map.serialize_entry("round", &self.round)?;
        map.serialize_entry("seed", &self.seed)?;
        map.serialize_entry("precision", &self.precision)?;
        if !is_first_tokenizer(&self.tokenizer) {
            map.serialize_entry("tokenizer", &self.tokenizer)?;
        }
        if self.score_weight != 0.0 {
            map.serialize_entry("score_weight", &self.score_weight)?;
        }
        if self.skip_repeats {
            map.serialize_entry("skip_repeats", &self.skip_repeats)?;
        }
        match self.kind {
            RaterKind::Random => return map.end(),
            RaterKind::Sparse(_) => {
                return map.serialize_entry("tfidf", &self.tfidf).and_then(|()| map.end());
            }
            RaterKind::Flat(_) => map.serialize_entry("flat", &self.flat)?,
            RaterKind::Mhcnn | RaterKind::MhcnnTuned => map.serialize_entry("mhcnn", &self.mhcnn)?,
            RaterKind::Stacked => {
                map.serialize_entry("folds", &self.folds)?;
                if self.linear_c != first_linear_c() {
                    map.serialize_entry("linear_c", &self.linear_c)?;
                }
                if self.rare_phrases {
                    map.serialize_entry("rare_phrases", &self.rare_phrases)?;
                }
                if !MEMBERS.is_first(&self.members) {
                    map.serialize_entry("members", &self.members)?;
                }
                map.serialize_entry("mhcnn", &self.mhcnn)?;
            }
        }
        map.serialize_entry("vectors", &self.vectors)?;
        map.serialize_entry("train", &self.train)?;
        map.end()
    }
}
