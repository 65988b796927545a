//! An embedding's gradient, kept by rows.
//!
//! burn wants the whole table, of which a batch touches little. So the last few such gradients are remembered
//! with the rows that they fill. One that everyone else has dropped is used again after clearing just those
//! rows, and Adam reads just those rows. Nobody can change a remembered tensor, because Flex copies a shared one
//! before it writes. No result depends on what is remembered.

use std::sync::{Arc, Mutex};

use burn::backend::flex::FlexTensor;
use burn::tensor::DType;
use rayon::prelude::*;

use super::pages::prefer_huge_pages;
use super::recycle::lock;

/// A table of fewer values stays in the cache, where passing over all of it costs little.
const SMALL: usize = 1 << 16;
/// A table of more values is worth keeping however full it is, since the allocator would map it anew.
const HUGE: usize = 1 << 21;
const MOST_REMEMBERED: usize = 8;
/// Values that a thread clears at a time.
const STRETCH: usize = 1 << 20;

/// The rows of a gradient outside which it is zero.
#[derive(Clone)]
pub(super) struct Filled {
    /// Ascending.
    pub rows: Arc<[u32]>,
    pub features: usize,
}

static REMEMBERED: Mutex<Vec<(FlexTensor, Filled)>> = Mutex::new(Vec::new());

/// A gradient that is zero outside `rows`, which ascend. `fill` gets all of it, and must write each of those rows
/// and no other.
pub(super) fn write(shape: [usize; 2], rows: &[u32], fill: impl FnOnce(&mut [f32])) -> FlexTensor {
    let [count, features] = shape;
    let size = count * features;
    let is_remembered = size >= HUGE || (size >= SMALL && 2 * rows.len() <= count);
    let spare = is_remembered.then(|| take_spare(shape, rows)).flatten();
    let mut tensor = spare.unwrap_or_else(|| {
        let mut zeros = FlexTensor::zeros(shape.into(), DType::F32);
        if is_remembered {
            prefer_huge_pages(zeros.storage_mut());
        }
        zeros
    });
    fill(tensor.storage_mut());
    if is_remembered {
        let mut remembered = lock(&REMEMBERED);
        remembered.push((tensor.clone(), Filled { rows: rows.into(), features }));
        if remembered.len() > MOST_REMEMBERED {
            remembered.remove(0);
        }
    }
    tensor
}

/// The sum of `terms` in their order. Each is one of `rows` with values for it, which may be padded.
pub(super) fn sum<'a>(
    shape: [usize; 2],
    rows: &[u32],
    terms: impl Iterator<Item = (u32, &'a [f32])>,
) -> FlexTensor {
    let features = shape[1];
    write(shape, rows, |all| {
        rows.iter().for_each(|&row| all[row as usize * features..][..features].fill(0.0));
        for (row, term) in terms {
            let sums = &mut all[row as usize * features..][..features];
            sums.iter_mut().zip(term).for_each(|(sum, value)| *sum += value);
        }
    })
}

/// What is known of the gradient with exactly these values.
pub(super) fn filled(values: &[f32]) -> Option<Filled> {
    let remembered = lock(&REMEMBERED);
    let same = remembered.iter().find(|(tensor, _)| std::ptr::eq(tensor.storage::<f32>(), values));
    same.map(|(_, filled)| filled.clone())
}

/// An earlier gradient of this shape that nobody uses, cleared outside `rows`.
fn take_spare([count, features]: [usize; 2], rows: &[u32]) -> Option<FlexTensor> {
    let (mut tensor, before) = {
        let mut remembered = lock(&REMEMBERED);
        let suits = |(tensor, _): &(FlexTensor, Filled)| {
            tensor.is_unique() && tensor.layout().shape().as_slice() == [count, features]
        };
        let index = remembered.iter().position(suits)?;
        remembered.remove(index)
    };
    let mut is_rewritten = vec![false; count];
    rows.iter().for_each(|&row| is_rewritten[row as usize] = true);
    // Few rows are not worth handing to other threads.
    let stretch = if before.rows.len() * features < STRETCH / 4 { count } else { STRETCH.div_ceil(features) };
    let stretches = tensor.storage_mut::<f32>().par_chunks_mut(stretch * features).enumerate();
    stretches.for_each(|(index, values)| {
        let first = index * stretch;
        for &row in before.within(first..first + stretch) {
            if !is_rewritten[row as usize] {
                values[(row as usize - first) * features..][..features].fill(0.0);
            }
        }
    });
    Some(tensor)
}

impl Filled {
    /// Those of the rows that lie in `range`.
    pub fn within(&self, range: std::ops::Range<usize>) -> &[u32] {
        let [start, end] =
            [range.start, range.end].map(|bound| self.rows.partition_point(|&row| (row as usize) < bound));
        &self.rows[start..end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradient_that_is_used_again_keeps_nothing_of_the_last() {
        let shape = [SMALL + 3, 2];
        let of = |rows: &[u32]| sum(shape, rows, rows.iter().map(|&row| (row, &[1.0, 2.0][..])));
        let nonzero = |tensor: &FlexTensor| {
            let values = tensor.storage::<f32>().iter().copied().enumerate();
            Vec::from_iter(values.filter(|&(_, value)| value != 0.0))
        };
        drop(of(&[1, 5]));
        let held = of(&[5, 6]);
        let later = of(&[0]);
        assert_eq!(nonzero(&held), [(10, 1.0), (11, 2.0), (12, 1.0), (13, 2.0)]);
        assert_eq!(nonzero(&later), [(0, 1.0), (1, 2.0)]);
    }

    #[test]
    fn a_changed_gradient_is_not_taken_for_the_remembered_one() {
        let mut gradient = sum([SMALL + 5, 1], &[7], [(7, &[1.0][..])].into_iter());
        assert_eq!(*filled(gradient.storage()).unwrap().rows, [7]);
        gradient.storage_mut::<f32>()[0] = 1.0;
        assert!(filled(gradient.storage()).is_none());
    }
}
