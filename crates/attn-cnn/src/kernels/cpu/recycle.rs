//! Large buffers are used again, because faulting in fresh pages costs as much as the arithmetic.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::pages::prefer_huge_pages;

/// Values in a cache line, and in the widest SIMD register.
pub(super) const LINE: usize = 16;
/// The allocator recycles anything smaller well enough.
const SMALL: usize = 1 << 14;
/// The most values that wait for reuse: 512 MiB.
const MOST_IDLE: usize = 1 << 27;

static IDLE: Mutex<Vec<Vec<f32>>> = Mutex::new(Vec::new());

/// A panic elsewhere cannot leave a list of spare buffers inconsistent.
pub(super) fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Values that start on a cache line. At first they hold whatever their last user left.
#[derive(Debug)]
pub(super) struct Buffer {
    storage: Vec<f32>,
    start: usize,
    len: usize,
}

impl Buffer {
    pub fn stale(len: usize) -> Self {
        let needed = len + LINE;
        let storage = if needed < SMALL { vec![0.0; needed] } else { take_idle(needed) };
        let start = storage.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        Self { storage, start, len }
    }
}

fn take_idle(needed: usize) -> Vec<f32> {
    let mut idle = lock(&IDLE);
    let fits = |index: &usize| (needed..4 * needed).contains(&idle[*index].len());
    if let Some(index) = (0..idle.len()).rev().filter(fits).min_by_key(|&index| idle[index].len()) {
        return idle.remove(index);
    }
    // Batches vary in size: replace a near miss, and leave room for the next larger one.
    if let Some(index) = idle.iter().position(|storage| (needed / 2..needed).contains(&storage.len())) {
        idle.remove(index);
    }
    let mut storage = vec![0.0; needed + needed / 4];
    prefer_huge_pages(&mut storage);
    storage
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.storage.len() >= SMALL {
            let mut idle = lock(&IDLE);
            idle.push(std::mem::take(&mut self.storage));
            while idle.iter().map(Vec::len).sum::<usize>() > MOST_IDLE {
                idle.remove(0);
            }
        }
    }
}

impl Deref for Buffer {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..self.start + self.len]
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..self.start + self.len]
    }
}
