//! Sizes beyond which a setting can only be a slip of the finger.

use crate::{Error, RaterConfig, Result};

/// The largest vector, of a word or of a layer.
const MOST_FEATURES: usize = 2048;

impl RaterConfig {
    /// Refuses sizes that would exhaust the memory or never finish.
    pub(super) fn check_ceilings(&self) -> Result<()> {
        let mhcnn = &self.mhcnn;
        let flat = &self.flat;
        let widest = mhcnn.widths.iter().chain(&flat.widths).copied().max().unwrap_or(0);
        let ceilings = [
            ("embedding", mhcnn.embedding.max(flat.embedding), MOST_FEATURES),
            ("filters", mhcnn.filters.max(flat.filters), MOST_FEATURES),
            ("hidden", flat.hidden, MOST_FEATURES),
            ("widths", widest, 16),
            ("max_authors", mhcnn.max_authors, 10_000),
            ("epochs", self.train.epochs, 100_000),
        ];
        match ceilings.into_iter().find(|(_, size, most)| size > most) {
            Some((name, size, most)) => {
                Err(Error::setting(name, format!("must be at most {most}, but is {size}")))
            }
            None => Ok(()),
        }
    }
}
