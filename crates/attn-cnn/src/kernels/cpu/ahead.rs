//! Fetching the next tile's memory while this tile's product is computed.
//!
//! A product leaves memory idle, and the gathers between products leave the arithmetic idle. So a product is
//! given a list of what comes next, and asks for a little of it every few steps.

use super::recycle::LINE;
use super::simd::prefetch_line;

/// The lines that are asked for together.
const LINES: usize = 8;

/// Where each run of `LINES` starts. The addresses are only hints, and nothing is read through them.
#[derive(Default)]
pub(super) struct Ahead {
    starts: Vec<*const f32>,
    done: usize,
    /// The products that are still to share the list.
    products: usize,
}

impl Ahead {
    /// Starts a new list, for this many products to fetch.
    pub fn restart(&mut self, products: usize) {
        self.starts.clear();
        self.done = 0;
        self.products = products;
    }

    #[inline(always)]
    pub fn push(&mut self, values: &[f32]) {
        self.push_from(values.as_ptr(), values.len());
    }

    /// The `count` values that follow `values` in memory.
    pub fn push_after(&mut self, values: &[f32], count: usize) {
        self.push_from(values.as_ptr_range().end, count);
    }

    #[inline(always)]
    fn push_from(&mut self, start: *const f32, count: usize) {
        self.starts
            .extend((0..count.div_ceil(LINES * LINE)).map(|run| start.wrapping_add(run * LINES * LINE)));
    }

    /// The next product's share. An even pace matters: asking faster than memory answers stalls the product.
    pub fn take_share(&mut self) -> &[*const f32] {
        let first = self.done;
        self.done += (self.starts.len() - first).div_ceil(self.products.max(1));
        self.products = self.products.saturating_sub(1);
        &self.starts[first..self.done]
    }
}

#[inline(always)]
pub(super) fn fetch(start: *const f32) {
    for line in 0..LINES {
        prefetch_line(start.wrapping_add(line * LINE));
    }
}
