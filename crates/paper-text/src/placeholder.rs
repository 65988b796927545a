//! The tokens that stand for what is not prose, the same in every source format.

/// A citation, or a group of citations in one pair of brackets.
pub const CITATION: &str = "<cite>";
/// Inline mathematics.
pub const MATH: &str = "<math>";
/// The number in a cross-reference: "Figure 2" becomes `Figure <ref>`.
pub const REFERENCE: &str = "<ref>";
/// A link's address.
pub const LINK: &str = "<url>";
/// Every placeholder.
pub const ALL: [&str; 4] = [CITATION, MATH, REFERENCE, LINK];

/// The placeholder that `text` starts with.
pub(crate) fn at_start_of(text: &str) -> Option<&'static str> {
    ALL.into_iter().find(|placeholder| text.starts_with(placeholder))
}
