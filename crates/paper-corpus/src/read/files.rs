//! The names of files and folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::stream::shown;
use crate::{Error, Result};

/// The extensions of files that may hold papers.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "tex", "ltx", "latex", "md", "markdown", "mmd", "qmd", "rmd", "txt", "text", "xml", "tei", "nxml", "jats",
    "json", "jsonl", "ndjson", "csv", "tsv", "gz", "tgz", "tar", "zip",
];

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extension under any `.gz`.
pub(crate) fn inner_extension(path: &Path) -> String {
    match path.file_stem().filter(|_| extension(path) == "gz") {
        Some(stem) => inner_extension(stem.as_ref()),
        None => extension(path),
    }
}

pub(super) fn has_paper_extension(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// A file's name without the extensions that we know, so that `1301.3781.tar.gz` is `1301.3781`.
pub(crate) fn paper_id(path: &Path) -> String {
    let path = shown(path);
    let resolved = if path.file_name().is_none() { path.canonicalize().ok() } else { None };
    let name = resolved.as_deref().unwrap_or(path).file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let known = |extension: &str| {
        EXTENSIONS.iter().chain(&["pdf", "grobid"]).any(|known| known.eq_ignore_ascii_case(extension))
    };
    let mut id = &*name;
    while let Some((stem, _)) = id.rsplit_once('.').filter(|(stem, last)| !stem.is_empty() && known(last)) {
        id = stem;
    }
    id.to_owned()
}

/// A folder's entries, in the order of their names.
pub(crate) fn all_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::io(folder, cause))?;
    paths.sort();
    Ok(paths)
}

/// Those of them that are not hidden.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = all_entries(folder)?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    Ok(paths)
}
