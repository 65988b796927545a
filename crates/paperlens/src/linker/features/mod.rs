//! What the ranker knows about a citance and a sentence.

mod catalogue;
mod pair;
mod sentence;
mod set;

pub(super) use catalogue::FEATURES;
pub(super) use set::Features;
