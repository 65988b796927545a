//! The reader's settings, and reading within its limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::{Error, HeadingRules, Limits, Place, Result};

/// Reads PDF, LaTeX, Markdown, plain text, TEI, JATS, Science Parse, PeerRead, AAPR, tables and corpus files.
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
    pub(crate) keeps_full_text: bool,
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

    /// Also keeps each paper's [`FullText`](crate::FullText): its appendices, its bibliography, and each
    /// sentence's page and citations. The seven sections stay the same.
    ///
    /// ```
    /// let source = b"# Tides\n\n## Introduction\n\nTides repeat [1].\n\n\
    ///     ## References\n\n[1] A. Example. The Moon. 1999.\n\n## Appendix\n\nHere are the tables.";
    /// let read = paper_corpus::Reader::default().with_full_text().read_bytes("tides.md", source)?;
    /// let full = read.full_text.expect("it was asked for");
    /// assert_eq!(full.sentences[0].citations[0].printed, "[1]");
    /// assert_eq!(full.bibliography[0].year, Some(1999));
    /// assert_eq!(full.appendices().count(), 1);
    /// # Ok::<(), paper_corpus::Error>(())
    /// ```
    #[must_use]
    pub fn with_full_text(self) -> Self {
        Self { keeps_full_text: true, ..self }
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
