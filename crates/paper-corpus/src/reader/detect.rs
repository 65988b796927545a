//! A file's format, by its content first and its extension second; and its paper's id.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::decode::{decode, unpasted};
use crate::formats::markdown;
use crate::records::json::Layout;
use crate::records::table::Header;
use crate::{Error, Section, latex, project};
use paper_text::record::Field;

/// How much of a file decides its format.
pub(super) const HEAD_BYTES: usize = 64 << 10;

/// A format that holds one paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Document {
    /// A file, a folder or an archive.
    Latex,
    Markdown,
    Tei,
    PlainText,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Format {
    Document(Document),
    Json(Layout),
    Table(Header),
}

/// PyMuPDF's Markdown keeps the PDF's lines and marks few of its headings, so it is read as plain text.
const PAGE_BREAK: &str = "\n\n\n-----\n\n";

const PDF: &str = "this is a PDF, which is not read directly; convert it to Markdown with Docling \
    (`docling paper.pdf`) or Marker, or to TEI with GROBID, and pass that file";
const OFFICE: &str = "this is an office document, which is not read directly; save a table as CSV, or convert \
    a paper to Markdown (`pandoc paper.docx -o paper.md`)";
const SUPPORTED: &str = "expected LaTeX, Markdown, plain text, TEI, JSON, CSV or TSV";
const NO_COLUMNS: &str = "no header row names a `title` or an `abstract` column; a table of papers needs one, and \
    may have `id`, `authors` and `decision`";

/// How files that cannot be read begin, and what to say of them.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", PDF),
    (b"\xD0\xCF\x11\xE0", OFFICE),
    (b"{\\rtf", OFFICE),
    (b"%!PS", "this is PostScript; convert it to PDF with ps2pdf, and that to Markdown with Docling"),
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

/// The extensions of files that may hold papers.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "tex", "ltx", "latex", "md", "markdown", "mmd", "txt", "text", "xml", "tei", "json", "jsonl", "ndjson", "csv",
    "tsv", "gz", "tgz", "tar", "zip",
];

/// Opens a file, and reads the bytes that decide its format.
pub(crate) fn open(path: &Path) -> crate::Result<(Vec<u8>, File)> {
    let mut head = Vec::new();
    let mut file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(|cause| Error::io(path, cause))?;
    Ok((head, file))
}

/// The format of a file that starts with `bytes`, or why it cannot be read.
pub(super) fn format(path: &Path, bytes: &[u8]) -> Result<Format, String> {
    refuse_foreign(bytes)?;
    if project::is_archive(bytes) {
        return Ok(Format::Document(Document::Latex));
    }
    let decoded = decode(bytes);
    let head = unpasted(&decoded.text);
    if head.trim().is_empty() && bytes.len() < HEAD_BYTES {
        return Err("the file is empty".into());
    }
    let controls = head.bytes().filter(|&byte| byte < b' ' && !byte.is_ascii_whitespace()).count();
    if controls * 20 > head.len() {
        return Err(format!("this is a binary file; {SUPPORTED}"));
    }
    let extension = extension(path);
    let named = |names: &[&str]| names.contains(&extension.as_str());
    match Layout::of(&head) {
        Some(layout) => return Ok(Format::Json(layout)),
        None if named(&["jsonl", "ndjson"]) => return Ok(Format::Json(Layout::Lines)),
        None => {}
    }
    if head.trim_start().starts_with('<') {
        let lower = head.to_ascii_lowercase();
        if ["<tei>", "<tei ", "<tei\n", "<teiheader", ":teiheader"].iter().any(|tag| lower.contains(tag)) {
            return Ok(Format::Document(Document::Tei));
        }
        if ["<?xml", "<!doctype", "<html"].iter().any(|start| lower.trim_start().starts_with(start)) {
            return Err("this XML or HTML is not TEI; convert it to Markdown with Docling or Pandoc".into());
        }
    }
    let is_text = |field: &Field| matches!(field, Field::Section(Section::Title | Section::Abstract));
    let spreadsheet = named(&["csv", "tsv"]);
    // One known column is a header only at the very top: further down, "Abstract" is a heading.
    let first_line = head.lines().next().unwrap_or_default();
    let header = Header::find(&head, |fields| fields.len() > 1 && fields.iter().any(is_text))
        .filter(|header| spreadsheet || header.is_followed_by_a_row(&head))
        .or_else(|| Header::find(first_line, |fields| spreadsheet && fields.iter().any(is_text)));
    if let Some(header) = header {
        return Ok(Format::Table(header));
    }
    let named_markdown = named(&["md", "markdown", "mmd"]);
    let named_latex = named(&["tex", "ltx", "latex"]);
    let whole_latex = head.lines().any(|line| line.trim_start().starts_with("\\documentclass"));
    if head.contains(PAGE_BREAK) && !(whole_latex || named_latex) {
        return Ok(Format::Document(Document::PlainText));
    }
    // Markdown may quote LaTeX, and converters leave some in it.
    let document = if markdown::looks_like_a_paper(&head) && (named_markdown || !(whole_latex || named_latex))
    {
        Document::Markdown
    } else if whole_latex || named_latex || latex::looks_like_latex(&head) {
        Document::Latex
    } else if named_markdown {
        Document::Markdown
    } else if named(&["json"]) {
        return Ok(Format::Json(Layout::Lines));
    } else if named(&["xml", "tei"]) {
        return Err(format!("this is not TEI; {SUPPORTED}"));
    } else if spreadsheet {
        return Err(NO_COLUMNS.into());
    } else {
        Document::PlainText
    };
    Ok(Format::Document(document))
}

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

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn has_paper_extension(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// A file's name without the extensions that we know, so that `1301.3781.tar.gz` is `1301.3781`.
pub(crate) fn paper_id(path: &Path) -> String {
    let resolved = if path.file_name().is_none() { path.canonicalize().ok() } else { None };
    let name = resolved.as_deref().unwrap_or(path).file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let known = |extension: &str| {
        EXTENSIONS.iter().chain(&["pdf", "grobid"]).any(|known| known.eq_ignore_ascii_case(extension))
    };
    let mut id = &*name;
    while let Some((stem, _)) = id.rsplit_once('.').filter(|(stem, last)| !stem.is_empty() && known(last)) {
        id = stem;
    }
    id.to_owned()
}
