//! Finds the best split of a tree's node. Each column is sorted once, and its zeros are never visited.

use rayon::prelude::*;

use crate::SparseMatrix;

/// The weight of one row or the sum over several, and how much of it is positive.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Mass {
    pub total: f64,
    pub positive: f64,
}

impl Mass {
    pub fn new(weight: f64, label: bool) -> Self {
        Self { total: weight, positive: if label { weight } else { 0.0 } }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { total: self.total + other.total, positive: self.positive + other.positive }
    }
}

/// Rows go left if their value in the column is at most the threshold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Split {
    pub column: u32,
    pub threshold: f32,
}

/// Some training rows with their non-zero `(row, value)` entries, by column and then by value.
pub(super) struct Sample {
    pub rows: Vec<u32>,
    entries: Vec<(u32, f32)>,
    /// Each column, and where its entries end.
    columns: Vec<(u32, u32)>,
    min_leaf: usize,
}

impl Sample {
    /// Every row of the matrix, for splits that leave at least `min_leaf` rows on each side.
    pub fn new(matrix: &SparseMatrix, min_leaf: usize) -> Self {
        let by_column = matrix.transposed();
        let sorted = |column: usize| {
            let mut entries: Vec<(u32, f32)> = by_column.row(column).iter().collect();
            entries.sort_by(|a, b| a.1.total_cmp(&b.1));
            entries
        };
        let columns: Vec<_> = (0..matrix.width()).into_par_iter().map(sorted).collect();
        let mut sample = Self::empty((0..matrix.height() as u32).collect(), min_leaf);
        for (entries, column) in columns.into_iter().zip(0..) {
            sample.entries.extend(entries);
            sample.end_column(column, sample.entries.len());
            sample.entries.truncate(sample.end());
        }
        sample
    }

    fn empty(rows: Vec<u32>, min_leaf: usize) -> Self {
        Self { rows, entries: Vec::new(), columns: Vec::new(), min_leaf }
    }

    fn end(&self) -> usize {
        self.columns.last().map_or(0, |&(_, end)| end as usize)
    }

    /// One side of a split holds no zeros, so a column with too few entries can never split and is left out.
    fn end_column(&mut self, column: u32, end: usize) {
        if end - self.end() >= self.min_leaf {
            self.columns.push((column, end as u32));
        }
    }

    fn columns(&self) -> impl Iterator<Item = (u32, &[(u32, f32)])> {
        self.columns.iter().scan(0, |start, &(column, end)| {
            Some((column, &self.entries[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    /// Only `rows`, which must be among this sample's, of a matrix of `height` rows.
    pub fn subset(&self, rows: Vec<u32>, height: usize) -> Self {
        let mut kept = vec![false; height];
        rows.iter().for_each(|&row| kept[row as usize] = true);
        let mut subset = Self::empty(rows, self.min_leaf);
        subset.entries = vec![(0, 0.0); self.entries.len()];
        for (column, entries) in self.columns() {
            // Writing every entry and advancing past the kept ones avoids a branch that cannot be predicted.
            let mut end = subset.end();
            for &entry in entries {
                subset.entries[end] = entry;
                end += usize::from(kept[entry.0 as usize]);
            }
            subset.end_column(column, end);
        }
        subset.entries.truncate(subset.end());
        subset.entries.shrink_to_fit();
        subset
    }

    /// The split that lowers Gini impurity most, given each row's mass and their sum over this sample.
    pub fn best_split(&self, masses: &[Mass], whole: Mass) -> Option<Split> {
        let mut search = Search {
            masses,
            total: whole.total,
            rate: whole.positive / whole.total,
            side_sizes: self.min_leaf..self.rows.len().saturating_sub(self.min_leaf) + 1,
            gain: -1.0,
            best: None,
        };
        for (column, entries) in self.columns() {
            let negatives =
                if entries[0].1 > 0.0 { 0 } else { entries.partition_point(|entry| entry.1 < 0.0) };
            let (below, above) = entries.split_at(negatives);
            let has_zeros = entries.len() < self.rows.len();
            let after_below = if has_zeros { Some(0.0) } else { above.first().map(|entry| entry.1) };
            search.sweep(column, below.iter().copied(), after_below);
            search.sweep(column, above.iter().rev().copied(), has_zeros.then_some(0.0));
        }
        search.best
    }
}

struct Search<'a> {
    masses: &'a [Mass],
    total: f64,
    rate: f64,
    side_sizes: std::ops::Range<usize>,
    gain: f64,
    best: Option<Split>,
}

impl Search<'_> {
    /// Moves entries to one side, from the far end towards zero, and tries a split after each. `last` is the value
    /// that follows them all.
    fn sweep(&mut self, column: u32, entries: impl Iterator<Item = (u32, f32)>, last: Option<f32>) {
        let mut entries = entries.peekable();
        let mut side = Mass::default();
        let mut size = 0;
        while let Some((row, value)) = entries.next() {
            side = side.plus(self.masses[row as usize]);
            size += 1;
            // The fall in impurity is proportional to excess² / spread. Cross-multiplying saves the division.
            let excess = side.positive - self.rate * side.total;
            let spread = side.total * (self.total - side.total);
            if excess * excess > self.gain * spread
                && spread > 0.0
                && self.side_sizes.contains(&size)
                && let Some(next) = entries.peek().map(|entry| entry.1).or(last).filter(|&next| next != value)
            {
                // The margin keeps rounding from choosing between equal splits.
                self.gain = excess * excess / spread * (1.0 + 1e-12);
                self.best = Some(Split { column, threshold: between(value.min(next), value.max(next)) });
            }
        }
    }
}

/// A threshold that is at least `low` and below `high`.
fn between(low: f32, high: f32) -> f32 {
    Some(low.midpoint(high)).filter(|&middle| middle < high).unwrap_or(low)
}
