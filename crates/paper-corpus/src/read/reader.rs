//! The reader's settings, and reading within its limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::{Error, HeadingRules, Limits, Place, Result};

/// Reads PDF, LaTeX, Markdown, plain text, TEI, Science Parse, PeerRead, AAPR, tables and corpus files.
///
/// A file's content decides its format, and its extension breaks ties.
///
/// ```
/// let source = b"# Tide Tables\n\n## Introduction\n\nTides repeat. We predict them.";
/// let paper = paper_corpus::Reader::default().read_bytes("tides.md", source)?.paper;
/// assert_eq!((paper.id.as_str(), paper.title.as_str()), ("tides", "Tide Tables"));
/// assert_eq!(paper.introduction, ["Tides repeat.", "We predict them."]);
/// # Ok::<(), paper_corpus::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Reader {
    pub(crate) limits: Limits,
    pub(crate) rules: Arc<HeadingRules>,
}

impl Reader {
    /// Replaces the bounds on one paper.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Replaces the rules that sort headings into sections.
    #[must_use]
    pub fn with_rules(self, rules: HeadingRules) -> Self {
        Self { rules: Arc::new(rules), ..self }
    }

    /// All of `source`, unless it is more than one paper may be.
    pub(crate) fn bounded(&self, path: &Path, source: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let most = (self.limits.text_bytes as u64).saturating_add(1);
        source.take(most).read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
        self.within_limit(path, &bytes)?;
        Ok(bytes)
    }

    pub(crate) fn bounded_file(&self, path: &Path) -> Result<Vec<u8>> {
        self.bounded(path, File::open(path).map_err(|cause| Error::io(path, cause))?)
    }

    pub(super) fn within_limit(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if bytes.len() > self.limits.text_bytes {
            return Err(Error::Limit {
                place: Place::file(path),
                name: "text_bytes",
                value: self.limits.text_bytes,
            });
        }
        Ok(())
    }
}
