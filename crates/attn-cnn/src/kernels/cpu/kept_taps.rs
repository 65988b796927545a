//! The taps of a whole vocabulary, which a layer keeps once inference has repaid them.

use std::sync::{Arc, Mutex};

use burn::backend::flex::FlexTensor;

use super::matrix::{Matrix, blocks_of, padded, values};
use super::recycle::lock;
use super::taps::taps_of;

/// The table is made when batches have multiplied this many times its rows. Faulting its pages in costs about
/// that much, so no run loses more than half of its time on taps by the choice.
const REPAID: usize = 4;
/// The largest table, in values: 256 MiB.
const LARGEST: usize = 1 << 26;

/// Clones share it. Each row is the same as a batch would compute, so it changes no result.
#[derive(Clone, Default)]
pub(crate) struct KeptTaps(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Where the rows and the weight of the latest batches lay, and their sizes.
    places: [(usize, usize); 2],
    multiplied: usize,
    /// Holding the two tensors makes Flex copy them before any change, so the table cannot go stale.
    table: Option<(Arc<Matrix>, [FlexTensor; 2])>,
}

impl KeptTaps {
    /// The taps of every row, if they are kept or now repay that. Otherwise the caller multiplies `distinct` rows.
    pub(super) fn of(
        &self,
        rows: &FlexTensor,
        weight: &FlexTensor,
        distinct: impl FnOnce() -> usize,
    ) -> Option<Arc<Matrix>> {
        let places = [rows, weight].map(values).map(|values| (values.as_ptr().addr(), values.len()));
        let [_, count, _] = blocks_of(rows);
        let [width, _, filters] = blocks_of(weight);
        {
            let mut state = lock(&self.0);
            if state.places != places {
                *state = State { places, ..State::default() };
            }
            if let Some((table, _)) = &state.table {
                return Some(table.clone());
            }
            state.multiplied += distinct();
            if state.multiplied <= REPAID * count || count * width * padded(filters) > LARGEST {
                return None;
            }
            // Other threads go on by batches meanwhile.
            state.multiplied = 0;
        }
        // Outside the lock, because rayon may run another of this layer's passes on this thread while it waits.
        let ids = Vec::from_iter(0..count as u32);
        let table = Arc::new(taps_of(rows, &ids, Some(&Matrix::side_by_side(weight))));
        *lock(&self.0) =
            State { places, multiplied: 0, table: Some((table.clone(), [rows.clone(), weight.clone()])) };
        Some(table)
    }

    /// Training is about to change the weights, which it can do in place only if nothing holds them.
    pub(super) fn forget(&self) {
        *lock(&self.0) = State::default();
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::TensorData;

    use super::*;

    #[test]
    fn the_table_is_kept_once_it_is_repaid_and_only_for_the_same_tensors() {
        let mut rows = FlexTensor::from_data(TensorData::new(vec![1.0f32, 2.0, 3.0], [3, 1]));
        let weight = FlexTensor::from_data(TensorData::new(vec![10.0f32], [1, 1, 1]));
        let kept = KeptTaps::default();
        let last_tap = |rows: &FlexTensor| kept.of(rows, &weight, || 3).map(|table| table.row(2)[0]);
        let expected = |tap: f32| [None, None, None, None, Some(tap), Some(tap)];
        assert_eq!([(); 6].map(|()| last_tap(&rows)), expected(30.0));
        rows.storage_mut::<f32>()[2] = 4.0;
        assert_eq!([(); 6].map(|()| last_tap(&rows)), expected(40.0));
        kept.forget();
        assert!(rows.is_unique() && weight.is_unique());
    }
}
