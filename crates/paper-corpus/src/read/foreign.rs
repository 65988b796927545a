//! Kinds of file that are not read, and what to do with each.

const OFFICE: &str = "this is an office document, which is not read directly; save a table as CSV, or convert \
    a paper to Markdown (`pandoc paper.docx -o paper.md`)";

/// How files that cannot be read begin, and what to say of them.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "this is a PDF, where a table is expected; export the table as CSV"),
    (b"\xD0\xCF\x11\xE0", OFFICE),
    (b"{\\rtf", OFFICE),
    (b"%!PS", "this is PostScript; convert it to PDF with ps2pdf"),
    (b"\x89PNG", "this is an image, not a paper"),
    (b"\xFF\xD8\xFF", "this is an image, not a paper"),
    (b"\xFD7zXZ", "this is an xz archive; unpack it, or pack it as .tar.gz or .zip"),
    (b"BZh9", "this is a bzip2 archive; unpack it, or pack it as .tar.gz or .zip"),
    (b"7z\xBC\xAF", "this is a 7z archive; unpack it, or pack it as .tar.gz or .zip"),
    (b"PAR1", "this is a Parquet file; export it as CSV or JSON Lines"),
    (b"\xFF\xFE\0\0", "this text is UTF-32; save it as UTF-8"),
    (b"\0\0\xFE\xFF", "this text is UTF-32; save it as UTF-8"),
    (b"version https://git-lfs", "this is a Git LFS pointer; fetch the file with `git lfs pull`"),
];

/// Says what to do with a file of a known kind that cannot be read.
pub(crate) fn refuse_foreign(bytes: &[u8]) -> Result<(), &'static str> {
    if let Some((_, advice)) =
        SIGNATURES.iter().find(|(start, _)| bytes.trim_ascii_start().starts_with(start))
    {
        return Err(advice);
    }
    let members: [&[u8]; 4] =
        [b"[Content_Types].xml", b"application/vnd.oasis", b"xl/workbook.xml", b"word/document.xml"];
    let office =
        bytes.starts_with(b"PK") && members.iter().any(|name| memchr::memmem::find(bytes, name).is_some());
    if office { Err(OFFICE) } else { Ok(()) }
}
