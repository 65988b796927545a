//! Values sorted into groups of equals, so that no measure depends on the order of its input.

/// The positions of finite values, from the lowest value to the highest.
pub(super) struct Ties {
    order: Vec<usize>,
    /// Where each group starts in `order`, and then where the last one ends.
    bounds: Vec<usize>,
}

impl Ties {
    pub fn of(values: &[f64]) -> Self {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
        let mut bounds = vec![0];
        for group in order.chunk_by(|&a, &b| values[a] == values[b]) {
            bounds.push(bounds[bounds.len() - 1] + group.len());
        }
        Self { order, bounds }
    }

    /// The groups of equal values, lowest first.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        self.bounds.windows(2).map(|bounds| &self.order[bounds[0]..bounds[1]])
    }

    /// Each value's rank less the mean rank, when it is counted as often as `copies` says. Equals share a rank.
    pub fn centred_ranks(&self, copies: &[f64]) -> Vec<f64> {
        let mut ranks = vec![0.0; copies.len()];
        let mut below = -(copies.len() as f64) / 2.0;
        for group in self.groups() {
            let size: f64 = group.iter().map(|&index| copies[index]).sum();
            for &index in group {
                ranks[index] = below + size / 2.0;
            }
            below += size;
        }
        ranks
    }
}
