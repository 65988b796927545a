//! What reading a paper gives.

use super::full_text::FullText;
use super::placement::Placement;
use crate::{Decision, Paper, PassedOver};

/// A paper, with an account of how it was segmented.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segmented {
    /// The paper.
    pub paper: Paper,
    /// Every heading, in reading order. Empty if the source was segmented already.
    pub headings: Vec<PlacedHeading>,
    /// What was missing or doubtful.
    pub warnings: Vec<String>,
    /// Pages, appendices and the bibliography, if [`Reader::with_full_text`](crate::Reader::with_full_text) asked for them.
    pub full_text: Option<FullText>,
    /// What its record or its label says became of it, which tells why [`Paper::accepted`] may be unknown.
    pub decision: Option<Decision>,
    /// The files of its folder or archive that add no text to it.
    pub passed_over: Vec<PassedOver>,
}

/// A heading, and what became of the text under it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedHeading {
    /// The heading, without its number.
    pub text: String,
    /// 1 for a section, 2 for a subsection, and so on.
    pub level: u8,
    /// The section that holds the text, or why none does.
    pub placement: Placement,
    /// The sentences kept between this heading and the next.
    pub sentences: usize,
}
