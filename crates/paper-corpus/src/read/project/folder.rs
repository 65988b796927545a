//! A paper's folder on disk, which no link leads out of.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::names::is_clutter;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Folder {
    /// Free of links.
    base: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        Ok(Self { base: path.canonicalize()? })
    }

    /// The names of all its files. Linked folders are not entered.
    pub fn list(&self) -> io::Result<Vec<String>> {
        let (mut names, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(prefix) = pending.pop() {
            let entries = match fs::read_dir(self.base.join(&prefix)) {
                Err(_) if !prefix.is_empty() => continue,
                entries => entries?,
            };
            for entry in entries {
                let entry = entry?;
                let Some(part) = entry.file_name().into_string().ok().filter(|part| !is_clutter(part)) else {
                    continue;
                };
                let (name, kind) = (format!("{prefix}{part}"), entry.file_type()?);
                if kind.is_dir() {
                    pending.push(name + "/");
                } else if kind.is_file() || self.locate(&name).is_some() {
                    names.push(name);
                }
            }
        }
        names.sort();
        Ok(names)
    }

    /// Where `name` really is, if that is a regular file inside the folder.
    pub fn locate(&self, name: &str) -> Option<PathBuf> {
        let path = self.base.join(name);
        path.is_file().then(|| path.canonicalize().ok())?.filter(|real| real.starts_with(&self.base))
    }

    pub fn leads_outside(&self, name: &str) -> bool {
        let path = self.base.join(name);
        path.exists() && path.canonicalize().is_ok_and(|real| !real.starts_with(&self.base))
    }

    /// A file's bytes, or `None` if they are more than `limit`.
    pub fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let read = || {
            let file = File::open(self.locate(name).ok_or(io::ErrorKind::NotFound)?)?;
            let size = file.metadata()?.len();
            if size > limit as u64 {
                return Ok(None);
            }
            let mut bytes = Vec::with_capacity(size as usize);
            file.take(size).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        };
        read().map_err(|cause| Error::io(self.base.join(name), cause))
    }
}
