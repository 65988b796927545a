//! What the kernels work out on the host from a batch's ids alone. Each part is made once, by whichever
//! thread asks first.

use std::sync::OnceLock;

/// Above this many possible ids for each item, sorting the items is cheaper than marking the ids.
const SPARSEST: usize = 64;

#[derive(Default)]
pub(crate) struct Plan {
    slots: OnceLock<Slots>,
    #[cfg(feature = "wgpu")]
    groups: OnceLock<Groups>,
    /// The GPU kernels' copy, so that several layers over the same ids send it once.
    #[cfg(feature = "wgpu")]
    pub sent: std::sync::Mutex<Option<Box<dyn std::any::Any + Send>>>,
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plan").finish_non_exhaustive()
    }
}

/// Every call must pass the same `ids`.
impl Plan {
    pub fn slots(&self, ids: &[u32]) -> &Slots {
        self.slots.get_or_init(|| Slots::of(ids))
    }

    #[cfg(feature = "wgpu")]
    pub fn groups(&self, ids: &[u32]) -> &Groups {
        self.groups.get_or_init(|| Groups::of(self.slots(ids)))
    }

    #[cfg(feature = "wgpu")]
    pub fn has_groups(&self) -> bool {
        self.groups.get().is_some()
    }
}

/// The items in terms of the distinct ids among them.
pub(crate) struct Slots {
    /// Ascending.
    pub distinct: Vec<u32>,
    /// Each item's place in `distinct`.
    pub of_items: Vec<u32>,
}

impl Slots {
    fn of(ids: &[u32]) -> Self {
        let possible = ids.iter().copied().fold(0, u32::max) as usize + 1;
        if possible / SPARSEST > ids.len() { Self::by_sorting(ids) } else { Self::by_marking(ids, possible) }
    }

    fn by_marking(ids: &[u32], possible: usize) -> Self {
        let mut is_used = vec![false; possible];
        ids.iter().for_each(|&id| is_used[id as usize] = true);
        // Without a branch, since whether an id is used cannot be foretold.
        let mut distinct = vec![0; possible.min(ids.len()) + 1];
        let mut count = 0;
        for (id, &is_used) in is_used.iter().enumerate() {
            distinct[count] = id as u32;
            count += usize::from(is_used);
        }
        distinct.truncate(count);
        let mut slot_of = vec![0; possible];
        distinct.iter().zip(0..).for_each(|(&id, slot)| slot_of[id as usize] = slot);
        Self { of_items: ids.iter().map(|&id| slot_of[id as usize]).collect(), distinct }
    }

    fn by_sorting(ids: &[u32]) -> Self {
        let mut distinct = ids.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let slot_of = |id: &u32| distinct.partition_point(|other| other < id) as u32;
        Self { of_items: ids.iter().map(slot_of).collect(), distinct }
    }

    /// Where each slot's items would start if they were sorted by slot, and last of all their number.
    #[cfg(any(feature = "flex", feature = "wgpu"))]
    pub fn starts(&self) -> Vec<u32> {
        let mut starts = vec![0; self.distinct.len() + 1];
        self.of_items.iter().for_each(|&slot| starts[slot as usize + 1] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        starts
    }
}

/// The most items that one thread of a GPU adds up.
#[cfg(feature = "wgpu")]
pub(crate) const PIECE: usize = 64;

/// The items sorted by slot, so that a GPU sums a gradient without atomics and always in the same order. One word
/// can be a twentieth of all items, so a long run is cut into pieces that are summed side by side, and then joined.
#[cfg(feature = "wgpu")]
pub(crate) struct Groups {
    /// The items' numbers.
    pub order: Vec<u32>,
    /// [`Slots::starts`]; then each piece's start and end in `order`; then each join's first piece, the piece
    /// after its last, and its slot.
    pub runs: Vec<u32>,
    pub pieces: usize,
    pub joins: usize,
}

#[cfg(feature = "wgpu")]
impl Groups {
    fn of(slots: &Slots) -> Self {
        let starts = slots.starts();
        let mut next = starts.clone();
        let mut order = vec![0; slots.of_items.len()];
        for (&slot, item) in slots.of_items.iter().zip(0..) {
            order[next[slot as usize] as usize] = item;
            next[slot as usize] += 1;
        }
        let mut pieces = Vec::new();
        let mut joins = Vec::new();
        for (ends, slot) in starts.windows(2).zip(0..).filter(|(ends, _)| ends[1] - ends[0] > PIECE as u32) {
            let first = pieces.len() as u32;
            pieces.extend(
                (ends[0]..ends[1]).step_by(PIECE).map(|start| [start, ends[1].min(start + PIECE as u32)]),
            );
            joins.push([first, pieces.len() as u32, slot]);
        }
        let runs = [&starts, pieces.as_flattened(), joins.as_flattened()].concat();
        Self { order, runs, pieces: pieces.len(), joins: joins.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_ids_get_the_same_slots() {
        for far in [9, u32::MAX] {
            let slots = Slots::of(&[far, 2, 0, 2, far, 2]);
            assert_eq!(slots.distinct, [0, 2, far]);
            assert_eq!(slots.of_items, [2, 1, 0, 1, 2, 1]);
        }
        assert!(Slots::of(&[]).distinct.is_empty());
    }
}
