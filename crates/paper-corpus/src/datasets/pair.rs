//! Two sentences and whether they match.

/// Two sentences, labelled as a match or not.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SentencePair {
    /// The first sentence: in CL-SciSumm, the citance.
    pub left: String,
    /// The second sentence.
    pub right: String,
    /// Whether one is a paraphrase of the other, or cites it.
    pub matches: bool,
}

impl SentencePair {
    /// A pair with this label.
    pub fn new(left: impl Into<String>, right: impl Into<String>, matches: bool) -> Self {
        Self { left: left.into(), right: right.into(), matches }
    }

    /// The two sentences and the label, borrowed.
    pub fn as_tuple(&self) -> (&str, &str, bool) {
        (&self.left, &self.right, self.matches)
    }
}
