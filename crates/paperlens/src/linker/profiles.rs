//! Profiles. Fields differ in where their evidence stands: abstracts hold much of it in one, and little in another.
//!
//! So a ranker that learns from several corpora has a second weight for each feature of the sentence alone, for each
//! corpus. Without a profile those weights count for nothing, which leaves what the corpora have in common.

use super::Linker;
use crate::{Error, Result};

/// What the command line calls the choice of no profile.
pub(crate) const NEUTRAL: &str = "neutral";
/// The built-in linker's profile for CL-SciSumm.
const SCISUMM: &str = "scisumm";
/// Each one widens the ranker, whose training time grows with the square of its width.
const MOST_PROFILES: usize = 8;

/// What each profile's weights are multiplied by when the `chosen` one serves. They add up to zero.
pub(super) fn factors(profiles: usize, chosen: Option<usize>) -> Vec<f64> {
    let factor = |profile| chosen.map_or(0.0, |chosen| f64::from(profile == chosen) - 1.0 / profiles as f64);
    (0..profiles).map(factor).collect()
}

pub(crate) fn check_names(names: &[String]) -> Result<()> {
    let refuse = |cause: String| Err(Error::setting("profiles", cause));
    if names.len() > MOST_PROFILES {
        return refuse(format!("has {} names, over the limit of {MOST_PROFILES}", names.len()));
    }
    for (at, name) in names.iter().enumerate() {
        if name.is_empty() || name == NEUTRAL {
            return refuse(format!("cannot have the name `{name}`"));
        }
        if names[..at].contains(name) {
            return refuse(format!("has the name `{name}` twice"));
        }
    }
    Ok(())
}

impl Linker {
    /// The names that [`with_profile`](Self::with_profile) takes. There are none if it learned from one corpus.
    pub fn profiles(&self) -> &[String] {
        &self.profiles
    }

    /// The linker that expects evidence to stand where it did in one of its training corpora. Without a profile, or
    /// with `neutral`, it favours none of them.
    ///
    /// # Errors
    /// If it has no such profile.
    pub fn with_profile(self, name: &str) -> Result<Self> {
        let profile = self.profiles.iter().position(|own| own == name);
        if profile.is_none() && name != NEUTRAL {
            let known = Vec::from_iter([NEUTRAL].into_iter().chain(self.profiles.iter().map(String::as_str)));
            return Err(Error::setting(
                "profile",
                format!("is `{name}`, but this linker has only {}", known.join(", ")),
            ));
        }
        Ok(Self { profile, ..self })
    }

    /// The linker with CL-SciSumm's profile, if it has that.
    pub(crate) fn for_scisumm(self) -> Result<Self> {
        let name = if self.profiles.iter().any(|own| own == SCISUMM) { SCISUMM } else { NEUTRAL };
        self.with_profile(name)
    }
}
