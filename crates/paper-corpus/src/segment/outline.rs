//! What every format's reader produces, before headings are sorted into sections.

use super::bibliography::Entry;
use super::marks;

/// A paper's front matter and body in reading order, free of its format's markup.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Outline {
    pub title: String,
    pub authors: Vec<String>,
    /// Paragraphs that the format marks as the abstract. An "Abstract" heading in `body` serves too.
    pub abstract_paragraphs: Vec<String>,
    pub body: Vec<Block>,
    /// The entries that the format marks. Paragraphs under a "References" heading in `body` serve too.
    pub bibliography: Vec<Entry>,
    /// The citations that the format marks.
    pub citations: Vec<Cited>,
    /// Where the paper's own DOI and arXiv id would stand: its fields for them, or else its first page.
    pub masthead: String,
    pub warnings: Vec<String>,
}

/// What one citation in the markup points to.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Cited {
    /// The keys of its entries.
    pub keys: Vec<String>,
    /// Its text, if the format has it.
    pub printed: String,
}

impl Cited {
    /// Adds this to an outline's citations, and returns the placeholder that leads back to it.
    pub fn add_to(self, citations: &mut Vec<Self>) -> String {
        citations.push(self);
        marks::citation(citations.len() - 1)
    }
}

/// One piece of the body.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Block {
    /// A heading without its number. A deeper heading has a larger level; sections are level 1.
    Heading { level: u8, text: String },
    /// Prose. Citations, maths, references and links that the markup shows are already placeholders.
    /// It may hold [`marks`].
    Paragraph(String),
    /// The format says that appendices start here.
    Appendix,
}
