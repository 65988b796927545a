//! What Pandoc, Quarto and R Markdown add to Markdown.

use crate::placeholder::REFERENCE;
use crate::segment::outline::Cited;

/// The starts of the ids and classes of divisions that hold no prose of the paper's.
#[rustfmt::skip]
const HIDDEN_DIVISIONS: &[&str] = &[
    "#fig-", "#tbl-", "#lst-", "#fig:", "#tbl:", "#tab:", "figure", "hidden", "content-hidden", "column-margin", "aside",
    "notes", "cell-output", "cell-code", "keywords", "layout",
];
/// How the keys of cross-references start, and the word that Quarto prints before the number.
#[rustfmt::skip]
const REFERENCE_KEYS: &[(&str, &str)] = &[
    ("fig", "Figure"), ("tbl", "Table"), ("sec", "Section"), ("eq", "Equation"), ("lst", "Listing"), ("thm", "Theorem"),
    ("lem", "Lemma"), ("cor", "Corollary"), ("prp", "Proposition"), ("def", "Definition"), ("apx", "Appendix"),
];

/// Removes code chunks, the fences of divisions, and the divisions that are figures, notes or hidden.
pub(super) fn without_blocks(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    // For each open division: its attributes, and whether it or one around it is hidden.
    let mut divisions: Vec<(&str, bool)> = Vec::new();
    let mut fence: Option<&str> = None;
    let last_fence = text.rfind("```").max(text.rfind("~~~")).unwrap_or(0);
    let last_division = text.rfind(":::").unwrap_or(0);
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        offset += line.len();
        let trimmed = line.trim();
        let is_hidden = divisions.last().is_some_and(|&(_, is_hidden)| is_hidden);
        if let Some(open) = fence {
            fence = fence.filter(|_| fence_of(trimmed) != Some(trimmed) || !trimmed.starts_with(open));
        } else if let Some(open) = fence_of(trimmed) {
            // A fence that is never closed must not take the rest of the paper with it.
            fence = (offset <= last_fence).then_some(open);
            out.push('\n');
        } else if trimmed.starts_with(":::") {
            match trimmed.trim_matches([':', ' ']) {
                "" => drop(divisions.pop()),
                own => divisions.push((own, is_hidden || hides(own) && offset <= last_division)),
            }
            out.push_str(if has_class(trimmed, "abstract") { "\nAbstract. " } else { "\n" });
        } else if !(is_hidden || is_caption(trimmed) || is_callout_title(trimmed, &divisions)) {
            out.push_str(line);
        }
    }
    out
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| ['`', '~'].contains(mark))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !rest.contains(mark)).then_some(fence)
}

fn names(attributes: &str) -> impl Iterator<Item = &str> {
    attributes.split([' ', '{', '}', ':']).map(|name| name.trim_start_matches('.'))
}

fn has_class(attributes: &str, class: &str) -> bool {
    names(attributes).any(|name| name.trim_start_matches('#') == class)
}

fn hides(attributes: &str) -> bool {
    let mut names = attributes.split([' ', '{', '}']).map(|name| name.trim_start_matches('.'));
    names.any(|name| HIDDEN_DIVISIONS.iter().any(|start| name.starts_with(start)))
}

/// A table's `: Caption {#tbl-a}`, or bookdown's `(ref:name) Caption`.
fn is_caption(line: &str) -> bool {
    line.starts_with("(ref:") || line.starts_with(": ") && (line.contains("{#t") || line.contains("(\\#tab"))
}

fn is_callout_title(line: &str, divisions: &[(&str, bool)]) -> bool {
    line.starts_with('#')
        && divisions.last().is_some_and(|(own, _)| names(own).any(|name| name.starts_with("callout")))
}

/// Whether inline code is run, so that the reader sees its value: `r nrow(d)` or `{python} n`.
pub(super) fn is_computed(code: &str) -> bool {
    ["r ", "{r}", "{python}", "{julia}"].iter().any(|start| code.starts_with(start))
}

/// Replaces `[@key; @other]`, `@key` and `@fig-name`. Brackets around citations go in the prose passes.
pub(super) fn replace_keys(text: &str, citations: &mut Vec<Cited>) -> String {
    let mut out = String::new();
    let mut done = 0;
    for (at, _) in text.match_indices('@') {
        let rest = &text[at + 1..];
        let length = rest.find(|c: char| !(c.is_alphanumeric() || "_:-./".contains(c))).unwrap_or(rest.len());
        let key = rest[..length].trim_end_matches(['.', ':', '-', '/']);
        if key.is_empty() || text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '}') {
            continue;
        }
        let before = &text[done..at];
        out.push_str(before.strip_suffix('-').unwrap_or(before));
        let kind = key.find([':', '-']).map(|end| key.split_at(end));
        let word = kind
            .and_then(|(kind, _)| REFERENCE_KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(kind)));
        match word {
            Some((_, word))
                if kind.is_some_and(|(_, name)| name.starts_with('-')) && !before.ends_with('-') =>
            {
                out.extend([word, " ", REFERENCE]);
            }
            Some(_) => out.push_str(REFERENCE),
            None => out.push_str(&Cited { keys: vec![key.into()], printed: String::new() }.add_to(citations)),
        }
        done = at + 1 + key.len();
    }
    (out + &text[done..]).replace(&format!("[{REFERENCE}]"), REFERENCE)
}
