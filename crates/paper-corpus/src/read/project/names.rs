//! The names of files inside a paper, with `/` between their parts.

pub(super) fn extension(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether a file or folder is a tool's and not the paper's: `.git`, `._main.tex`, `__MACOSX`.
pub(super) fn is_clutter(part: &str) -> bool {
    part.starts_with('.') || part == "__MACOSX"
}

/// The folder part of a file's name.
pub(crate) fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The name that `path` has when it is followed from `folder`, or `None` if it leaves the paper.
pub(crate) fn resolve(folder: &str, path: &str) -> Option<String> {
    let is_absolute = matches!(path.as_bytes(), [b'/' | b'\\' | b'|', ..] | [b'~', b'/', ..] | [_, b':', ..]);
    if is_absolute {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
