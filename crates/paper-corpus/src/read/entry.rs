//! A file or a folder, on the disk or in an archive.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use paper_text::is_standard_stream;

use super::files::all_entries;
use super::project::{Member, Members, Project};
use super::stream::{Stream, shown};
use crate::{Error, Limits, Place, Result};

#[derive(Clone)]
pub(crate) struct Entry {
    /// What messages call it. A member of an archive is `archive/member`.
    pub path: PathBuf,
    home: Home,
}

#[derive(Clone)]
enum Home {
    Disk,
    StandardInput,
    Memory(Arc<[u8]>),
    /// A member by its name, or a folder by what its members' names start with: `a/`, or nothing for the top.
    Archive(Arc<Members>, String),
}

impl Entry {
    pub fn at(path: &Path) -> Self {
        let home = if is_standard_stream(path) { Home::StandardInput } else { Home::Disk };
        Self { path: shown(path).into(), home }
    }

    pub fn in_memory(path: &Path, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path: path.into(), home: Home::Memory(bytes.into()) }
    }

    pub fn on_disk(&self) -> Option<&Path> {
        matches!(self.home, Home::Disk).then_some(&self.path)
    }

    pub fn is_folder(&self) -> bool {
        match &self.home {
            Home::Disk => self.path.is_dir(),
            Home::Archive(_, name) => name.is_empty() || name.ends_with('/'),
            Home::StandardInput | Home::Memory(_) => false,
        }
    }

    /// Whether it can be read only once, as a pipe or a device.
    pub fn is_pipe(&self) -> bool {
        match self.home {
            Home::Disk => self.path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()),
            _ => matches!(self.home, Home::StandardInput),
        }
    }

    pub fn is_link(&self) -> bool {
        self.on_disk().is_some_and(Path::is_symlink)
    }

    /// The bytes that it alone keeps in memory.
    pub fn held_bytes(&self) -> usize {
        if let Home::Memory(bytes) = &self.home { bytes.len() } else { 0 }
    }

    /// Its bytes as they are stored, if they are in memory.
    pub fn bytes(&self, limits: &Limits) -> Result<Option<&Arc<[u8]>>> {
        let place = || Place::file(&self.path);
        match &self.home {
            Home::Disk | Home::StandardInput => Ok(None),
            Home::Memory(bytes) => Ok(Some(bytes)),
            Home::Archive(members, name) => match members.get(name) {
                Some(Member::Kept(bytes)) => Ok(Some(bytes)),
                Some(Member::TooLarge) => {
                    Err(Error::Limit { place: place(), name: "text_bytes", value: limits.text_bytes })
                }
                _ => Err(Error::invalid(place(), "this is no paper, and was not unpacked")),
            },
        }
    }

    pub fn open(&self, limits: &Limits) -> Result<Stream> {
        match self.bytes(limits)? {
            Some(bytes) => Stream::of(&self.path, Cursor::new(Arc::clone(bytes))),
            None => Stream::open(self.on_disk().unwrap_or(Path::new("-"))),
        }
    }

    /// A folder's entries, hidden ones too, in the order of their names.
    pub fn children(&self) -> Result<Vec<Self>> {
        let Home::Archive(members, prefix) = &self.home else {
            return Ok(all_entries(&self.path)?
                .into_iter()
                .map(|path| Self { path, home: Home::Disk })
                .collect());
        };
        let inside =
            members.range(prefix.clone()..).map_while(|(name, _)| name.strip_prefix(prefix.as_str()));
        let mut names: Vec<&str> = inside.filter_map(|rest| rest.split_inclusive('/').next()).collect();
        names.dedup();
        names.sort_by_key(|name| name.trim_end_matches('/'));
        let child = |name: &str| Self {
            path: self.path.join(name.trim_end_matches('/')),
            home: Home::Archive(Arc::clone(members), format!("{prefix}{name}")),
        };
        Ok(names.into_iter().map(child).collect())
    }

    /// The folder that this archive holds, and what had to be left out of it.
    pub fn unpacked(&self, limits: &Limits) -> Result<(Self, Vec<String>)> {
        let (members, warnings) =
            Project::unpack_members(&self.path, self.bytes(limits)?.map(|bytes| &**bytes), limits)?;
        Ok((
            Self { path: self.path.clone(), home: Home::Archive(Arc::new(members), String::new()) },
            warnings,
        ))
    }

    /// This folder, or this root file among its siblings, as a LaTeX project.
    pub fn project(&self, limits: &Limits) -> Result<Project> {
        match &self.home {
            Home::Archive(members, name) => Ok(Project::within(&self.path, members, name)),
            Home::Memory(bytes) => Project::from_bytes(&self.path, bytes, limits),
            Home::Disk | Home::StandardInput => Project::open(&self.path, limits),
        }
    }
}
