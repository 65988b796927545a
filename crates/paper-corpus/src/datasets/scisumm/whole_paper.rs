//! Tells a citing paper from a list of citances.

use crate::read::latex::looks_like_latex;
use crate::read::markdown::looks_like_a_paper;
use crate::read::project::is_archive;

pub(super) const WHOLE_PAPER: &str =
    "this is a paper, not a list of citances; give it to `cite link --from`, which finds them";

/// For formats that are no text.
pub(super) fn is_packed_paper(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(4096)];
    // A spreadsheet is an archive too.
    let is_office =
        memchr::memmem::find(head, b"[Content_Types].xml").is_some() || head.get(30..38) == Some(b"mimetype");
    head.trim_ascii_start().starts_with(b"%PDF-") || is_archive(head) && !is_office
}

pub(super) fn is_paper(text: &str) -> bool {
    let head = text[..text.floor_char_boundary(8 << 10)].to_ascii_lowercase();
    let is_xml =
        head.trim_start().starts_with('<') && ["<tei", "<article"].iter().any(|tag| head.contains(tag));
    let has_heading = |names: &[&str]| {
        let mut lines = text.lines().map(|line| line.trim_matches(|c: char| !c.is_alphabetic()));
        lines.any(|line| names.iter().any(|name| line.eq_ignore_ascii_case(name)))
    };
    // Citances may be listed under the heading that they came from, so a paper needs its list of works too.
    let has_list = || has_heading(&["references", "bibliography", "literature cited", "works cited"]);
    is_xml
        || looks_like_latex(text)
        || looks_like_a_paper(text)
            && (has_list() || text.contains("\nbibliography:") || has_heading(&["abstract"]))
        || has_heading(&["abstract", "introduction"]) && has_list()
}
