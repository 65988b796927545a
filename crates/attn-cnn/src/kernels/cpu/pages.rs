//! Two hints to the system about memory. Neither changes a result.

use std::sync::Once;

/// Just under the largest block after whose release glibc adapts its thresholds.
const ADAPTING_BYTES: usize = 31 << 20;

/// Stops glibc from handing a training step's tensors back to the system, only to fault them in again in the next.
///
/// glibc keeps up to twice the largest block that the process has freed (`M_MMAP_THRESHOLD` in mallopt(3)). So one
/// large block is reserved and freed, untouched. To any other allocator that means nothing.
pub(super) fn keep_freed_pages() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut block = Vec::<u8>::new();
        // Where memory is too short for it, there is nothing to keep.
        let _ = block.try_reserve_exact(ADAPTING_BYTES);
        std::hint::black_box(block);
    });
}

/// Asks Linux to back untouched values with huge pages. Rows that are read out of order then seldom miss the
/// translation cache, which would stall even a prefetch.
#[allow(unsafe_code, unused_variables)]
pub(super) fn prefer_huge_pages(values: &mut [f32]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let before = values.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let length = size_of_val(values).saturating_sub(before) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `values` and starts on a page. This advice changes no contents, and a
            // kernel that does not take it only returns an error.
            unsafe {
                libc::madvise(values.as_mut_ptr().byte_add(before).cast(), length, libc::MADV_HUGEPAGE)
            };
        }
    }
}
