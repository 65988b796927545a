//! The reader's settings, and reading within its limits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Decisions, HeadingRules, Limits};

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
    pub(crate) decisions: Arc<Decisions>,
    pub(crate) labelling: Labelling,
    pub(crate) passed_by: Vec<PathBuf>,
}

/// What becomes of a record whose decision has no known meaning.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Labelling {
    #[default]
    Strict,
    Lenient,
    Ignored,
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

    /// Replaces the meanings of the values in a decision column.
    #[must_use]
    pub fn with_decisions(self, decisions: Decisions) -> Self {
        Self { decisions: Arc::new(decisions), ..self }
    }

    /// Keeps a paper whose decision has no known meaning, unlabelled and with a warning. Otherwise it is an error.
    #[must_use]
    pub fn with_lenient_labels(self) -> Self {
        Self { labelling: Labelling::Lenient, ..self }
    }

    /// Reads no record's decision, year or split, so that none can be at fault. Rating needs none of them.
    #[must_use]
    pub fn without_labels(self) -> Self {
        Self { labelling: Labelling::Ignored, ..self }
    }

    /// Takes these files and folders for no input where they lie in a folder that is read, as your own outputs
    /// may. The files that standard output and standard error go to are never read.
    #[must_use]
    pub fn passing_by(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.passed_by.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }
}
