//! What a checkpoint must share with the run that resumes it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use paper_corpus::Corpus;
use paper_train::differences;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, RaterConfig, Result, TrainingData};

/// All that decides a model. Files count by their content, so they may be moved or renamed.
#[derive(Serialize, Deserialize)]
pub(super) struct Origin {
    config: RaterConfig,
    data: TrainingData,
    /// Of the pretrained vectors, if there are any.
    vectors_hash: Option<String>,
    /// False in a checkpoint that began with [`RaterConfig::first_preset`], when papers had no scores.
    #[serde(default)]
    has_later_presets: bool,
}

impl Origin {
    pub fn of(config: &RaterConfig, data: &TrainingData) -> Result<Self> {
        let mut config = config.clone();
        let vectors_hash =
            config.vectors.take().map(|path| hash(&path).map_err(Error::io(path))).transpose()?;
        Ok(Self { config, data: data.clone(), vectors_hash, has_later_presets: true })
    }

    /// Lets the call that began a run with the first presets go on with it: a setting of `config` that is at
    /// today's preset goes back to the one that this run began with.
    pub fn recall_presets(&self, config: &mut RaterConfig) {
        if self.has_later_presets {
            return;
        }
        let first = RaterConfig::first_preset(config.kind());
        let today = RaterConfig::new(config.kind());
        macro_rules! recall {
            ($($($field:ident).+),+) => {$(
                if config.$($field).+ == today.$($field).+ && self.config.$($field).+ == first.$($field).+ {
                    config.$($field).+ = first.$($field).+;
                }
            )+};
        }
        recall!(
            linear_c,
            rare_phrases,
            score_weight,
            skip_repeats,
            train.stretch_above,
            train.averaging,
            train.sparse_embeddings
        );
        recall!(mhcnn.word_vocabulary, mhcnn.max_words, mhcnn.word_dropout, mhcnn.sentence_dropout);
    }

    /// Takes `corpus` for this run's own, if it has only gained scores since, which the run does not use.
    pub fn overlook_scores(&mut self, corpus: &Corpus, data: &TrainingData) -> Result<()> {
        if self.has_later_presets || self.data.hash == data.hash {
            return Ok(());
        }
        let mut papers = corpus.papers().to_vec();
        papers.iter_mut().for_each(|paper| paper.score = None);
        if Corpus::new(corpus.name(), papers)?.hash() == self.data.hash {
            self.data.hash.clone_from(&data.hash);
        }
        Ok(())
    }

    /// How `asked` differs from this stored one.
    pub fn difference(&self, asked: &Self) -> Option<String> {
        let corpus = |Self { data, .. }: &Self| {
            format!("`{}` ({} training papers, SHA-256 {:.12})", data.corpus, data.papers, data.hash)
        };
        let vectors = |origin: &Self| match &origin.vectors_hash {
            Some(hash) => format!("a file with SHA-256 {hash:.12}"),
            None => "not set".to_owned(),
        };
        let changed = |what: &str, describe: &dyn Fn(&Self) -> String| {
            format!("{what} was {} and is now {}", describe(self), describe(asked))
        };
        let found = [
            (self.data.hash != asked.data.hash).then(|| changed("the corpus", &corpus)),
            (self.vectors_hash != asked.vectors_hash).then(|| changed("`vectors`", &vectors)),
            // Two kinds differ in a dozen settings, which would bury the cause.
            if self.config.kind() == asked.config.kind() {
                differences(&self.config, &asked.config)
            } else {
                Some(changed("`kind`", &|origin| format!("`{}`", origin.config.kind())))
            },
        ];
        found.into_iter().flatten().reduce(|all, next| format!("{all}; {next}"))
    }
}

fn hash(path: &Path) -> std::io::Result<String> {
    // Reading a pipe here would leave nothing for the model.
    if !path.metadata()?.is_file() {
        return Ok("unknown".to_owned());
    }
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = Sha256::new();
    while !file.fill_buf()?.is_empty() {
        hasher.update(file.buffer());
        file.consume(file.buffer().len());
    }
    Ok(crate::digest::finished(hasher))
}
