//! The source files under a folder, by name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::read::decode::decode_keeping_line_ends;
use crate::{Error, Place, Result};

pub(super) struct Sources<'a> {
    root: &'a Path,
    by_name: BTreeMap<String, Vec<PathBuf>>,
}

impl<'a> Sources<'a> {
    pub fn under(root: &'a Path) -> Result<Self> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        let mut folders = vec![root.to_owned()];
        while let Some(folder) = folders.pop() {
            let failed = |cause| Error::io(&folder, cause);
            for entry in fs::read_dir(&folder).map_err(failed)? {
                let entry = entry.map_err(failed)?;
                if entry.file_type().map_err(failed)?.is_dir() {
                    folders.push(entry.path());
                } else {
                    by_name
                        .entry(entry.file_name().to_string_lossy().into_owned())
                        .or_default()
                        .push(entry.path());
                }
            }
        }
        Ok(Self { root, by_name })
    }

    /// The one file of this name.
    pub fn file(&self, name: &str) -> Result<&Path> {
        let cause = match self.by_name.get(name).map_or(&[][..], Vec::as_slice) {
            [path] => return Ok(path),
            [] => format!("the source file {name} is missing"),
            [one, other, ..] => format!("{name} is there twice: {} and {}", one.display(), other.display()),
        };
        Err(Error::invalid(Place::file(self.root), cause))
    }

    /// The files in the folder of this name, in the order of their names, less the hidden ones.
    pub fn all_in(&self, folder: &str) -> Result<Vec<&Path>> {
        let visible =
            self.by_name.iter().filter(|(name, _)| !name.starts_with('.')).flat_map(|(_, paths)| paths);
        let inside = visible.filter(|path| path.parent().is_some_and(|parent| parent.ends_with(folder)));
        let files: Vec<_> = inside.map(PathBuf::as_path).collect();
        if files.is_empty() {
            return Err(Error::invalid(
                Place::file(self.root),
                format!("the source folder {folder} is missing"),
            ));
        }
        Ok(files)
    }
}

/// A lone carriage return stays: in text from a PDF it is a glyph of a formula, and ends no line.
pub(super) fn read_source(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(|cause| Error::io(path, cause))?;
    Ok(decode_keeping_line_ends(path, &bytes)?.text.into_owned())
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_source(path)?)
        .map_err(|cause| Error::invalid(Place::line(path, cause.line()), cause.to_string()))
}
