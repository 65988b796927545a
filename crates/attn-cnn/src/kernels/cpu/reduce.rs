//! A tile's window features, and the poolings that have no parameters.

use std::ops::Range;

use super::matrix::Matrix;
use super::simd::{add, add_scaled, lanes, lanes_mut, prefetch, relu, vectorized};
use crate::kernels::windows::Windows;

/// How many items ahead the table's rows are fetched.
const AHEAD: usize = 8;

/// A tap table as a batch's windows read it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub taps: &'a Matrix,
    pub rows_of_items: &'a [u32],
    pub windows: &'a Windows,
    /// Whether the rows are in the cache already.
    pub is_fetched: bool,
}

vectorized! {
    /// Each window's features: with a `bias`, the ReLU of it plus the window's taps, and else the row itself.
    pub(super) fn features<'a>(
        simd: S,
        source: Source<'a>,
        bias: Option<&'a Matrix>,
        sequences: Range<usize>,
        out: &'a mut [f32],
    ) {
        let Source { taps, rows_of_items, windows, is_fetched } = source;
        let columns = taps.columns / windows.width;
        let mut rows = out.chunks_exact_mut(columns);
        for sequence in sequences {
            // A rare word's row is far from the cache, and nothing but the ids can foretell it.
            let coming = if is_fetched { &[] } else { &rows_of_items[windows.ids.range(sequence).start..] };
            let mut ahead = coming.iter().skip(AHEAD);
            for &slot in ahead.by_ref().take(windows.width - 1) {
                prefetch(taps.row(slot as usize));
            }
            for (slots, out) in windows.of(sequence, rows_of_items).zip(&mut rows) {
                if let Some(&slot) = ahead.next() {
                    prefetch(taps.row(slot as usize));
                }
                match (bias, slots) {
                    (None, _) => out.copy_from_slice(taps.row(slots[0] as usize)),
                    (Some(bias), &[a, b, c]) => {
                        let [a, b, c] = [taps.row(a as usize), &taps.row(b as usize)[columns..], &taps.row(c as usize)[2 * columns..]];
                        let terms = lanes::<S>(a).iter().zip(lanes::<S>(b)).zip(lanes::<S>(c)).zip(lanes::<S>(bias.row(0)));
                        for (out, (((&a, &b), &c), &bias)) in lanes_mut::<S>(out).iter_mut().zip(terms) {
                            *out = relu(simd, simd.add_f32s(simd.add_f32s(simd.add_f32s(bias, a), b), c));
                        }
                    }
                    (Some(bias), _) => {
                        out.copy_from_slice(bias.row(0));
                        for (index, &slot) in slots.iter().enumerate() {
                            add(simd, out, &taps.row(slot as usize)[index * columns..]);
                        }
                        for out in lanes_mut::<S>(out) {
                            *out = relu(simd, *out);
                        }
                    }
                }
            }
        }
    }
}

vectorized! {
    /// Writes `gradient` to `out` where the ReLU's `features` are positive, and adds that to `bias_sum`.
    pub(super) fn through_relu<'a>(simd: S, features: &'a [f32], gradient: &'a [f32], out: &'a mut [f32], bias_sum: &'a mut [f32]) {
        let (columns, zero) = (bias_sum.len(), simd.splat_f32s(0.0));
        let inputs = features.chunks_exact(columns).zip(gradient.chunks_exact(columns));
        for ((features, gradient), out) in inputs.zip(out.chunks_exact_mut(columns)) {
            let inputs = lanes::<S>(features).iter().zip(lanes::<S>(gradient));
            for ((&feature, &gradient), (out, sum)) in inputs.zip(lanes_mut::<S>(out).iter_mut().zip(lanes_mut::<S>(bias_sum))) {
                *out = simd.select_f32s(simd.greater_than_f32s(feature, zero), gradient, zero);
                *sum = simd.add_f32s(*sum, *out);
            }
        }
    }
}

vectorized! {
    /// The mean of one sequence's rows; zero if it has none.
    pub(super) fn mean<'a>(simd: S, rows: &'a [f32], out: &'a mut [f32]) {
        let share = out.len() as f32 / rows.len() as f32;
        out.fill(0.0);
        for row in rows.chunks_exact(out.len()) {
            add_scaled(simd, out, share, row);
        }
    }
}

vectorized! {
    /// Each feature's largest value in one sequence, and the first row that has it; zeros if there is no row.
    pub(super) fn max<'a>(simd: S, rows: &'a [f32], out: &'a mut [f32], winners: &'a mut [u32]) {
        out.fill(if rows.is_empty() { 0.0 } else { f32::NEG_INFINITY });
        winners.fill(0);
        for (index, row) in rows.chunks_exact(out.len()).enumerate() {
            let index = simd.splat_u32s(index as u32);
            let best = lanes_mut::<S>(out).iter_mut().zip(S::as_mut_simd_u32s(winners).0);
            for ((best, winner), &value) in best.zip(lanes::<S>(row)) {
                *winner = simd.select_u32s(simd.greater_than_f32s(value, *best), index, *winner);
                *best = simd.max_f32s(*best, value);
            }
        }
    }
}
