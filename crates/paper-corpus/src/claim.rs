//! One run's sole right to an output.

use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use paper_text::is_standard_stream;
use same_file::Handle;
use sha2::{Digest, Sha256};

use crate::{Error, Place, Result};

/// Keeps other runs from a file or a folder until it is dropped, or its process ends in any way.
///
/// The lock lies in the system's temporary folder, so that a killed run leaves nothing among the user's files.
/// A run that does not share that folder is noticed by [`confirm`](Self::confirm).
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let out = folder.path().join("corpus.jsonl");
/// let first = paper_corpus::Claim::of(&out)?;
/// assert!(paper_corpus::Claim::of(&out).is_err());
/// drop(first);
/// paper_corpus::Claim::of(&out)?.confirm()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    before: Stamp,
    lock: Option<(PathBuf, Handle)>,
}

/// A file's size and time; `None` if there is no ordinary file.
type Stamp = Option<(u64, Option<SystemTime>)>;

impl Claim {
    /// Claims `path`, by whatever link or spelling it is reached. Standard output and devices are anyone's.
    ///
    /// # Errors
    /// If another run holds it.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let is_shared =
            is_standard_stream(path) || path.metadata().is_ok_and(|old| !old.is_file() && !old.is_dir());
        let lock = if is_shared { None } else { lock(path)? };
        Ok(Self { path: path.into(), before: stamp(path), lock })
    }

    /// Call this just before the file is replaced.
    ///
    /// # Errors
    /// If something else has written it since it was claimed.
    pub fn confirm(&self) -> Result<()> {
        if stamp(&self.path).is_some_and(|now| Some(now) != self.before) {
            let cause = "something else wrote this file during the run, so it was not replaced";
            return Err(Error::invalid(Place::file(&self.path), cause));
        }
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // While it is still locked. One that stays, being another user's, does no harm.
        self.lock.iter().for_each(|(path, _)| drop(fs::remove_file(path)));
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|found| found.is_file() && !is_standard_stream(path))?;
    Some((file.len(), file.modified().ok()))
}

/// `None` where the system offers no lock.
fn lock(path: &Path) -> Result<Option<(PathBuf, Handle)>> {
    const ATTEMPTS: usize = 10;
    let digest = Sha256::digest(resolved(path).as_os_str().as_encoded_bytes());
    let name = std::env::temp_dir().join(format!("paperlens-{}.lock", hex::encode(&digest[..16])));
    for _ in 0..ATTEMPTS {
        let Ok(file) = File::create_new(&name).or_else(|_| File::open(&name)) else { continue };
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let cause = "another run is writing this; wait for it to end, or name another output";
            return Err(Error::invalid(Place::file(path), cause));
        }
        // The run before may have removed the lock between our opening and our locking it.
        let held = Handle::from_file(file).ok();
        if held.is_some() && held == Handle::from_path(&name).ok() {
            return Ok(held.map(|held| (name, held)));
        }
    }
    Ok(None)
}

/// The path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_is_one_claim() {
        let folder = tempfile::tempdir().unwrap();
        let _first = Claim::of(folder.path().join("new/out")).unwrap();
        assert!(Claim::of(folder.path().join("new/other")).is_ok());
        let message = Claim::of(folder.path().join("./new/../new/out")).unwrap_err().to_string();
        assert!(message.contains("another run is writing this"), "{message}");
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(folder.path(), folder.path().join("link")).unwrap();
            assert!(Claim::of(folder.path().join("link/new/out")).is_err());
        }
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let claim = Claim::of(&path).unwrap();
        fs::write(&path, "mine").unwrap();
        assert!(claim.confirm().unwrap_err().to_string().contains("something else wrote"));
    }
}
