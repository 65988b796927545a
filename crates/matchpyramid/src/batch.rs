//! Pairs laid out for one pass.

use attn_cnn::{Grids, Sequences};
use burn::tensor::{Device, Tensor, TensorData};

use crate::encode::{EncodedPair, Lexicon};

/// Several pairs of sentences, as [`Classifier::batch`](paper_train::Classifier::batch) lays them out.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The left sentences and the right ones. Within a pair, equal numbers are equal words.
    pub(crate) words: [Sequences<u32>; 2],
    /// The same words' rows in the embedding tables.
    pub(crate) rows: [Sequences<u32>; 2],
    /// The rarity of each left word in turn, if the model weighs it.
    rarities: Vec<f32>,
}

impl Batch {
    pub(crate) fn new(lexicon: &Lexicon, pairs: &[&EncodedPair]) -> Self {
        let frequencies = pairs.iter().flat_map(|pair| &pair.frequencies);
        let rarity = |&count| Some(lexicon.frequencies.as_ref()?.rarity(count));
        Self {
            rarities: frequencies.filter_map(rarity).collect(),
            words: [0, 1].map(|side| pairs.iter().map(|pair| pair.sides[side].iter().copied()).collect()),
            rows: [0, 1].map(|side| pairs.iter().map(|pair| pair.rows[side].iter().copied()).collect()),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.words[0].len()
    }

    /// The channel of [`Similarity::Rarity`](crate::Similarity::Rarity).
    pub(crate) fn rare_matches(&self, device: &Device) -> Grids {
        let pairs = || self.words[0].iter().zip(self.words[1].iter());
        let mut rarities = self.rarities.iter();
        let mut cells = Vec::new();
        for (left, right) in pairs() {
            for (word, &rarity) in left.iter().zip(&mut rarities) {
                cells.extend(right.iter().map(|other| if other == word { rarity } else { 0.0 }));
            }
        }
        let cells = match cells.len() {
            0 => Tensor::zeros([0, 1], device),
            count => Tensor::from_data(TensorData::new(cells, [count, 1]), device),
        };
        Grids::new(cells, pairs().map(|(left, right)| [left.len(), right.len()]))
    }
}

/// At most how many values the largest tensor holds in a pass over these pairs.
pub(crate) fn largest_tensor(lexicon: &Lexicon, pairs: &[&EncodedPair]) -> usize {
    let config = &lexicon.config;
    let longest = |side: usize| pairs.iter().map(|pair| pair.sides[side].len()).max().unwrap_or(0);
    // The portable path pads every grid to the largest, and gathers each cell's neighbours.
    // The GPU kernels keep both sides' vectors together, and fill each row up to a multiple of four values.
    let vectors = (longest(0) + longest(1)) * config.embedding.next_multiple_of(4);
    let mut cells = longest(0) * longest(1);
    let mut most = vectors;
    for conv in config.convolutions() {
        let pooled = conv.pooled[0] * conv.pooled[1];
        let widest = conv.filters.next_multiple_of(4).max(conv.width * conv.width * conv.inputs);
        most = most.max(cells.max(pooled) * widest);
        cells = pooled;
    }
    pairs.len() * most.max(config.hidden)
}
