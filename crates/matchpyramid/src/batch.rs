//! Pairs laid out for one pass.

use attn_cnn::Sequences;

use crate::EncodedPair;
use crate::encode::Lexicon;

/// Several pairs of sentences, as [`Classifier::batch`](paper_train::Classifier::batch) lays them out.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The left sentences and the right ones. Within a pair, equal numbers are equal words.
    pub(crate) words: [Sequences<u32>; 2],
    /// The same words' rows in the embedding tables.
    pub(crate) rows: [Sequences<u32>; 2],
}

impl Batch {
    pub(crate) fn new(lexicon: &Lexicon, pairs: &[&EncodedPair]) -> Self {
        let sentences = |side: usize| pairs.iter().map(move |pair| pair.sides[side].iter().copied());
        Self {
            words: [0, 1].map(|side| sentences(side).collect()),
            rows: [0, 1]
                .map(|side| sentences(side).map(|words| words.map(|word| lexicon.row(word))).collect()),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.words[0].len()
    }
}

/// At most how many values the largest tensor holds in a pass over these pairs.
pub(crate) fn largest_tensor(lexicon: &Lexicon, pairs: &[&EncodedPair]) -> usize {
    let config = &lexicon.config;
    let longest = |side: usize| pairs.iter().map(|pair| pair.sides[side].len()).max().unwrap_or(0);
    // The portable path pads every grid to the largest, and gathers each cell's neighbours.
    // The GPU kernels keep both sides' vectors together, and fill each row up to a multiple of four values.
    let vectors = (longest(0) + longest(1)) * config.embedding.next_multiple_of(4);
    let (mut cells, mut most) = (longest(0) * longest(1), vectors);
    for conv in config.convolutions() {
        let pooled = conv.pooled[0] * conv.pooled[1];
        let widest = conv.filters.next_multiple_of(4).max(conv.width * conv.width * conv.inputs);
        most = most.max(cells.max(pooled) * widest);
        cells = pooled;
    }
    pairs.len() * most.max(config.hidden)
}
