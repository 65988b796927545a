//! Matrix products for tiles that are already in cache.
//!
//! A general product packs both operands on every call, which a tile of a hundred rows does not
//! repay. Here the right side is laid out once a batch, and the left is read where it lies.

use pulp::{Arch, Simd, WithSimd};

use super::ahead::{Ahead, fetch};
use super::recycle::LINE;

/// Rows of the result that are kept in registers together.
pub(super) const ROWS: usize = 6;
/// The fewest steps of the inner dimension between two fetches.
const LEAST_PACE: usize = 2;

/// A product's left side. Its values are broadcast one by one, so transposing it is free.
#[derive(Clone, Copy)]
pub(super) struct Left<'a> {
    data: &'a [f32],
    rows: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'a> Left<'a> {
    pub fn new(data: &'a [f32], rows: usize, columns: usize, row_stride: usize) -> Self {
        Self { data, rows, columns, row_stride, column_stride: 1 }
    }

    pub fn transposed(self) -> Self {
        let Self { data, rows, columns, row_stride, column_stride } = self;
        Self { data, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride }
    }
}

/// A product's right side, with as many rows as the left has columns. Its rows are whole lines.
#[derive(Clone, Copy)]
pub(super) struct Right<'a> {
    pub data: &'a [f32],
    pub columns: usize,
    pub stride: usize,
}

/// `out = left · right`, into rows of `right.columns` values.
pub(super) fn multiply(out: &mut [f32], left: Left, right: Right) {
    Ahead::default().multiply(out, left, right);
}

/// `out += left · right`.
pub(super) fn multiply_add(out: &mut [f32], left: Left, right: Right) {
    Ahead::default().multiply_add(out, left, right);
}

/// The same products, which fetch what is listed as they go.
impl Ahead {
    pub fn multiply(&mut self, out: &mut [f32], left: Left, right: Right) {
        Arch::new().dispatch(Product {
            out,
            left,
            right,
            accumulate: false,
            ahead: self.take_share(),
            pace: 0,
        });
    }

    pub fn multiply_add(&mut self, out: &mut [f32], left: Left, right: Right) {
        Arch::new().dispatch(Product {
            out,
            left,
            right,
            accumulate: true,
            ahead: self.take_share(),
            pace: 0,
        });
    }
}

struct Product<'a> {
    out: &'a mut [f32],
    left: Left<'a>,
    right: Right<'a>,
    accumulate: bool,
    /// What is left to fetch, and the steps between two fetches.
    ahead: &'a [*const f32],
    pace: usize,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (columns, lanes) = (self.right.columns, S::F32_LANES);
        assert!(columns.is_multiple_of(LINE) && LINE.is_multiple_of(lanes), "rows must be whole lines");
        let widest = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
        let blocks = self.left.rows.div_ceil(ROWS) * columns.div_ceil(widest * lanes);
        let for_each_block = self.ahead.len().div_ceil(blocks.max(1));
        self.pace = (self.left.columns / for_each_block.max(1)).max(LEAST_PACE);
        let mut column = 0;
        while column < columns {
            let registers = (columns - column) / lanes;
            column += if registers >= 4 && widest == 4 {
                self.panel::<S, 4>(simd, column)
            } else if registers >= 2 {
                self.panel::<S, 2>(simd, column)
            } else {
                self.panel::<S, 1>(simd, column)
            };
        }
    }
}

impl Product<'_> {
    /// All rows of `WIDE` registers' worth of columns. Returns the number of those columns.
    #[inline(always)]
    fn panel<S: Simd, const WIDE: usize>(&mut self, simd: S, column: usize) -> usize {
        let mut row = 0;
        while row < self.left.rows {
            row += match self.left.rows - row {
                1 => self.block::<S, 1, WIDE>(simd, row, column),
                2 | 3 => self.block::<S, 2, WIDE>(simd, row, column),
                4 | 5 | 8 => self.block::<S, 4, WIDE>(simd, row, column),
                _ => self.block::<S, ROWS, WIDE>(simd, row, column),
            };
        }
        WIDE * S::F32_LANES
    }

    /// One block of the result, summed in registers. Returns the number of its rows.
    #[inline(always)]
    #[allow(unsafe_code, clippy::needless_range_loop)]
    fn block<S: Simd, const TALL: usize, const WIDE: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
    ) -> usize {
        let (left, right, span) = (self.left, self.right, WIDE * S::F32_LANES);
        let mut sums = [[simd.splat_f32s(0.0); WIDE]; TALL];
        if self.accumulate {
            for i in 0..TALL {
                sums[i].copy_from_slice(
                    S::as_simd_f32s(&self.out[(row + i) * right.columns + column..][..span]).0,
                );
            }
        }
        if let Some(last) = left.columns.checked_sub(1) {
            let a = &left.data[row * left.row_stride..]
                [..=(TALL - 1) * left.row_stride + last * left.column_stride];
            let b = &right.data[column..][..last * right.stride + span];
            let step = {
                #[inline(always)]
                |sums: &mut [[S::f32s; WIDE]; TALL], k: usize| {
                    // SAFETY: `b` was cut above to hold `span` values from `last * stride`, and `k <= last`.
                    // The registers are plain `f32`s, and the read asks for no alignment.
                    let line = unsafe {
                        b.as_ptr().add(k * right.stride).cast::<[S::f32s; WIDE]>().read_unaligned()
                    };
                    for i in 0..TALL {
                        // SAFETY: `a` was cut above to hold this index for `i = TALL - 1` and `k = last`.
                        let factor =
                            unsafe { *a.get_unchecked(i * left.row_stride + k * left.column_stride) };
                        let factor = simd.splat_f32s(factor);
                        for j in 0..WIDE {
                            sums[i][j] = simd.mul_add_e_f32s(factor, line[j], sums[i][j]);
                        }
                    }
                }
            };
            let mut done = 0;
            while done + self.pace <= left.columns
                && let Some(&start) = self.ahead.split_off_first()
            {
                fetch(start);
                for k in done..done + self.pace {
                    step(&mut sums, k);
                }
                done += self.pace;
            }
            for k in done..left.columns {
                step(&mut sums, k);
            }
        }
        for i in 0..TALL {
            let out = &mut self.out[(row + i) * right.columns + column..][..span];
            S::as_mut_simd_f32s(out).0.copy_from_slice(&sums[i]);
        }
        TALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::cpu::simd::every_arch;

    /// Small whole numbers multiply exactly, whatever the order of the sums.
    #[test]
    fn every_instruction_set_matches_the_naive_product() {
        let numbers =
            |count: usize, step: usize| (0..count).map(|i| (i * step % 11) as f32 - 5.0).collect::<Vec<_>>();
        let shapes = (0..16).flat_map(|rows| [(rows, 0, 16), (rows, 1, 48), (rows, 7, 112), (rows, 19, 80)]);
        for (arch, (rows, depth, columns)) in
            shapes.flat_map(|shape| every_arch().into_iter().map(move |a| (a, shape)))
        {
            let (a, b, stride) =
                (numbers(rows * depth, 3), numbers(depth * (columns + LINE), 7), columns + LINE);
            for transposed in [false, true] {
                let left = if transposed {
                    Left::new(&a, depth, rows, rows).transposed()
                } else {
                    Left::new(&a, rows, depth, depth)
                };
                let at = |i: usize, k: usize| if transposed { a[k * rows + i] } else { a[i * depth + k] };
                let mut out = vec![1.0; rows * columns];
                let right = Right { data: &b, columns, stride };
                let ahead = &[b.as_ptr(); 5];
                arch.dispatch(Product { out: &mut out, left, right, accumulate: transposed, ahead, pace: 0 });
                for (index, &actual) in out.iter().enumerate() {
                    let sum: f32 =
                        (0..depth).map(|k| at(index / columns, k) * b[k * stride + index % columns]).sum();
                    assert_eq!(
                        actual,
                        sum + f32::from(transposed),
                        "{arch:?}, {rows}×{depth}×{columns} at {index}"
                    );
                }
            }
        }
    }
}
