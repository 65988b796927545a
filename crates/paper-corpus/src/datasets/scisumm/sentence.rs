//! One sentence that can be cited.

use crate::Section;

/// A sentence of a reference paper.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sentence {
    /// Its number, which no other sentence of the paper has. The title is usually 0.
    pub sid: u32,
    /// The text.
    pub text: String,
    /// `None` under a heading that no section holds, such as the acknowledgements.
    pub section: Option<Section>,
    /// Whether it stands in an appendix. Those sentences come last, and have no section.
    pub in_appendix: bool,
}

impl Sentence {
    /// A sentence of this section.
    pub fn new(sid: u32, text: impl Into<String>, section: impl Into<Option<Section>>) -> Self {
        Self { sid, text: text.into(), section: section.into(), in_appendix: false }
    }

    /// A sentence of an appendix.
    pub fn of_appendix(sid: u32, text: impl Into<String>) -> Self {
        Self { in_appendix: true, ..Self::new(sid, text, None) }
    }
}
