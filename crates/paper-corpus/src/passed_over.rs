//! What was not read, and why.

use std::fmt;

use serde::Serialize;
use serde::ser::SerializeMap;

use crate::{Error, Place};

/// A file or a record that gave no paper, though nothing is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassedOver {
    /// Where it is.
    pub place: Place,
    /// Why it was not read.
    pub reason: String,
    gravity: Gravity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Gravity {
    Ordinary,
    Doubtful,
    /// It stands where a paper should, so a caller who hears of nothing but errors must hear of it.
    Empty,
}

impl PassedOver {
    pub(crate) fn ordinary(place: Place, reason: impl Into<String>) -> Self {
        Self { place, reason: reason.into(), gravity: Gravity::Ordinary }
    }

    pub(crate) fn doubtful(place: Place, reason: impl Into<String>) -> Self {
        Self { place, reason: reason.into(), gravity: Gravity::Doubtful }
    }

    pub(crate) fn empty(place: Place, reason: impl Into<String>) -> Self {
        Self { place, reason: reason.into(), gravity: Gravity::Empty }
    }

    /// Whether it plainly is no paper, like a README or a figure. Any other deserves a warning.
    pub fn is_ordinary(&self) -> bool {
        self.gravity == Gravity::Ordinary
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.gravity == Gravity::Empty
    }

    pub(crate) fn into_error(self) -> Option<Error> {
        self.is_empty().then(|| Error::invalid(self.place, self.reason))
    }
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: passed over: {}", self.place, self.reason)
    }
}

/// As `{"place": "papers/README.md", "reason": "…"}`.
impl Serialize for PassedOver {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("place", &self.place.to_string())?;
        map.serialize_entry("reason", &self.reason)?;
        map.end()
    }
}
