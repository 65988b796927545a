//! The files of one paper: a folder, a single file with its siblings, or an archive in memory.
//!
//! Files are named by their path inside the paper, with `/` between its parts.

mod archive;
mod folder;
mod names;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::archive::HEAD;
pub(crate) use self::archive::{Member, Members, is_archive, is_tar};
use self::folder::Folder;
use self::names::extension;
pub(crate) use self::names::{folder_of, resolve};
use crate::read::decode::decode;
use crate::{Error, Limits, Place, Result};

/// One paper's files.
#[derive(Debug)]
pub(crate) struct Project {
    path: PathBuf,
    /// The root file, where the caller named one.
    root: Option<String>,
    store: Store,
    /// Every file that is listed, by its name in lower case.
    names: BTreeMap<String, Vec<String>>,
    /// What was left out while unpacking.
    warnings: Vec<String>,
    /// The files that the LaTeX has asked for.
    found: RefCell<BTreeSet<String>>,
}

#[derive(Debug)]
enum Store {
    Disk(Folder),
    /// An archive's members whose names start with this.
    Memory(Arc<Members>, String),
}

/// A file's text, with line feeds for line ends and no other control character than tabs.
pub(crate) struct SourceFile {
    pub text: String,
    /// A doubt about its encoding.
    pub warning: Option<String>,
}

impl Project {
    /// Opens a folder, an archive or a root file, told apart by content.
    pub fn open(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let path = path.as_ref();
        let io = |cause| Error::io(path, cause);
        if path.metadata().map_err(io)?.is_dir() {
            let folder = Folder::new(path).map_err(io)?;
            let names = folder.list().map_err(io)?;
            return Ok(Self::new(path, None, Store::Disk(folder), names));
        }
        let mut file = File::open(path).map_err(io)?;
        let mut head = Vec::new();
        (&mut file).take(HEAD as u64).read_to_end(&mut head).map_err(io)?;
        if is_archive(&head) {
            file.rewind().map_err(io)?;
            return Self::unpack(path, BufReader::new(file), limits);
        }
        // The caller chose this file, so a link to it is followed; its folder is where it really is.
        let real = path.canonicalize().map_err(io)?;
        let root = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = Folder::new(real.parent().unwrap_or(&real)).map_err(io)?;
        Ok(Self::new(path, Some(root), Store::Disk(folder), Vec::new()))
    }

    /// An archive, or a root file with no other files.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let path = name.as_ref();
        if is_archive(bytes) {
            return Self::unpack(path, Cursor::new(bytes), limits);
        }
        let root = path.file_name().map_or("paper.tex".into(), |name| name.to_string_lossy()).into_owned();
        Ok(Self::within(path, &Arc::new([(root.clone(), Member::of(bytes, limits))].into()), &root))
    }

    /// The folder `a/`, or the root file `a/main.tex`, of an unpacked archive.
    pub fn within(path: &Path, members: &Arc<Members>, name: &str) -> Self {
        let (prefix, root) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let store = Store::Memory(Arc::clone(members), prefix.to_owned());
        if !root.is_empty() {
            return Self::new(path, Some(root.to_owned()), store, Vec::new());
        }
        let inside = members
            .range(prefix.to_owned()..)
            .map_while(|(name, member)| Some((name.strip_prefix(prefix)?, member)));
        let kept = inside.filter(|(_, member)| !matches!(member, Member::Skipped));
        Self::new(path, None, store, kept.map(|(name, _)| name.to_owned()).collect())
    }

    /// The members of the archive at `path`, or in `bytes`, and what had to be left out.
    pub fn unpack_members(
        path: &Path,
        bytes: Option<&[u8]>,
        limits: &Limits,
    ) -> Result<(Members, Vec<String>)> {
        let unpacked = match bytes {
            Some(bytes) => archive::unpack(path, Cursor::new(bytes), limits)?,
            None => {
                let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
                archive::unpack(path, BufReader::new(file), limits)?
            }
        };
        Ok((unpacked.members, unpacked.warnings))
    }

    fn unpack(path: &Path, source: impl Read + Seek, limits: &Limits) -> Result<Self> {
        let unpacked = archive::unpack(path, source, limits)?;
        Ok(Self { warnings: unpacked.warnings, ..Self::within(path, &Arc::new(unpacked.members), "") })
    }

    fn new(path: &Path, root: Option<String>, store: Store, listed: Vec<String>) -> Self {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        listed.into_iter().for_each(|name| names.entry(name.to_lowercase()).or_default().push(name));
        Self { path: path.to_owned(), root, store, names, warnings: Vec::new(), found: RefCell::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that may be a root: those named like LaTeX, or else those with no telling name.
    pub fn sources(&self) -> Vec<&str> {
        Some(self.files_ending_in(&["tex", "ltx", "latex"]))
            .filter(|names| !names.is_empty())
            .unwrap_or_else(|| self.files_ending_in(&["", "txt"]))
    }

    /// The listed files that have one of these extensions.
    pub fn files_ending_in(&self, extensions: &[&str]) -> Vec<&str> {
        let listed = self.names.iter().filter(|(name, _)| extensions.contains(&extension(name)));
        listed.flat_map(|(_, names)| names.iter().map(String::as_str)).collect()
    }

    /// The name of the file at `name`. Papers written where case does not matter are read so too.
    pub fn find(&self, name: &str) -> Option<String> {
        let exists = |name: &&str| match &self.store {
            Store::Disk(folder) => folder.locate(name).is_some(),
            Store::Memory(members, prefix) => {
                !matches!(members.get(&format!("{prefix}{name}")), None | Some(Member::Skipped))
            }
        };
        let others = self.names.get(&name.to_lowercase()).into_iter().flatten().map(String::as_str);
        let found = std::iter::once(name).chain(others).find(exists)?;
        self.found.borrow_mut().insert(found.to_owned());
        Some(found.to_owned())
    }

    /// Whether [`find`](Self::find) has given this name, so that the file is part of some document.
    pub fn was_found(&self, name: &str) -> bool {
        self.found.borrow().contains(name)
    }

    /// Whether a link leads from `name` out of the paper.
    pub fn is_link(&self, name: &str) -> bool {
        matches!(&self.store, Store::Disk(folder) if folder.leads_outside(name))
    }

    /// What messages call the file `name`.
    fn place_of(&self, name: &str) -> PathBuf {
        match self.root {
            Some(_) => self.path.with_file_name(name),
            None => self.path.join(name),
        }
    }

    pub fn read(&self, name: &str, limits: &Limits) -> Result<SourceFile> {
        let bytes = match &self.store {
            Store::Disk(folder) => folder.read(name, limits.text_bytes)?.map(Cow::Owned),
            Store::Memory(members, prefix) => match members.get(&format!("{prefix}{name}")) {
                Some(Member::Kept(bytes)) => Some(Cow::Borrowed(&**bytes)),
                _ => None,
            },
        };
        let too_large =
            || Error::Limit { place: Place::file(&self.path), name: "text_bytes", value: limits.text_bytes };
        let bytes = bytes.ok_or_else(too_large)?;
        let decoded = decode(&self.place_of(name), &bytes)?;
        Ok(SourceFile { text: without_controls(decoded.text), warning: decoded.warning })
    }
}

fn without_controls(text: Cow<str>) -> String {
    let is_control = |byte: u8| byte < b' ' && byte != b'\n' && byte != b'\t';
    // A fold has no early exit, so it is vectorised.
    if !text.bytes().fold(false, |found, byte| found | is_control(byte)) {
        return text.into_owned();
    }
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{c}'], "\n");
    text.replace(|c| u8::try_from(c).is_ok_and(is_control), "")
}

#[cfg(test)]
mod tests;
