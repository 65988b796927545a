//! Where to fetch from, and how patiently.

use std::path::PathBuf;
use std::time::Duration;

pub(super) const ORIGIN: &str = "https://raw.githubusercontent.com";
/// Files in flight.
pub(super) const AT_ONCE: usize = 6;

/// Where source files come from. Each lies under it at `OWNER/REPO/COMMIT/PATH`, or in the archive
/// `OWNER/REPO/archive/COMMIT.tar.gz` if the source has many.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mirror {
    /// A folder, such as the `sources` folder of an earlier fetch.
    Folder(PathBuf),
    /// An `http` or `https` address.
    Address(String),
}

/// An address if it starts with `http://` or `https://`, else a folder.
impl From<&str> for Mirror {
    fn from(text: &str) -> Self {
        match text.split_once("://") {
            Some((scheme, _)) if ["http", "https"].contains(&&*scheme.to_lowercase()) => {
                Self::Address(text.into())
            }
            _ => Self::Folder(text.into()),
        }
    }
}

/// How to fetch.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetcher {
    /// GitHub by default.
    pub mirror: Mirror,
    /// How often a download is tried.
    pub attempts: u32,
    /// The pause after a first failure. It doubles with each further one.
    pub first_pause: Duration,
    /// How long a server may stay silent.
    pub timeout: Duration,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self {
            mirror: ORIGIN.into(),
            attempts: 5,
            first_pause: Duration::from_millis(500),
            timeout: Duration::from_secs(30),
        }
    }
}
