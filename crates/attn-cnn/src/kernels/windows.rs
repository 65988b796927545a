//! Which rows each window of a convolution reads, worked out on the host.

use std::ops::Range;

use super::operands::Items;
use crate::sequences::{Sequences, offsets_of};

/// The windows of one width over a batch, in terms of the batch's distinct rows.
#[derive(Debug)]
pub(crate) struct Windows {
    pub width: usize,
    /// The rows that the batch uses, ascending.
    pub distinct: Vec<u32>,
    /// Each item's place in `distinct`. A sequence shorter than a window is filled up with
    /// `distinct.len()`, which stands for the zero vector; an empty one stays empty.
    pub slots: Sequences<u32>,
    /// Where each sequence's windows start, and last of all their number.
    pub offsets: Vec<usize>,
}

impl Windows {
    pub fn new(input: &Items, width: usize) -> Self {
        Self::of_ids(&input.ids, input.rows.dims()[0], width)
    }

    /// The windows over `sequences` of ids into a table of `rows`.
    pub fn of_ids(sequences: &Sequences<u32>, rows: usize, width: usize) -> Self {
        let mut slot_of = vec![0u32; rows];
        sequences.values().iter().for_each(|&id| slot_of[id as usize] = 1);
        let mut distinct = Vec::new();
        for (row, slot) in slot_of.iter_mut().enumerate().filter(|(_, used)| **used == 1) {
            *slot = distinct.len() as u32;
            distinct.push(row as u32);
        }

        let filled = |ids: &[u32]| if ids.is_empty() { 0 } else { ids.len().max(width) };
        let mut slots = Sequences::new();
        for ids in sequences.iter() {
            let zeros = std::iter::repeat_n(distinct.len() as u32, filled(ids) - ids.len());
            slots.push(ids.iter().map(|&id| slot_of[id as usize]).chain(zeros));
        }
        let offsets = offsets_of(sequences.iter().map(|ids| filled(ids).saturating_sub(width - 1)));
        Self { width, distinct, slots, offsets }
    }

    pub fn count(&self) -> usize {
        self.offsets[self.sequences()]
    }

    pub fn sequences(&self) -> usize {
        self.slots.len()
    }

    /// The numbers of one sequence's windows.
    #[cfg_attr(not(feature = "flex"), allow(dead_code))]
    pub fn range(&self, sequence: usize) -> Range<usize> {
        self.offsets[sequence]..self.offsets[sequence + 1]
    }

    /// The slots that each window of one sequence reads.
    pub fn of(&self, sequence: usize) -> std::slice::Windows<'_, u32> {
        self.slots[sequence].windows(self.width)
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.offsets.windows(2).map(|ends| ends[1] - ends[0])
    }
}
