//! The tap table: each row times the weights, so that a window is a sum of table rows.

use burn::backend::flex::FlexTensor;
use rayon::prelude::*;

use super::ahead::Ahead;
use super::matrix::{Matrix, blocks_of, copy_padded, padded, values};

/// Rows multiplied at a time.
pub(super) const BLOCK: usize = 72;

/// One row for each of `ids`, with its taps side by side. No `weights` stand for the identity.
pub(super) fn taps_of(rows: &FlexTensor, ids: &[u32], weights: Option<&Matrix>) -> Matrix {
    let [_, _, inputs] = blocks_of(rows);
    let columns = weights.map_or(padded(inputs), |weights| weights.columns);
    let mut taps = Matrix::stale(ids.len(), columns);
    let blocks = taps.data.par_chunks_mut(BLOCK * columns).zip(ids.par_chunks(BLOCK)).enumerate();
    blocks.for_each_init(
        || (Matrix::stale(BLOCK, padded(inputs)), Ahead::default()),
        |(block, ahead), (index, (out, own))| {
            let Some(weights) = weights else { return gather(out, rows, own) };
            gather(&mut block.data, rows, own);
            // The next block is nearly always this thread's too.
            let next = ids.chunks(BLOCK).nth(index + 1).unwrap_or_default();
            ahead.restart(1);
            list_rows(rows, next, ahead);
            ahead.push_after(out, next.len() * columns);
            ahead.multiply(out, block.left(own.len(), inputs), weights.right());
        },
    );
    taps
}

pub(super) fn gather(out: &mut [f32], rows: &FlexTensor, ids: &[u32]) {
    let [_, _, inputs] = blocks_of(rows);
    let rows = values(rows);
    for (out, &id) in out.chunks_exact_mut(padded(inputs)).zip(ids) {
        copy_padded(out, &rows[id as usize * inputs..][..inputs]);
    }
}

/// Lists what [`gather`] will read.
pub(super) fn list_rows(rows: &FlexTensor, ids: &[u32], ahead: &mut Ahead) {
    let [_, _, inputs] = blocks_of(rows);
    let rows = values(rows);
    ids.iter().for_each(|&id| ahead.push(&rows[id as usize * inputs..][..inputs]));
}
