//! What the passes over a Markdown source hand to each other.

/// One block of the source, as plain text.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Item {
    Heading {
        level: u8,
        text: String,
    },
    /// Its lines are as the source breaks them. `bold` is the length of a bold opening.
    Paragraph {
        text: String,
        bold: usize,
    },
    Listed(String),
    /// An image or a table.
    Float,
}
