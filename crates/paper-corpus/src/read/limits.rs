//! Bounds on the work that one paper may cause.

/// Bounds on one paper. Past one, the paper is refused with [`Error::Limit`](crate::Error::Limit).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of text in one paper, included files counted each time they are read.
    pub text_bytes: usize,
    /// Bytes unpacked from one archive.
    pub unpacked_bytes: usize,
    /// Members of one archive.
    pub archive_members: usize,
    /// How deep includes may nest.
    pub include_depth: usize,
    /// How deep groups, environments or elements may nest.
    pub group_depth: usize,
    /// Bytes that macro expansion may produce in one paper.
    pub expansion_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            text_bytes: 64 << 20,
            unpacked_bytes: 512 << 20,
            archive_members: 10_000,
            include_depth: 32,
            group_depth: 256,
            expansion_bytes: 64 << 20,
        }
    }
}
