//! The gradient of a lookup: for each row of the table, a sum over the items that read it.
//!
//! The host sorts the items by row, so the device needs no atomics. One word can be a twentieth of all
//! items, so a long run is cut into pieces that are summed side by side, and then together.

use cubecl::prelude::*;

use super::device::{cubes_for, position, units};
use super::matrix::{Matrix, Quad, zero};
use crate::kernels::windows::Windows;

/// The most items that one unit adds up.
const PIECE: u32 = 64;
/// No window starts at this item.
const NO_WINDOW: u32 = u32::MAX;

/// The items in the order of their slots, in pieces of one slot each.
struct Pieces {
    order: Vec<u32>,
    /// Each piece's start and end in `order`, and the row for its sum. From `rows` on, that is a spare row.
    pieces: Vec<[u32; 3]>,
    /// For each slot of several pieces, the start and end of its spare rows, and the row for their sum.
    joins: Vec<[u32; 3]>,
    spare_rows: u32,
}

impl Pieces {
    /// Slot `i` of `count` has the row `row_of(i)` of `rows`. The slot `count` is left out.
    fn new(slots: &[u32], count: usize, row_of: impl Fn(usize) -> u32, rows: u32) -> Self {
        let mut next = vec![0u32; count + 1];
        slots.iter().for_each(|&slot| next[slot as usize] += 1);
        let (mut pieces, mut joins, mut spare_rows, mut end) = (Vec::with_capacity(count), Vec::new(), 0, 0);
        for (slot, next) in next[..count].iter_mut().enumerate() {
            let start = end;
            end += std::mem::replace(next, start);
            if end - start <= PIECE {
                pieces.push([start, end, row_of(slot)]);
                continue;
            }
            let first_spare = spare_rows;
            for start in (start..end).step_by(PIECE as usize) {
                pieces.push([start, end.min(start + PIECE), rows + spare_rows]);
                spare_rows += 1;
            }
            joins.push([first_spare, spare_rows, row_of(slot)]);
        }
        next[count] = end;
        let mut order = vec![0; slots.len()];
        for (item, &slot) in slots.iter().enumerate() {
            order[next[slot as usize] as usize] = item as u32;
            next[slot as usize] += 1;
        }
        Self { order, pieces, joins, spare_rows }
    }
}

/// For each distinct row and each tap side by side, the sum over the windows whose tap reads that row.
pub(super) fn sum_by_slot(gradient: &Matrix, windows: &Windows) -> Matrix {
    let out = Matrix::stale(&gradient.gpu, windows.distinct.len(), windows.width * gradient.quads);
    sum_into(&out, gradient, 0, windows, |slot| slot as u32);
    out
}

/// As [`sum_by_slot`], but in the rows of the table of `rows` that the items were looked up in. The
/// windows' gradients start at row `first`.
pub(super) fn sum_by_id(gradient: &Matrix, first: usize, windows: &Windows, rows: usize) -> Matrix {
    let out = Matrix::zeros(&gradient.gpu, rows, windows.width * gradient.quads);
    sum_into(&out, gradient, first, windows, |slot| windows.distinct[slot]);
    out
}

fn sum_into(out: &Matrix, gradient: &Matrix, first: usize, windows: &Windows, row_of: impl Fn(usize) -> u32) {
    let (gpu, slots) = (&out.gpu, windows.slots.values());
    assert!(first + windows.count() <= gradient.rows);
    gpu.start();
    let plan = Pieces::new(slots, windows.distinct.len(), row_of, out.rows as u32);
    let mut window_at = Vec::with_capacity(slots.len());
    for sequence in 0..windows.sequences() {
        window_at.extend(windows.range(sequence).map(|window| (first + window) as u32));
        window_at.resize(windows.slots.range(sequence).end, NO_WINDOW);
    }
    let [order, window_at, pieces, joins] =
        gpu.upload([&plan.order, &window_at, plan.pieces.as_flattened(), plan.joins.as_flattened()]);
    let spare = Matrix::stale(gpu, plan.spare_rows as usize, out.quads);
    // SAFETY: the plan names items of `windows`, each of whose windows has a row of `gradient`, and rows of
    // `out` and `spare`.
    unsafe {
        sum_pieces::launch_unchecked(
            &gpu.client,
            cubes_for(plan.pieces.len() * out.quads),
            units(),
            gradient.arg(),
            order.arg(),
            window_at.arg(),
            pieces.arg(),
            out.arg(),
            spare.arg(),
            plan.pieces.len(),
            out.rows,
            windows.width,
            gradient.quads,
        );
        // Launched even with nothing to join, so that no later batch has to compile it.
        join_pieces::launch_unchecked(
            &gpu.client,
            cubes_for(plan.joins.len() * out.quads),
            units(),
            spare.arg(),
            joins.arg(),
            out.arg(),
            plan.joins.len(),
            out.quads,
        );
    }
}

#[cube(launch_unchecked)]
fn sum_pieces(
    gradient: &[Quad],
    order: &[u32],
    window_at: &[u32],
    pieces: &[u32],
    out: &mut [Quad],
    spare: &mut [Quad],
    count: usize,
    rows: usize,
    width: usize,
    quads: usize,
) {
    let piece = position() / (width * quads);
    let column = position() % (width * quads);
    if piece < count {
        let tap = column / quads;
        let quad = column % quads;
        let mut sum = zero();
        for place in pieces[3 * piece] as usize..pieces[3 * piece + 1] as usize {
            // No window starts at a sequence's last `width - 1` items, so this never strays into one before.
            let item = order[place] as usize;
            if item >= tap {
                let window = window_at[item - tap];
                if window != NO_WINDOW {
                    sum += gradient[window as usize * quads + quad];
                }
            }
        }
        let row = pieces[3 * piece + 2] as usize;
        if row < rows {
            out[row * width * quads + column] = sum;
        } else {
            spare[(row - rows) * width * quads + column] = sum;
        }
    }
}

#[cube(launch_unchecked)]
fn join_pieces(spare: &[Quad], joins: &[u32], out: &mut [Quad], count: usize, quads: usize) {
    let join = position() / quads;
    let quad = position() % quads;
    if join < count {
        let mut sum = zero();
        for row in joins[3 * join] as usize..joins[3 * join + 1] as usize {
            sum += spare[row * quads + quad];
        }
        out[joins[3 * join + 2] as usize * quads + quad] = sum;
    }
}
