//! Why text is left out of a paper.

use std::fmt;

/// Why no section holds a heading's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// Keywords, highlights or a table of contents.
    FrontMatter,
    /// Thanks, which often give away that a paper was accepted.
    Acknowledgements,
    /// A statement on ethics, reproducibility, funding, availability or the like.
    Statement,
    /// A venue's checklist.
    Checklist,
    /// The bibliography.
    References,
    /// An appendix, or whatever else follows the body.
    Appendix,
    /// A rule given to [`HeadingRules::discard`](crate::HeadingRules::discard).
    Rule,
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::FrontMatter => "front matter",
            Self::Acknowledgements => "acknowledgements",
            Self::Statement => "statement",
            Self::Checklist => "checklist",
            Self::References => "references",
            Self::Appendix => "appendix",
            Self::Rule => "by rule",
        })
    }
}
