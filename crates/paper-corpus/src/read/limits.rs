//! Bounds on the work that one paper may cause.

/// Bounds on one paper. Past one, the paper is refused with [`Error::Limit`](crate::Error::Limit).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of text in one paper, included files counted each time they are read.
    pub text_bytes: usize,
    /// Bytes unpacked from one archive, and bytes of one PDF file.
    pub unpacked_bytes: usize,
    /// Members of one archive.
    pub archive_members: usize,
    /// How deep includes may nest.
    pub include_depth: usize,
    /// How deep groups, environments or elements may nest.
    pub group_depth: usize,
    /// Bytes that macro expansion may produce in one paper.
    pub expansion_bytes: usize,
    /// Pages of one PDF.
    pub pdf_pages: usize,
    /// Bytes decoded from one PDF's streams. Images are not decoded.
    pub pdf_decoded_bytes: usize,
    /// Pieces of text that one PDF draws. A page of prose has one to five thousand.
    pub pdf_spans: usize,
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
            pdf_pages: 2_000,
            pdf_decoded_bytes: 512 << 20,
            pdf_spans: 5_000_000,
        }
    }
}
