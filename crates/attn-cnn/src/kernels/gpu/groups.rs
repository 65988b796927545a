//! The gradient of a lookup: for each row of the table, a sum over the items that read it, in the order of
//! [`Groups`](crate::plan::Groups).

use cubecl::prelude::*;

use super::device::{Buffer, cubes_for, position, units};
use super::matrix::{Matrix, Quad, zero};
use super::sent::{BACKWARD, send};
use crate::kernels::windows::Windows;
use crate::plan::PIECE;

/// Where an item's gradient is.
#[derive(Clone, Copy)]
pub(super) enum Reaches<'a> {
    /// The windows have width 1, and item 0 has this row.
    From(usize),
    /// Three numbers an item: the window that would start at it, and the first tap and the one after the last
    /// with which a window does read it.
    Listed(&'a Buffer),
}

/// For each distinct row and each tap side by side, the sum over the windows whose tap reads that row.
pub(super) fn sum_by_slot(gradient: &Matrix, windows: &Windows, reaches: Reaches) -> Matrix {
    let out = Matrix::stale(&gradient.gpu, windows.distinct().len(), windows.width * gradient.quads);
    sum_into(&out, gradient, windows, reaches, false);
    out
}

/// As [`sum_by_slot`] for width 1, but in the rows of the table of `rows` that the items were looked up in. The
/// items' gradients start at row `first`.
pub(super) fn sum_by_id(gradient: &Matrix, first: usize, items: &Windows, rows: usize) -> Matrix {
    assert!(items.distinct().last().is_none_or(|&id| (id as usize) < rows));
    let out = Matrix::zeros(&gradient.gpu, rows, gradient.quads);
    sum_into(&out, gradient, items, Reaches::From(first), true);
    out
}

fn sum_into(out: &Matrix, gradient: &Matrix, windows: &Windows, reaches: Reaches, by_id: bool) {
    let gpu = &out.gpu;
    let [order, runs, distinct] = send(gpu, windows, BACKWARD);
    let groups = windows.plan.groups(windows.ids.values());
    let slots = windows.distinct().len();
    let (first, listed) = match reaches {
        Reaches::From(first) => (first, None),
        Reaches::Listed(reaches) => (0, Some(reaches)),
    };
    assert!(first + windows.count() <= gradient.rows && (listed.is_some() || windows.width == 1));
    let spare = Matrix::stale(gpu, groups.pieces, out.quads);
    // SAFETY: the groups name items of `windows`, each of whose windows has a row of `gradient`. `out` has a row
    // for each slot or id, and `spare` for each piece.
    unsafe {
        sum_pieces::launch_unchecked(
            &gpu.client,
            cubes_for((slots + groups.pieces) * out.quads),
            units(),
            gradient.arg(),
            order.arg(),
            listed.unwrap_or(&order).arg(),
            runs.arg(),
            distinct.arg(),
            out.arg(),
            spare.arg(),
            slots,
            groups.pieces,
            first,
            windows.width,
            gradient.quads,
            u32::from(by_id),
        );
        // Launched even with nothing to join, so that no later batch has to compile it.
        join_pieces::launch_unchecked(
            &gpu.client,
            cubes_for(groups.joins * out.quads),
            units(),
            spare.arg(),
            runs.arg(),
            distinct.arg(),
            out.arg(),
            slots + 1 + 2 * groups.pieces,
            groups.joins,
            out.quads,
            u32::from(by_id),
        );
    }
}

#[cube]
fn row_of(distinct: &[u32], slot: usize, by_id: u32) -> usize {
    let mut row = slot;
    if by_id != 0 {
        row = distinct[slot] as usize;
    }
    row
}

/// The first `slots` runs are whole slots, of which the long ones are left to the `pieces` that follow.
#[cube(launch_unchecked)]
fn sum_pieces(
    gradient: &[Quad],
    order: &[u32],
    reaches: &[u32],
    runs: &[u32],
    distinct: &[u32],
    out: &mut [Quad],
    spare: &mut [Quad],
    slots: usize,
    pieces: usize,
    first: usize,
    width: usize,
    quads: usize,
    by_id: u32,
) {
    let run = position() / (width * quads);
    let column = position() % (width * quads);
    if run < slots + pieces {
        let bound = select(run < slots, run, 2 * run + 1 - slots);
        let start = runs[bound] as usize;
        let end = runs[bound + 1] as usize;
        if end - start <= PIECE {
            let tap = column / quads;
            let quad = column % quads;
            let mut sum = zero();
            for place in start..end {
                let item = order[place] as usize;
                if width == 1 {
                    sum += gradient[(first + item) * quads + quad];
                } else if tap >= reaches[3 * item + 1] as usize && tap < reaches[3 * item + 2] as usize {
                    sum += gradient[(reaches[3 * item] as usize - tap) * quads + quad];
                }
            }
            if run < slots {
                out[row_of(distinct, run, by_id) * width * quads + column] = sum;
            } else {
                spare[(run - slots) * width * quads + column] = sum;
            }
        }
    }
}

#[cube(launch_unchecked)]
fn join_pieces(
    spare: &[Quad],
    runs: &[u32],
    distinct: &[u32],
    out: &mut [Quad],
    first_join: usize,
    joins: usize,
    quads: usize,
    by_id: u32,
) {
    let join = position() / quads;
    let quad = position() % quads;
    if join < joins {
        let entry = first_join + 3 * join;
        let mut sum = zero();
        for piece in runs[entry] as usize..runs[entry + 1] as usize {
            sum += spare[piece * quads + quad];
        }
        out[row_of(distinct, runs[entry + 2] as usize, by_id) * quads + quad] = sum;
    }
}
