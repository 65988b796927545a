//! The numbers of cross-references: "Figure 2", "Eq. (3)", "Sections 4.1 and 5", "Appendix B".

use super::rewrite::{
    Rewrite, Rewritten, after_any, before_any, is_listed, leading, positions, trailing, within,
};
use crate::placeholder::REFERENCE;

/// What papers number, in the singular.
#[rustfmt::skip]
const NUMBERED: &[&str] = &[
    "algorithm", "appendices", "appendix", "assumption", "chapter", "claim", "conjecture", "corollaries",
    "corollary", "definition", "equation", "figure", "footnote", "inequality", "lemma", "listing", "proposition",
    "remark", "section", "subsection", "table", "theorem",
];
/// The same, shortened: a full stop may follow.
const SHORTENED: &[&str] = &[
    "alg", "algo", "app", "appx", "ch", "chap", "cor", "def", "eq", "eqn", "equ", "fig", "lem", "prop",
    "sec", "sect", "tab", "tbl", "thm",
];
/// After one of these, "(3)" is an equation and not an item of a list.
const BEFORE_EQUATIONS: &[&str] =
    &["in", "of", "from", "by", "to", "into", "with", "using", "see", "problem", "objective"];
const JOINTS: [&str; 10] = [", and ", " and ", " & ", " or ", " to ", ", ", ",", "--", "-", "–"];

/// With `FIRST`, by the rules of [`normalise_as_first_release`](super::normalise_as_first_release).
pub(super) fn replace<const FIRST: bool>(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let precedes_label = |[byte, next, third, _]: [u8; 4]| {
        let is_lettered = within(next, b'A', b'Z') & !within(third, b'a', b'z');
        let opens_label =
            within(next, b'1', b'9') | is_lettered | (next == b'(') | ((next == b'<') & (third == b'r'));
        (((byte == b' ') | (byte == b'.')) & opens_label) | ((byte == 0xc2) & (next == 0xa7))
    };
    let mut seen = 0;
    for at in positions(text, precedes_label) {
        if at < seen {
            continue;
        }
        let start = text.len() - after_any(&text[at..], &[" ", ".", "§ ", "§"]).map_or(0, str::len);
        let Some(first) = label::<FIRST>(&text[start..]) else { continue };
        let Some(may_be_list) = introduction(&text[..start], first, &text[start + first.len()..]) else {
            continue;
        };
        seen = start + first.len();
        rewrite.replace(start..seen, REFERENCE);
        while let Some(rest) = after_any(&text[seen..], &JOINTS)
            && let Some(next) = label::<FIRST>(rest)
            && continues_list(may_be_list, next, &text[seen..], &rest[next.len()..])
        {
            seen = text.len() - rest.len() + next.len();
            rewrite.replace(seen - next.len()..seen, REFERENCE);
        }
    }
    rewrite.finish()
}

/// Whether `before` introduces this label as a cross-reference and, if so, whether in the plural.
fn introduction(before: &str, label: &str, after: &str) -> Option<bool> {
    let before = before.strip_suffix(' ').unwrap_or(before);
    if before.ends_with('§') {
        return Some(false);
    }
    let stem = before_any(before, &["."]);
    let word = trailing(stem.unwrap_or(before), char::is_alphabetic);
    let names = |word| is_listed(SHORTENED, word) || (stem.is_none() && is_listed(NUMBERED, word));
    let is_plural = word.strip_suffix(['s', 'S']).is_some_and(names);
    if is_plural || names(word) {
        // "The algorithm A", "a table I made" and "the app. A user" refer to nothing.
        let is_word = label.len() == 1
            && label.starts_with(char::is_alphabetic)
            && word.starts_with(char::is_lowercase);
        let is_lettered = word.starts_with("appendi") || word.starts_with("section");
        return (!is_word || is_lettered).then_some(is_plural || word.ends_with("ces"));
    }
    let is_equation = label.starts_with('(')
        && label[1..].starts_with(|c: char| c.is_ascii_digit())
        && stem.is_none()
        && is_listed(BEFORE_EQUATIONS, word)
        && (label != "(1)" || !after.starts_with(' '));
    (is_equation || label.contains(REFERENCE)).then_some(false)
}

/// After a singular, as in "Table 1 and 2", only a label that cannot be a quantity or a word goes on.
fn continues_list(is_plural: bool, label: &str, from_joint: &str, after: &str) -> bool {
    let is_word = matches!(label, "A" | "I") && after.starts_with(' ');
    let ends_clause = after.is_empty() || after.starts_with(['.', ',', ')', ';']);
    (is_plural && !is_word)
        || label.contains(REFERENCE)
        || (!from_joint.starts_with(',') && (ends_clause || label.starts_with('(')))
}

/// The label that opens `text`: "2", "4.1", "B.2", "IV", "S3", "(3)", each with a panel such as "a" or "(b)".
fn label<const FIRST: bool>(text: &str) -> Option<&str> {
    let (is_bracketed, inner) = text.strip_prefix('(').map_or((false, text), |inner| (true, inner));
    let mut rest = match inner.strip_prefix(REFERENCE) {
        Some(rest) => rest,
        None => {
            let number = leading(inner, |c| c.is_ascii_digit() || c.is_ascii_uppercase() || c == '.');
            let number = number.trim_end_matches('.');
            // The life sciences letter their panels in capitals: "Fig. 2B".
            let without_panel = number.strip_suffix(|c| matches!(c, 'A'..='H'));
            let length = number.len();
            let number = without_panel
                .filter(|rest| !FIRST && rest.ends_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(number);
            let digits = number.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(number);
            let is_numbered =
                digits.split('.').all(|part| part.len() <= 3 && part.bytes().all(|b| b.is_ascii_digit()));
            let is_roman = number.bytes().all(|b| b"IVX".contains(&b));
            if number.is_empty() || number.starts_with(['.', '0']) || !(is_numbered || is_roman) {
                return None;
            }
            let rest = &inner[length..];
            let subsection = rest.strip_prefix('-').filter(|_| is_roman);
            subsection.and_then(|rest| rest.strip_prefix(|c| matches!(c, 'A'..='H'))).unwrap_or(rest)
        }
    };
    let is_panel = |c| matches!(c, 'a'..='h');
    if inner[..inner.len() - rest.len()].ends_with(|c: char| !c.is_ascii_uppercase()) {
        rest = rest.strip_prefix(is_panel).unwrap_or(rest);
    }
    if rest.starts_with(|c: char| c.is_alphanumeric() || c == '%') {
        return None;
    }
    let panel = || after_any(rest, &["(", " ("])?.strip_prefix(is_panel)?.strip_prefix(')');
    rest = if is_bracketed { rest.strip_prefix(')')? } else { panel().unwrap_or(rest) };
    Some(&text[..text.len() - rest.len()])
}
