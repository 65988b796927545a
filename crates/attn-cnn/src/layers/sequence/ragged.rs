//! Sequences of vectors on a device.

use burn::tensor::{Device, Tensor};

use crate::kernels::operands::Items;
use crate::kernels::portable::{self, zeros_as};
use crate::kernels::{fused, on_gpu};
use crate::sequences::offsets_of;
use crate::{Kernels, Sequences};

/// A batch of sequences of vectors, of unequal length and without padding.
///
/// It is a matrix and, for each sequence, the numbers of its rows. A word that occurs a thousand
/// times is thus stored once, and the layers multiply it by their weights once.
#[derive(Debug, Clone)]
pub struct Ragged {
    pub(crate) items: Items,
    kernels: Kernels,
}

impl Ragged {
    /// Sequences that take the rows of `values` in order.
    ///
    /// # Shapes
    /// - `values`: `[sum of lengths, features]`
    ///
    /// # Panics
    /// If the lengths do not add up to the number of rows.
    pub fn new(values: Tensor<2>, lengths: impl IntoIterator<Item = usize>) -> Self {
        let offsets = offsets_of(lengths);
        let (total, [rows, _]) = (offsets[offsets.len() - 1], values.dims());
        assert_eq!(total, rows, "Ragged::new: the lengths add up to {total}, but there are {rows} rows");
        let ids = Sequences::from_parts((0..rows as u32).collect(), offsets);
        Self { items: Items::new(values, ids), kernels: Kernels::Auto }
    }

    /// Sequences from a padded batch. The padding is never read.
    ///
    /// # Shapes
    /// - `values`: `[lengths.len(), longest, features]`
    ///
    /// # Panics
    /// If there is not one length for each sequence, or one is more than `longest`.
    pub fn from_padded(values: Tensor<3>, lengths: &[usize]) -> Self {
        let [count, longest, features] = values.dims();
        assert!(
            lengths.len() == count && lengths.iter().all(|&length| length <= longest),
            "Ragged::from_padded: lengths {lengths:?} do not fit {count} sequences padded to {longest}"
        );
        let rows_of =
            |(index, length): (usize, &usize)| (index * longest) as u32..(index * longest + length) as u32;
        let rows = if count * longest == 0 {
            zeros_as(&values, [0, features])
        } else {
            values.reshape([count * longest, features])
        };
        Self::lookup(rows, lengths.iter().enumerate().map(rows_of).collect())
    }

    /// Sequences whose items are the rows of `table` that `ids` names. Nothing is copied.
    ///
    /// # Shapes
    /// - `table`: `[rows, features]`
    ///
    /// # Panics
    /// If an id is not less than `rows`.
    pub fn lookup(table: Tensor<2>, ids: Sequences<u32>) -> Self {
        let [rows, _] = table.dims();
        // Checked here because a GPU would read past the table in silence.
        if let Some(id) = ids.values().iter().copied().reduce(u32::max) {
            assert!((id as usize) < rows, "Ragged::lookup: id {id} is outside a table of {rows} rows");
        }
        Self { items: Items::new(table, ids), kernels: Kernels::Auto }
    }

    /// Chooses the implementation of [`values`](Self::values), [`sum`](Self::sum) and
    /// [`weighted_sum`](Self::weighted_sum). A layer that reads these sequences makes its own choice.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    /// The number of sequences.
    pub fn len(&self) -> usize {
        self.items.ids.len()
    }

    /// Whether there are no sequences.
    pub fn is_empty(&self) -> bool {
        self.items.ids.is_empty()
    }

    /// The length of each sequence.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = usize> {
        self.items.ids.iter().map(<[u32]>::len)
    }

    /// The size of each vector.
    pub fn features(&self) -> usize {
        self.items.features()
    }

    /// The device that holds the vectors.
    pub fn device(&self) -> Device {
        self.items.rows.device()
    }

    /// The vectors of all the sequences, end to end.
    ///
    /// # Shapes
    /// - output: `[sum of lengths, features]`
    pub fn values(&self) -> Tensor<2> {
        if let Some(values) = fused!(self.kernels, lookup(&self.items)) {
            return values;
        }
        portable::lookup(&self.items)
    }

    /// The sum of each sequence's vectors; zero for an empty one.
    ///
    /// # Shapes
    /// - output: `[sequences, features]`
    pub fn sum(&self) -> Tensor<2> {
        if let Some(sums) = on_gpu!(self.kernels, sum(&self.items)) {
            return sums;
        }
        portable::segment_sum(self.values(), self.items.ids.offsets())
    }

    /// The sum of each sequence's vectors, each multiplied by the weight of its place.
    ///
    /// # Shapes
    /// - `weights`: `[places]`
    /// - output: `[sequences, features]`
    ///
    /// # Panics
    /// If a sequence has not exactly one vector for each place.
    pub fn weighted_sum(&self, weights: Tensor<1>) -> Tensor<2> {
        let ([places], features) = (weights.dims(), self.features());
        if let Some(length) = self.lengths().find(|&length| length != places) {
            panic!("Ragged::weighted_sum: there are {places} weights for a sequence of {length}");
        }
        if self.len() * places * features == 0 {
            return zeros_as(&self.items.rows, [self.len(), features]);
        }
        if let Some(sums) = on_gpu!(self.kernels, weighted_sum(&self.items, &weights)) {
            return sums;
        }
        let vectors = self.values().reshape([self.len(), places, features]);
        (vectors * weights.reshape([1, places, 1])).sum_dim(1).squeeze_dim(1)
    }

    /// The same sequences, each from its last item to its first. No vector is copied.
    pub(crate) fn reversed(&self) -> Self {
        let ids = self.items.ids.iter().map(|ids| ids.iter().rev().copied()).collect();
        Self { items: Items::new(self.items.rows.clone(), ids), kernels: self.kernels }
    }

    /// The same sequences, for several layers to read. Each layer's gradient is as large as the matrix, so on the
    /// CPU the matrix is first cut down to the rows in use.
    #[cfg_attr(not(feature = "flex"), allow(unused_variables))]
    pub(crate) fn for_several_layers(&self, kernels: Kernels) -> Self {
        #[cfg(feature = "flex")]
        if kernels == Kernels::Auto
            && let Some(items) = crate::kernels::cpu::compacted(&self.items)
        {
            return Self { items, kernels: self.kernels };
        }
        self.clone()
    }

    pub(crate) fn expect_features(&self, layer: &str, expected: usize) {
        let actual = self.features();
        assert_eq!(actual, expected, "{layer}: expected vectors of {expected} features, got {actual}");
    }
}
