//! The one way in which every model is saved and loaded.

use std::path::Path;

use paper_text::{PREPROCESSING_VERSION, write_atomically};

use super::container::ModelFile;
use super::error::{FileError, ModelFileError};
use super::tensors::Precision;

/// A kind of model file, known by its task. A file of another kind is refused by name.
///
/// ```
/// use paper_train::{FileKind, Precision};
///
/// const THRESHOLD: FileKind = FileKind::new("thresholding");
///
/// let bytes = THRESHOLD.to_bytes(Precision::F32, |file| file.put("level", &0.25))?;
/// let level: f64 = THRESHOLD.from_bytes("in memory", &bytes, |file| file.take("level"))?;
/// assert_eq!(level, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileKind {
    task: &'static str,
}

impl FileKind {
    /// The kind whose files are for `task`, such as "rating".
    pub const fn new(task: &'static str) -> Self {
        Self { task }
    }

    /// The content of a file that holds what `fill` puts in.
    pub fn to_bytes(
        self,
        precision: Precision,
        fill: impl FnOnce(&mut ModelFile) -> Result<(), ModelFileError>,
    ) -> Result<Vec<u8>, ModelFileError> {
        let mut file = ModelFile::for_task(self.task, PREPROCESSING_VERSION);
        fill(&mut file)?;
        file.to_bytes(precision)
    }

    /// Writes that content to `path`. If that fails, an older file there stays whole.
    pub fn save(
        self,
        path: impl AsRef<Path>,
        precision: Precision,
        fill: impl FnOnce(&mut ModelFile) -> Result<(), ModelFileError>,
    ) -> Result<(), FileError> {
        let bytes = self.to_bytes(precision, fill).map_err(in_file(path.as_ref()))?;
        Ok(write_atomically(path, |out| out.write_all(&bytes))?)
    }

    /// What `take` makes of the file at `path`.
    pub fn load<T>(
        self,
        path: impl AsRef<Path>,
        take: impl FnOnce(&mut ModelFile) -> Result<T, ModelFileError>,
    ) -> Result<T, FileError> {
        let path = path.as_ref();
        ModelFile::read(path).and_then(|file| self.open(file, take)).map_err(in_file(path))
    }

    /// What `take` makes of a file's content. Errors call it `name`.
    pub fn from_bytes<T>(
        self,
        name: impl AsRef<Path>,
        bytes: &[u8],
        take: impl FnOnce(&mut ModelFile) -> Result<T, ModelFileError>,
    ) -> Result<T, FileError> {
        ModelFile::from_bytes(bytes).and_then(|file| self.open(file, take)).map_err(in_file(name.as_ref()))
    }

    fn open<T>(
        self,
        file: ModelFile,
        take: impl FnOnce(&mut ModelFile) -> Result<T, ModelFileError>,
    ) -> Result<T, ModelFileError> {
        take(&mut file.require_task(self.task, PREPROCESSING_VERSION)?)
    }
}

fn in_file(path: &Path) -> impl FnOnce(ModelFileError) -> FileError {
    move |cause| FileError::Model { path: path.into(), cause }
}
