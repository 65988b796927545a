//! Writing a file so that readers see the old one or the new one, never a part.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// The future content of a file, which has no name until it is [published](Self::publish).
///
/// If it is dropped, a write fails or the process is killed, the old file stays whole and nothing is left
/// behind. Missing folders are made, a replaced file keeps its permissions, and a link keeps pointing at it.
/// A device or a pipe gets the content when it is whole, as does standard output, whose name is `-`.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    /// Kept apart from the final file, whose folder is made only when the content is whole.
    content: BufWriter<File>,
}

impl Draft {
    /// An empty draft of the file at `path`.
    ///
    /// # Errors
    /// [`Error::Io`] if nothing can be written there.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || match target(path)? {
            Some(target) => tempfile::tempfile_in(
                target.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(path),
            ),
            None => tempfile::tempfile(),
        };
        let content = open().map_err(|cause| Error::io(path, cause))?;
        Ok(Self { path: path.into(), content: BufWriter::new(content) })
    }

    /// Syncs the content, and puts it in the file's place in one step.
    ///
    /// # Errors
    /// [`Error::Io`] if the system fails.
    pub fn publish(mut self) -> Result<()> {
        self.replace().map_err(|cause| Error::io(&self.path, cause))
    }

    fn replace(&mut self) -> io::Result<()> {
        self.content.rewind()?;
        let content = self.content.get_mut();
        if is_standard_stream(&self.path) {
            return io::copy(content, &mut io::stdout()).and_then(|_| io::stdout().flush());
        }
        let Some(target) = target(&self.path)? else {
            return io::copy(content, &mut File::options().write(true).open(&self.path)?).map(drop);
        };
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        let mut file = AtomicWriteFile::open(&target)?;
        io::copy(content, file.as_file_mut())?;
        file.commit()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.content.flush()
    }
}

/// Lets `write` fill a [`Draft`] of `path`, and publishes it.
///
/// # Errors
/// [`Error::Io`], naming `path`, if `write` or the system fails.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut draft = Draft::of(&path)?;
    write(&mut draft).map_err(|cause| Error::io(path, cause))?;
    draft.publish()
}

/// Whether `path` is `-`, which stands for standard input or output. A file of that name is `./-`.
pub fn is_standard_stream(path: impl AsRef<Path>) -> bool {
    path.as_ref().as_os_str() == "-"
}

/// The ordinary file that `path` leads to or will name; `None` for a stream, a device or a pipe.
fn target(path: &Path) -> io::Result<Option<PathBuf>> {
    if is_standard_stream(path) || fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return Ok(None);
    }
    fs::canonicalize(path).or_else(|_| new_file(path)).map(Some)
}

/// `missing/../paper.md` and `paper.md/.` look like new files to whoever checks them, and would replace `paper.md`.
fn new_file(path: &Path) -> io::Result<PathBuf> {
    let file: PathBuf = std::path::absolute(path)?.components().collect();
    let mut missing = file.ancestors().take_while(|part| !part.exists());
    if file.exists() || missing.any(|part| part.ends_with("..")) {
        return Err(io::Error::new(
            io::ErrorKind::NotFound,
            "the path leads through a folder that does not exist",
        ));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failure = write_atomically(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::Error::other("disk full"))
        });
        assert_eq!(failure.unwrap_err().to_string(), format!("{}: disk full", path.display()));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[test]
    fn a_draft_is_invisible_until_it_is_published() {
        let folder = tempfile::tempdir().unwrap();
        let mut draft = Draft::of(folder.path().join("file")).unwrap();
        draft.write_all(&[7; 100_001]).unwrap();
        #[cfg(unix)]
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        draft.publish().unwrap();
        assert_eq!(fs::read(folder.path().join("file")).unwrap(), [7; 100_001]);
    }

    #[test]
    fn a_dropped_draft_makes_no_folder() {
        let folder = tempfile::tempdir().unwrap();
        drop(Draft::of(folder.path().join("new/file")).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn a_path_that_leads_nowhere_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("file"), "old").unwrap();
        for name in ["missing/../file", "file/.", "file/"] {
            assert!(write_atomically(folder.path().join(name), |_| Ok(())).is_err(), "{name}");
        }
        assert_eq!(fs::read(folder.path().join("file")).unwrap(), b"old");
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_permissions() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&path, |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(unix)]
    #[test]
    fn permissions_are_ordinary_and_links_stay() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, atomic, link] = ["plain", "atomic", "link"].map(|name| folder.path().join(name));
        fs::write(&plain, "").unwrap();
        write_atomically(&atomic, |_| Ok(())).unwrap();
        assert_eq!(fs::metadata(&atomic).unwrap().permissions(), fs::metadata(&plain).unwrap().permissions());
        std::os::unix::fs::symlink(&atomic, &link).unwrap();
        write_atomically(&link, |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read(&atomic).unwrap(), b"new");
    }
}
