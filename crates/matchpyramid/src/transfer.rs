//! Carrying a trained model over to another corpus.

use attn_cnn::ParamSource;
use burn::tensor::TensorData;
use paper_corpus::Vocabulary;

use crate::{Error, MatchPyramid};

impl MatchPyramid {
    /// A model with this one's settings and layers, and the vocabulary of `pairs`, to be trained further.
    ///
    /// A word that both vocabularies hold keeps its vectors. A new word's are drawn from `seed`.
    pub fn transfer(&self, pairs: &[(&str, &str)], seed: u64) -> Result<Self, Error> {
        let (config, device) = (self.config(), self.device());
        let fresh = Self::new(config, pairs, seed, &device)?;
        let (old, new, size) = (self.vocabulary(), fresh.vocabulary(), config.embedding);
        let old_row = |row: usize| match new.word(row as u32) {
            None => Some(row - new.len() + old.len()),
            Some(_) if row == Vocabulary::UNKNOWN as usize => Some(row),
            Some(word) => Some(old.id(word)).filter(|&id| id != Vocabulary::UNKNOWN).map(|id| id as usize),
        };
        let (mut weights, drawn) = (self.weights(), fresh.weights());
        for name in config.tables().iter().map(|table| format!("{table}.weight")) {
            let [trained, mut table] = [&weights, &drawn].map(|all| Vec::from_iter(all[&name].iter::<f32>()));
            for (row, vector) in table.chunks_exact_mut(size).enumerate() {
                if let Some(row) = old_row(row) {
                    vector.copy_from_slice(&trained[row * size..][..size]);
                }
            }
            weights.insert(name, TensorData::new(table, [fresh.lexicon.rows(), size]));
        }
        Self::build(config, new.clone(), ParamSource::stored(weights, &device))
    }
}
