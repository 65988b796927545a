//! A file that has no name until it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use paper_corpus::write_atomically;

use crate::{Error, Result};

/// The future content of a file. A process that is killed while it writes, by Ctrl-C or by a limit on file
/// size, leaves nothing behind.
pub(crate) struct Draft {
    path: PathBuf,
    content: BufWriter<File>,
}

impl Draft {
    /// Fails at once if nothing can be written near `path`.
    pub fn of(path: &Path) -> Result<Self> {
        let open = || match path.metadata() {
            Ok(device) if !device.is_file() => tempfile::tempfile(),
            _ => {
                let path = std::path::absolute(path)?;
                tempfile::tempfile_in(
                    path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&path),
                )
            }
        };
        Ok(Self { path: path.into(), content: BufWriter::new(open().map_err(Error::io(path))?) })
    }

    /// Replaces the file in one step.
    pub fn publish(mut self) -> Result<()> {
        self.content.rewind().map_err(Error::io(&self.path))?;
        Ok(write_atomically(&self.path, |out| io::copy(self.content.get_mut(), out).map(drop))?)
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
