//! What an encoder says of each pair of a citance and a sentence.

use std::fmt;
use std::sync::Arc;

use paper_corpus::scisumm::Sentence;

use crate::Result;

/// The encoder's features. Files hold the names, so one that computes otherwise gets a new name.
pub(super) const NAMES: [&str; 4] = ["meaning", "citance-matched", "sentence-matched", "standing-out"];

/// For each citance, and each sentence, a value for each of the [`NAMES`].
pub(crate) type Meanings = Vec<Vec<[f32; NAMES.len()]>>;

/// From a paper's id, its sentences and its citances.
type Compare = dyn Fn(&str, &[Sentence], &[&str]) -> Result<Meanings> + Send + Sync;

/// An encoder at a linker's service. Only making one needs the cargo feature `encoder`.
#[derive(Clone)]
#[cfg_attr(not(feature = "encoder"), allow(dead_code))]
pub(super) struct Comparer(pub Arc<Compare>);

impl fmt::Debug for Comparer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Comparer")
    }
}
