//! Source files, each fixed by its commit, size and checksum.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::digest::sha256;

/// A source file at a fixed commit.
pub(super) struct Pin<'a> {
    /// `OWNER/REPO/COMMIT/PATH`
    pub path: String,
    pub bytes: u64,
    sha256: &'a str,
}

pub(super) fn parse_pins<'a>(pins: &'a str) -> Vec<Pin<'a>> {
    let mut folder = "";
    let pin = |line: &'a str| {
        if line.ends_with('/') {
            folder = line;
            return None;
        }
        let (sha256, rest) = line.split_once(' ')?;
        let (bytes, name) = rest.split_once(' ')?;
        Some(Pin { path: format!("{folder}{name}"), bytes: bytes.parse().ok()?, sha256 })
    };
    pins.lines().filter_map(pin).collect()
}

impl Pin<'_> {
    pub fn under(&self, root: &Path) -> PathBuf {
        self.path.split('/').fold(root.to_owned(), |path, part| path.join(part))
    }

    /// The pinned file, if `root` holds it.
    pub fn read(&self, root: &Path) -> Result<Vec<u8>, String> {
        let content = File::open(self.under(root))
            .and_then(|file| self.read_bounded(file))
            .map_err(|cause| cause.to_string())?;
        self.check(&content)?;
        Ok(content)
    }

    /// Reads at most one byte more than the pinned size, which is enough to tell that there are too many.
    pub fn read_bounded(&self, source: impl Read) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        source.take(self.bytes + 1).read_to_end(&mut content)?;
        Ok(content)
    }

    /// How `content` differs from the pinned file, if it does.
    pub fn check(&self, content: &[u8]) -> Result<(), String> {
        let found = content.len() as u64;
        let pinned = self.bytes;
        if found > pinned {
            return Err(format!("it is larger than the pinned {pinned} bytes"));
        }
        if found < pinned {
            return Err(format!("it has {found} of the pinned {pinned} bytes"));
        }
        let found = sha256(content);
        if found != self.sha256 {
            return Err(format!("its SHA-256 is {found}, not the pinned {}", self.sha256));
        }
        Ok(())
    }
}
