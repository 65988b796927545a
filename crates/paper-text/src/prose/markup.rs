//! The TeX that people type into plain text, and running headers that landed inside a paragraph.

use super::rewrite::{Rewrite, Rewritten, leading, positions, window};
use crate::placeholder::{CITATION, LINK, MATH, REFERENCE};

const LONGEST_FORMULA: usize = 600;

/// Commands that give way to a placeholder, with their argument.
const REPLACED: [(&str, &str); 6] = [
    ("cite", CITATION),
    ("citep", CITATION),
    ("citet", CITATION),
    ("ref", REFERENCE),
    ("eqref", REFERENCE),
    ("url", LINK),
];

/// Commands that give way to their argument.
const STYLES: [&str; 11] =
    ["emph", "textit", "textbf", "textsc", "texttt", "textsf", "textrm", "underline", "em", "it", "bf"];

/// Each goes on with a venue and a year.
const RUNNING_HEADERS: [&str; 6] = [
    "Published as a conference paper at ",
    "Published as a workshop paper at ",
    "Under review as a conference paper at ",
    "Under review as a workshop contribution at ",
    "Accepted as a workshop contribution at ",
    "Workshop track - ",
];

pub(super) fn replace(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let opens = |[byte, second, third, _]: [u8; 4]| {
        let spells = |start: &[u8; 3]| (byte == start[0]) & (second == start[1]) & (third == start[2]);
        (byte == b'$') | (byte == b'\\') | spells(b"Pub") | spells(b"Und") | spells(b"Acc") | spells(b"Wor")
    };
    for at in positions(text, opens) {
        if at < rewrite.done() {
            continue;
        }
        let rest = window(&text[at..], LONGEST_FORMULA);
        let found = match rest.as_bytes()[0] {
            b'$' => dollars(rest),
            b'\\' => command(rest),
            _ => running_header(rest).map(|length| (length, "")),
        };
        if let Some((length, with)) = found {
            rewrite.replace(at..at + length, with);
        }
    }
    rewrite.finish()
}

/// The length of the formula that opens `text`, and what stands for it. Prices are not formulas.
fn dollars(text: &str) -> Option<(usize, &str)> {
    if let Some(display) = text.strip_prefix("$$") {
        return Some((display.find("$$")? + 4, ""));
    }
    let (formula, rest) = text[1..].split_once('$')?;
    let is_tight = formula.trim() == formula && !rest.starts_with(|c: char| c.is_ascii_digit());
    let is_padded = formula.starts_with(' ') && formula.ends_with(' ') && formula.len() < 8;
    (is_tight || is_padded || formula.contains(['\\', '^', '_', '='])).then_some((formula.len() + 2, MATH))
}

fn command(text: &str) -> Option<(usize, &str)> {
    match text.as_bytes().get(1)? {
        b'(' => return Some((text.find("\\)")? + 2, MATH)),
        b'%' | b'&' | b'#' => return Some((1, "")),
        _ => {}
    }
    let name = leading(&text[1..], |c| c.is_ascii_alphabetic());
    let rest = &text[1 + name.len()..];
    let argument = rest.strip_prefix('{').and_then(|rest| Some(rest.split_once('}')?.0));
    let length = 1 + name.len() + argument.map_or(0, |argument| argument.len() + 2);
    if STYLES.contains(&name) {
        return Some((length, argument.unwrap_or("")));
    }
    let (_, placeholder) = REPLACED.iter().find(|(command, _)| *command == name && argument.is_some())?;
    Some((length, placeholder))
}

fn running_header(text: &str) -> Option<usize> {
    let rest = super::rewrite::after_any(text, &RUNNING_HEADERS)?;
    let venue = leading(rest, |c| c.is_ascii_alphabetic() || c == ' ');
    let year = leading(&rest[venue.len()..], |c| c.is_ascii_digit());
    (year.len() >= 4).then_some(text.len() - rest.len() + venue.len() + 4)
}
