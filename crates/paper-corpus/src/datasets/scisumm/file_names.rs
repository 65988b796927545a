//! What a file's name says.

use std::path::Path;

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name up to the annotator, or less its extensions.
pub(super) fn topic_of(path: &Path) -> String {
    let name = name_of(path);
    let stem = [".annv3.csv", ".csv", ".human.txt"].iter().find_map(|end| name.strip_suffix(end));
    let stem = stem.unwrap_or(&name);
    stem.rsplit_once('_').map_or(stem, |(topic, _)| topic).to_owned()
}
