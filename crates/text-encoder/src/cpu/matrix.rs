//! Matrices that are filled up with zeros to whole blocks, so that no product has a remainder.

/// The rows of a product that are summed in registers together.
pub(super) const TALL: usize = 6;
/// The columns of a panel: four of the widest registers.
pub(super) const WIDE: usize = 64;
const LINE_BYTES: usize = 64;

/// Rows of whole panels, each of which starts on a cache line.
pub(super) struct Matrix {
    storage: Vec<f32>,
    start: usize,
    pub rows: usize,
    pub stride: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let rows = rows.next_multiple_of(TALL);
        let stride = columns.next_multiple_of(WIDE);
        let slack = LINE_BYTES / size_of::<f32>();
        let storage = vec![0.0; rows * stride + slack];
        let start = storage.as_ptr().align_offset(LINE_BYTES).min(slack);
        Self { storage, start, rows, stride }
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &self.storage[self.start..][..self.rows * self.stride]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..][..self.rows * self.stride]
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.storage[self.start + index * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.storage[self.start + index * self.stride..][..self.stride]
    }
}
