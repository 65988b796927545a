//! Carrying a trained model over to another corpus.

use attn_cnn::ParamSource;
use burn::tensor::TensorData;
use paper_text::Vocabulary;

use crate::error::Error;
use crate::model::MatchPyramid;

impl MatchPyramid {
    /// A model with this one's settings and layers, and the vocabulary of `pairs`, to be trained further.
    ///
    /// A word that both vocabularies hold keeps its vectors. A new word's are drawn from `seed`. Rarity is
    /// counted afresh, in `pairs`.
    pub fn transfer(&self, pairs: &[(&str, &str)], seed: u64) -> Result<Self, Error> {
        let config = self.config();
        let device = self.device();
        let fresh = Self::new(config, pairs, seed, &device)?;
        let old = self.vocabulary();
        let new = fresh.vocabulary();
        let size = config.embedding;
        let old_row = |row: usize| match new.word(row as u32) {
            None => Some(row - new.len() + old.len()),
            Some(_) if row == Vocabulary::UNKNOWN as usize => Some(row),
            Some(word) => Some(old.id(word)).filter(|&id| id != Vocabulary::UNKNOWN).map(|id| id as usize),
        };
        let mut weights = self.weights();
        let drawn = fresh.weights();
        for name in config.tables().iter().map(|table| format!("{table}.weight")) {
            let [trained, mut table] = [&weights, &drawn].map(|all| Vec::from_iter(all[&name].iter::<f32>()));
            for (row, vector) in table.chunks_exact_mut(size).enumerate() {
                if let Some(row) = old_row(row) {
                    vector.copy_from_slice(&trained[row * size..][..size]);
                }
            }
            weights.insert(name, TensorData::new(table, [fresh.lexicon.rows(), size]));
        }
        let model = Self::assemble((*fresh.lexicon).clone(), ParamSource::stored(weights, &device))?;
        Ok(model.with_kernels(self.kernels))
    }
}
