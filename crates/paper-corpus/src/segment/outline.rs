//! What every format's reader produces, before headings are sorted into sections.

/// A paper's front matter and body in reading order, free of its format's markup.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Outline {
    pub title: String,
    pub authors: Vec<String>,
    /// Paragraphs that the format marks as the abstract. An "Abstract" heading in `body` serves too.
    pub abstract_paragraphs: Vec<String>,
    pub body: Vec<Block>,
    pub warnings: Vec<String>,
}

/// One piece of the body.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Block {
    /// A heading without its number. A deeper heading has a larger level; sections are level 1.
    Heading { level: u8, text: String },
    /// Prose. Citations, maths, references and links that the markup shows are already placeholders.
    Paragraph(String),
    /// The format says that appendices start here.
    Appendix,
}
