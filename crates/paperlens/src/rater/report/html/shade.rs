//! How dark a share is drawn.

/// Gives shares a level by their rank in size. Neither an outlier nor the model's scale can then leave a
/// page blank or saturate it.
pub(super) struct Scale {
    /// The sizes that are not zero, smallest first.
    sizes: Vec<f64>,
    /// The part of them, from the largest, that reaches each level.
    parts: [f64; 3],
}

impl Scale {
    /// Most sentences get a tint.
    pub const SENTENCES: [f64; 3] = [0.6, 0.3, 0.1];
    /// Few words are marked, so that the text stays readable.
    pub const WORDS: [f64; 3] = [0.18, 0.08, 0.03];

    pub fn new(shares: impl Iterator<Item = f64>, parts: [f64; 3]) -> Self {
        let mut sizes: Vec<_> = shares.map(f64::abs).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        Self { sizes, parts }
    }

    /// The size that a quarter of the shares reach.
    pub fn upper_quartile(&self) -> f64 {
        self.sizes.get(3 * self.sizes.len() / 4).copied().unwrap_or(0.0)
    }

    /// From 0, unshaded, to 3. Equal shares take the middle of their ranks.
    pub fn level(&self, share: f64) -> usize {
        let smaller = self.sizes.partition_point(|&size| size < share.abs());
        let not_larger = self.sizes.partition_point(|&size| size <= share.abs());
        let from_top = 1.0 - (smaller + not_larger) as f64 / (2 * self.sizes.len().max(1)) as f64;
        self.parts.iter().filter(|&&part| from_top <= part).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_each_level(shares: &[f64], parts: [f64; 3]) -> [usize; 4] {
        let scale = Scale::new(shares.iter().copied(), parts);
        [0, 1, 2, 3].map(|level| shares.iter().filter(|&&share| scale.level(share) == level).count())
    }

    #[test]
    fn neither_the_unit_nor_an_outlier_changes_the_shading() {
        for unit in [1e-9, -1.0, 1e6] {
            let mut shares: Vec<_> = (1..=100).map(|rank| unit * f64::from(rank)).collect();
            shares[99] *= 1e6;
            assert_eq!(at_each_level(&shares, Scale::WORDS), [82, 10, 5, 3]);
        }
    }

    #[test]
    fn equal_shares_are_faint_and_zero_is_blank() {
        assert_eq!(at_each_level(&[0.2; 10], Scale::SENTENCES), [0, 10, 0, 0]);
        assert_eq!(at_each_level(&[0.0; 10], Scale::SENTENCES), [10, 0, 0, 0]);
    }
}
