//! Text as the model's tokens, by its `tokenizer.json`.

use tokenizers::{EncodeOptions, Tokenizer};

use crate::config::Config;

/// One text of a batch: its tokens, and where their vectors go.
pub(crate) struct Text<'a> {
    pub ids: &'a [u32],
    pub out: &'a mut [f32],
}

pub(crate) struct Tokens {
    tokenizer: Tokenizer,
    most: usize,
    vocabulary: usize,
}

impl Tokens {
    pub fn parse(json: &str, config: &Config) -> Result<Self, String> {
        let tokenizer = tokenizers::from_str(json)
            .map_err(|cause| format!("it cannot be read as a WordPiece tokeniser: {cause}"))?;
        let vocabulary = config.vocab_size;
        if let Some((_, id)) = tokenizer.get_vocab(true).find(|&(_, id)| id as usize >= vocabulary) {
            return Err(format!("it has the token {id}, but config.json's `vocab_size` is {vocabulary}"));
        }
        Ok(Self { tokenizer, most: config.max_position_embeddings, vocabulary })
    }

    /// The text's tokens, at least one, and whether it had more than the model has positions.
    pub fn of(&self, text: &str) -> Result<(Vec<u32>, bool), String> {
        let options = EncodeOptions::default().without_padding().without_truncation();
        let encodings = self.tokenizer.encode(text, &options).wait().map_err(|cause| cause.to_string())?;
        let mut ids = Vec::from_iter(encodings.iter().flat_map(|encoding| encoding.ids()).copied());
        if ids.is_empty() || ids.iter().any(|&id| id as usize >= self.vocabulary) {
            return Err("the tokeniser gave no token, or one that the model lacks".into());
        }
        let is_cut = ids.len() > self.most;
        if is_cut {
            // The token that closes every text stays.
            ids.drain(self.most - 1..ids.len() - 1);
        }
        Ok((ids, is_cut))
    }
}
