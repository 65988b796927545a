//! Which rows each window of a convolution reads, worked out on the host.

use std::ops::Range;
use std::sync::Arc;

use super::operands::Items;
use crate::plan::{Plan, Slots};
use crate::sequences::{Sequences, offsets_of};

/// The windows of one width over a batch. A sequence that is shorter than the width has one window, whose
/// last taps read nothing; an empty one has none.
#[derive(Debug)]
pub(crate) struct Windows {
    pub width: usize,
    pub ids: Arc<Sequences<u32>>,
    pub plan: Arc<Plan>,
    /// Where each sequence's windows start, and last of all their number.
    pub offsets: Vec<usize>,
}

impl Windows {
    pub fn new(input: &Items, width: usize) -> Self {
        Self::of_ids(input.ids.clone(), input.plan.clone(), width)
    }

    pub fn of_ids(ids: Arc<Sequences<u32>>, plan: Arc<Plan>, width: usize) -> Self {
        let count = |ids: &[u32]| if ids.is_empty() { 0 } else { ids.len().max(width) + 1 - width };
        let offsets = offsets_of(ids.iter().map(count));
        Self { width, ids, plan, offsets }
    }

    pub fn count(&self) -> usize {
        self.offsets[self.sequences()]
    }

    pub fn sequences(&self) -> usize {
        self.ids.len()
    }

    pub fn slots(&self) -> &Slots {
        self.plan.slots(self.ids.values())
    }

    /// The rows that the batch uses, ascending.
    pub fn distinct(&self) -> &[u32] {
        &self.slots().distinct
    }

    /// The numbers of one sequence's windows.
    #[cfg_attr(not(any(feature = "flex", feature = "wgpu")), allow(dead_code))]
    pub fn range(&self, sequence: usize) -> Range<usize> {
        self.offsets[sequence]..self.offsets[sequence + 1]
    }

    /// What each window of one sequence reads of `of_items`, which has a value for each item of the batch.
    #[inline(always)]
    pub fn of<'a>(&self, sequence: usize, of_items: &'a [u32]) -> std::slice::Windows<'a, u32> {
        let own = &of_items[self.ids.range(sequence)];
        own.windows(own.len().clamp(1, self.width))
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.offsets.windows(2).map(|ends| ends[1] - ends[0])
    }
}
