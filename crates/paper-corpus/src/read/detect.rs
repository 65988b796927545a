//! A file's format, by its content first and its extension second.

use std::path::Path;

use paper_text::record::Field;

use super::decode::{preview, unpasted};
use super::files::{has_paper_extension, inner_extension};
use super::foreign::refuse_foreign;
use super::stream::{HEAD_BYTES, LONGEST_HEAD, Stream};
use super::web_page::{WEB_PAGE, is_web_page};
use crate::Section;
use crate::read::markdown;
use crate::read::records::header::Header;
use crate::read::records::json::Layout;
use crate::read::records::unread::listed;
use crate::read::{jats, latex, project};

/// A format that holds one paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Document {
    Latex,
    Markdown,
    Pdf,
    Tei,
    Jats,
    PlainText,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Format {
    Archive,
    Document(Document),
    /// Any number of JATS articles in one file.
    Articles,
    Json(Layout),
    Table(Header),
}

/// PyMuPDF's Markdown keeps the PDF's lines and marks few of its headings, so it is read as plain text.
const PAGE_BREAK: &str = "\n\n\n-----\n\n";

const SUPPORTED: &str = "expected PDF, LaTeX, Markdown, plain text, TEI, JATS, JSON, CSV or TSV";
const NO_COLUMNS: &str = "no header row names a `title` or an `abstract` column; a table of papers needs one, and \
    may have `id`, `authors` and `decision`";

/// Viewers allow a kilobyte before the signature, and downloads leave things there. Text may only quote it.
fn is_pdf(path: &Path, bytes: &[u8]) -> bool {
    let start = memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-");
    start.is_some_and(|start| bytes[..start].trim_ascii().is_empty() || inner_extension(path) == "pdf")
}

/// The format of a file, or why it cannot be read.
pub(super) fn format(Stream { path, head: bytes, was_gzip, .. }: &Stream) -> Result<Format, String> {
    if is_pdf(path, bytes) {
        return Ok(Format::Document(Document::Pdf));
    }
    refuse_foreign(bytes)?;
    if project::is_archive(bytes) {
        return Ok(Format::Archive);
    }
    let decoded = preview(bytes)?;
    let head = unpasted(&decoded);
    if head.trim().is_empty() && bytes.len() < HEAD_BYTES {
        return Err("the file is empty".into());
    }
    let extension = inner_extension(path);
    if is_web_page(&extension, &head) {
        return Err(WEB_PAGE.into());
    }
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
        if jats::looks_like_jats(&lower) {
            return Ok(if jats::is_set(&lower) {
                Format::Articles
            } else {
                Format::Document(Document::Jats)
            });
        }
        if ["<?xml", "<!doctype", "<html"].iter().any(|start| lower.trim_start().starts_with(start)) {
            return Err(
                "this XML or HTML is not TEI or JATS; convert it to Markdown with Docling or Pandoc".into()
            );
        }
    }
    if bytes.len() == LONGEST_HEAD && named(&["csv", "tsv"]) && !head.contains('\n') {
        return Err(format!(
            "the header is over the limit of {LONGEST_HEAD} bytes; drop the columns that hold no text"
        ));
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
    let named_markdown = named(&["md", "markdown", "mmd", "qmd", "rmd"]);
    let named_latex = named(&["tex", "ltx", "latex"]);
    // arXiv serves a paper of one file as gzip under its id alone.
    let is_from_arxiv = *was_gzip && !has_paper_extension(&path.with_extension(""));
    let whole_latex = head.lines().any(|line| line.trim_start().starts_with("\\documentclass"));
    if head.contains(PAGE_BREAK) && !(whole_latex || named_latex) {
        return Ok(Format::Document(Document::PlainText));
    }
    // Markdown may quote LaTeX, and converters leave some in it.
    let document = if markdown::looks_like_a_paper(&head) && (named_markdown || !(whole_latex || named_latex))
    {
        Document::Markdown
    } else if whole_latex
        || named_latex
        || latex::looks_like_latex(&head)
        || (is_from_arxiv && head.contains("\n\\"))
    {
        Document::Latex
    } else if named_markdown {
        Document::Markdown
    } else if named(&["json"]) {
        return Ok(Format::Json(Layout::Lines));
    } else if named(&["xml", "tei", "nxml", "jats"]) {
        return Err(format!("this is not TEI or JATS; {SUPPORTED}"));
    } else if spreadsheet {
        let names = Header::find_best(&head, |header| Some(header.names().len()));
        let names = listed(names.as_ref().map_or(&[][..], Header::names).iter().map(String::as_str));
        return Err(format!("{NO_COLUMNS}. The first row has {names}"));
    } else {
        Document::PlainText
    };
    Ok(Format::Document(document))
}
