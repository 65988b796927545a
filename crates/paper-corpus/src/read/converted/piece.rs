//! What the readers of Markdown, text, TEI and PDF hand to the rules that they share.

/// Stands for a raised mark, which parts authors' names and is dropped from prose.
pub(crate) const RAISED: char = '\u{2063}';

/// One block of a page, as plain text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Piece {
    pub kind: Kind,
    /// It may keep the source's line breaks.
    pub text: String,
    /// The bytes of a bold or italic opening.
    pub lead: usize,
    /// The page on which it starts, counted from 1.
    pub page: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The text has its number. The level is that of the markup or the type, which the numbers may overrule.
    Heading {
        level: u8,
    },
    Paragraph,
    /// An item of a list, without its bullet. It may keep its number.
    Listed,
    /// A figure or a table stood here.
    Float,
    /// The appendices start here.
    Appendix,
    /// One entry of the bibliography, as printed.
    Entry,
}

/// Who divided the text into pieces, and so how far they are to be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A person, in Markdown.
    Typed,
    /// A converter from PDF to Markdown, which leaves footnotes and the labels of figures among the paragraphs.
    Converted,
    /// A reader that has told the title block, and the debris of figures, from the body.
    Layout,
}

impl Piece {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), lead: 0, page: None }
    }

    pub fn on(self, page: Option<u32>) -> Self {
        Self { page, ..self }
    }

    pub fn level(&self) -> Option<u8> {
        if let Kind::Heading { level } = self.kind { Some(level) } else { None }
    }

    pub fn is_heading(&self) -> bool {
        self.level().is_some()
    }

    /// Whether it is a paragraph or an item of a list.
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Listed)
    }

    /// The bold or italic opening.
    pub fn lead(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(self.lead)]
    }

    /// A part of this piece, as a piece of its own.
    pub fn part(&self, kind: Kind, range: std::ops::Range<usize>) -> Self {
        let text = self.text[range.clone()].trim();
        let lead = self.lead.saturating_sub(range.start).min(text.len());
        Self { kind, text: text.into(), lead, page: self.page }
    }
}
