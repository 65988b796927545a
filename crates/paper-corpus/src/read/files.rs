//! Files and folders: their names, their first bytes, and which of them may be papers.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// How much of a file decides its format.
pub(crate) const HEAD_BYTES: usize = 64 << 10;

/// The extensions of files that may hold papers.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "tex", "ltx", "latex", "md", "markdown", "mmd", "txt", "text", "xml", "tei", "nxml", "jats", "json", "jsonl",
    "ndjson", "csv", "tsv", "gz", "tgz", "tar", "zip",
];

/// Opens a file, and reads the bytes that decide its format.
pub(crate) fn open(path: &Path) -> Result<(Vec<u8>, File)> {
    let mut head = Vec::new();
    let mut file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(|cause| Error::io(path, cause))?;
    Ok((head, file))
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn has_paper_extension(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// A file's name without the extensions that we know, so that `1301.3781.tar.gz` is `1301.3781`.
pub(crate) fn paper_id(path: &Path) -> String {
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

/// Files that accompany papers, by the start of their names.
const NOT_PAPERS: [&str; 7] =
    ["readme", "00readme", "license", "licence", "changelog", "copying", "__macosx"];

/// A folder's visible entries, in the order of their names.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::io(folder, cause))?;
    paths.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    paths.sort();
    Ok(paths)
}

/// Those of them that may be papers.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = visible_entries(folder)?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Marker leaves its statistics beside each paper.
        !name.ends_with("_meta.json") && !NOT_PAPERS.iter().any(|start| name.starts_with(start))
    });
    Ok(paths)
}
