//! Sequences of unequal length on the host.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::plan::Plan;

/// Sequences of unequal length, stored as one flat run with offsets and no padding.
///
/// ```
/// use attn_cnn::Sequences;
///
/// let sentences: Sequences<u32> = [vec![4, 8, 15], vec![], vec![16]].into_iter().collect();
/// assert_eq!(sentences.len(), 3);
/// assert_eq!(&sentences[2], [16]);
/// ```
#[derive(Clone)]
pub struct Sequences<T> {
    values: Vec<T>,
    /// Where each sequence starts, and last of all where the final one ends.
    offsets: Vec<usize>,
    /// Only ids have one. Clones share it, and a change drops it.
    plan: Option<Arc<Plan>>,
}

impl<T> Sequences<T> {
    /// No sequences.
    pub fn new() -> Self {
        Self { values: Vec::new(), offsets: vec![0], plan: None }
    }

    /// Appends a sequence, which may be empty.
    pub fn push(&mut self, sequence: impl IntoIterator<Item = T>) {
        self.plan = None;
        self.values.extend(sequence);
        self.offsets.push(self.values.len());
    }

    /// The number of sequences.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no sequences.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items of all the sequences, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Each sequence in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.offsets.windows(2).map(|ends| &self.values[ends[0]..ends[1]])
    }

    /// Where a sequence lies in [`values`](Self::values).
    pub(crate) fn range(&self, index: usize) -> Range<usize> {
        self.offsets[index]..self.offsets[index + 1]
    }

    pub(crate) fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    pub(crate) fn from_parts(values: Vec<T>, offsets: Vec<usize>) -> Self {
        debug_assert_eq!((offsets.first(), offsets.last()), (Some(&0), Some(&values.len())));
        Self { values, offsets, plan: None }
    }
}

impl Sequences<u32> {
    /// Sorts the ids now, as the layers of a training step would when they met them. Call it where batches are
    /// laid out ahead of time, so that the thread which feeds a GPU need not. It changes no result.
    ///
    /// Clones share the work, and [`push`](Self::push) discards it.
    pub fn plan(&mut self) {
        let plan = self.plan.get_or_insert_default();
        plan.slots(&self.values);
        #[cfg(feature = "wgpu")]
        plan.groups(&self.values);
    }

    /// The plan that the ids have, or else one with nothing worked out yet.
    pub(crate) fn take_plan(&mut self) -> Arc<Plan> {
        self.plan.take().unwrap_or_default()
    }
}

impl<T: PartialEq> PartialEq for Sequences<T> {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && self.offsets == other.offsets
    }
}

impl<T: Eq> Eq for Sequences<T> {}

impl<T: fmt::Debug> fmt::Debug for Sequences<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequences").field("values", &self.values).field("offsets", &self.offsets).finish()
    }
}

impl<T> Default for Sequences<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> std::ops::Index<usize> for Sequences<T> {
    type Output = [T];

    fn index(&self, index: usize) -> &[T] {
        &self.values[self.range(index)]
    }
}

impl<T, S: IntoIterator<Item = T>> FromIterator<S> for Sequences<T> {
    fn from_iter<I: IntoIterator<Item = S>>(sequences: I) -> Self {
        let mut all = Self::new();
        sequences.into_iter().for_each(|sequence| all.push(sequence));
        all
    }
}

/// The offsets of sequences with these lengths.
pub(crate) fn offsets_of(lengths: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut end = 0;
    let ends = lengths.into_iter().map(|length| {
        end += length;
        end
    });
    std::iter::once(0).chain(ends).collect()
}
