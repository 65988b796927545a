//! How large a layer's tensors grow, so that a batch can be kept within a GPU's buffers.

use attn_cnn::{AcnnConfig, PoolingKind};

/// The GPU kernels fill each row up to a multiple of four values.
pub(crate) fn on_gpu(features: usize) -> usize {
    features.next_multiple_of(4)
}

/// The sizes of a batch of sequences.
pub(crate) struct Extent {
    sequences: usize,
    items: usize,
    longest: usize,
    /// At most how many different items there are.
    distinct: usize,
}

impl Extent {
    pub fn of(lengths: impl Iterator<Item = usize>, vocabulary: usize) -> Self {
        let add = |(sequences, items, longest): (usize, usize, usize), length: usize| {
            (sequences + 1, items + length, longest.max(length))
        };
        let (sequences, items, longest) = lengths.fold((0, 0, 0), add);
        Self { sequences, items, longest, distinct: items.min(vocabulary) }
    }

    /// The values in the largest of: the inputs, their table for the widest filter, the windows, the outputs,
    /// and what the portable pooling pads to find its maxima. The windows of all widths count as one, since a pass
    /// holds them together.
    pub fn in_acnn(&self, acnn: &AcnnConfig) -> usize {
        let widest = acnn.widths.iter().copied().max().unwrap_or(1);
        let padded = if acnn.pooling == PoolingKind::Max { acnn.filters } else { 1 };
        let (inputs, filters) = (on_gpu(acnn.inputs), on_gpu(acnn.filters));
        let sizes = [
            (self.distinct + 1).saturating_mul(inputs.max(widest * filters)),
            self.items.saturating_mul(filters).saturating_mul(acnn.widths.len()),
            self.sequences.saturating_mul(acnn.outputs().max(filters)),
            self.sequences.saturating_mul(self.longest).saturating_mul(padded),
        ];
        sizes.into_iter().fold(0, usize::max)
    }

    /// The values in a tensor with a row for each item.
    pub fn with_features(&self, features: usize) -> usize {
        (self.items + 1).saturating_mul(features)
    }
}
