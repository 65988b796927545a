//! A text's lines, less the furniture of its pages: running headers and page numbers.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::emphasis;
use crate::read::converted::shape::is_page_number;

/// How a line that is page furniture starts, whether it repeats or not.
#[rustfmt::skip]
const FURNITURE: &[&str] = &[
    "Published as a ", "Under review as a ", "Accepted as a workshop ", "Workshop track -", "arXiv:",
    "Preprint. ", "Preprint submitted to ", "Submitted to the ", "Copyright ©", "©",
];
/// What PyMuPDF4LLM puts between pages.
const PAGE_BREAK: &str = "\n\n-----\n\n";
const LONGEST_HEADER: usize = 120;
/// A line at the edge of this many pages is a running header.
const FEWEST_REPEATS: usize = 3;

/// A line that is not blank.
#[derive(Debug, Clone)]
pub(crate) struct Line<'a> {
    /// Trimmed, and without markup.
    pub text: Cow<'a, str>,
    /// The level that `#` signs or an underline give it.
    pub marked_level: Option<u8>,
    /// Whether a blank line or a page break precedes it.
    pub follows_gap: bool,
    /// The bytes of a bold opening.
    pub lead: usize,
    /// Counted from 1, if the text shows its pages.
    pub page: Option<u32>,
    starts_page: bool,
}

impl<'a> Line<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            text: text.into(),
            marked_level: None,
            follows_gap: false,
            lead: 0,
            page: None,
            starts_page: false,
        }
    }
}

/// "arXiv:1412.6980, 2014." is the end of an entry, and no stamp.
fn ends_entry(text: &str) -> bool {
    text.starts_with("arXiv:") && text.contains(", 20") && !text.contains('[')
}

pub(super) fn read(text: &str) -> Vec<Line<'_>> {
    let has_superscripts = text.contains("-----") && text.contains("**") && text.contains("]_");
    let mut lines: Vec<Line> = Vec::new();
    let (mut follows_gap, mut starts_page) = (true, true);
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let has_form_feeds = text.contains('\u{c}');
    let mut page = (has_form_feeds || text.contains(PAGE_BREAK)).then_some(1_u32);
    for raw in text.split(ending) {
        let feeds = raw.bytes().take_while(|&byte| byte == 0x0c).count();
        page = page.map(|page| page.saturating_add(feeds as u32));
        starts_page |= raw.starts_with('\u{c}');
        let raw = raw.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
        if raw.len() >= 3 && raw.bytes().all(|b| b == raw.as_bytes()[0] && b"=-~_*".contains(&b)) {
            match lines.last_mut() {
                Some(above) if !follows_gap => {
                    above.marked_level = Some(if raw.starts_with('=') { 1 } else { 2 })
                }
                _ => {
                    starts_page = true;
                    page = page.map(|page| page.saturating_add((raw == "-----" && !has_form_feeds).into()));
                }
            }
            follows_gap = true;
            continue;
        }
        let hashes = raw.bytes().take_while(|&b| b == b'#').count();
        let marked = raw[hashes..].strip_prefix(' ').filter(|_| (1..=6).contains(&hashes));
        let text = match emphasis::strip(
            marked.map_or(raw, |text| text.trim_end_matches('#').trim()),
            has_superscripts,
        ) {
            Cow::Owned(text) => Cow::Owned(text.trim().to_owned()),
            borrowed => borrowed,
        };
        if text.is_empty() {
            follows_gap = true;
        } else {
            lines.push(Line {
                lead: bold_opening(raw),
                page,
                text,
                marked_level: marked.map(|_| hashes as u8),
                follows_gap: follows_gap || starts_page,
                starts_page,
            });
            (follows_gap, starts_page) = (false, false);
        }
    }
    split_run_in_abstract(&mut lines);
    without_running_headers(lines)
}

fn bold_opening(raw: &str) -> usize {
    raw.strip_prefix("**").and_then(|rest| rest.find("**")).unwrap_or(0)
}

/// Gives the "Abstract" of "Abstract—We count" a line of its own.
fn split_run_in_abstract(lines: &mut Vec<Line>) {
    let run_in = |line: &Line| {
        let rest = line.text.strip_prefix("Abstract").or_else(|| line.text.strip_prefix("ABSTRACT"))?;
        let text = rest.trim_start_matches([' ', '.', ':', '—', '–', '-']);
        let is_marked = !rest[..rest.len() - text.len()].trim().is_empty();
        (text.len() < rest.len()
            && !text.is_empty()
            && (is_marked || text.len() > 60 && text.starts_with(char::is_uppercase)))
        .then(|| text.to_owned())
    };
    let mut before_abstract =
        lines.iter().take(60).take_while(|line| !line.text.eq_ignore_ascii_case("abstract")).enumerate();
    if let Some((index, text)) = before_abstract.find_map(|(index, line)| Some((index, run_in(line)?))) {
        lines[index].text = Cow::Owned(text);
        lines[index].lead = 0;
        lines.insert(index, Line { follows_gap: true, ..Line::new("Abstract") });
    }
}

fn without_running_headers(mut lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let is_number = |index: usize| lines.get(index).is_some_and(|line| is_page_number(&line.text));
    let is_at_edge = |index: usize| {
        let starts_page = |index: usize| lines.get(index).is_some_and(|line| line.starts_page);
        starts_page(index)
            || starts_page(index + 1)
            || is_number(index + 1)
            || is_number(index.wrapping_sub(1))
    };
    let key = |index: usize| {
        let text = lines[index].text.trim_matches(|c: char| c.is_ascii_digit() || c == ' ');
        ((12..LONGEST_HEADER).contains(&text.len()) && text.contains(' ') && is_at_edge(index))
            .then_some(text)
    };
    let mut counts = FxHashMap::<&str, usize>::default();
    for key in (0..lines.len()).filter_map(key) {
        *counts.entry(key).or_default() += 1;
    }
    let is_furniture = |index: usize| {
        let text = &lines[index].text;
        // The first line is the title, which later pages may repeat.
        (index > 0 && key(index).is_some_and(|key| counts[key] >= FEWEST_REPEATS))
            || (text.len() < LONGEST_HEADER
                && (FURNITURE.iter().any(|start| text.starts_with(start)) && !ends_entry(text)))
    };
    let mut dropped = (0..lines.len()).map(is_furniture).collect::<Vec<_>>().into_iter();
    let mut follows_dropped = false;
    lines.retain_mut(|line| {
        line.follows_gap |= follows_dropped;
        follows_dropped = dropped.next() == Some(true);
        !follows_dropped
    });
    lines
}
