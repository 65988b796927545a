//! Ranking from labelled candidates.
