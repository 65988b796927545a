//! Removes what PDF converters add to a line: `**bold**`, `_italic_`, `[text](target)` and `x[superscript]`.

use std::borrow::Cow;

/// Brackets further apart than this are not taken as a pair.
const LONGEST_BRACKET: usize = 400;

/// The line's own text. Brackets mean superscripts only in the output of converters that write them so.
pub(super) fn strip(line: &str, has_superscripts: bool) -> Cow<'_, str> {
    if memchr::memchr3(b'*', b'_', b'[', line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    let mut closings_to_skip = 0;
    while let Some(at) = rest.find(['*', '_', '[', ']']) {
        plain.push_str(&rest[..at]);
        let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        rest = after;
        match mark {
            b'*' if after.starts_with('*') => rest = after.trim_start_matches('*'),
            b'_' if is_emphasis(&plain, after, has_superscripts) => {}
            b']' if is_link_target(after) => {
                rest = after.split_once(')').map_or("", |(_, rest)| rest);
                closings_to_skip = 0;
            }
            b']' if closings_to_skip > 0 => closings_to_skip -= 1,
            b'[' => match Bracket::of(&plain, after, has_superscripts) {
                Bracket::Own => plain.push('['),
                Bracket::FootnoteMark(length) => rest = &after[length + 1..],
                Bracket::Added(replacement) => {
                    plain.push_str(replacement);
                    closings_to_skip += 1;
                }
            },
            _ => plain.push(char::from(mark)),
        }
    }
    plain.push_str(rest);
    Cow::Owned(plain)
}

fn is_emphasis(before: &str, after: &str, is_converted: bool) -> bool {
    let opens = before.is_empty() || before.ends_with([' ', '(']);
    let closes = after.is_empty() || after.starts_with([' ', '.', ',', ')', ';', ':', '*']);
    opens
        || closes
        || (is_converted
            && !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)))
}

fn is_link_target(after_bracket: &str) -> bool {
    ["(http", "(mailto:", "(www."].iter().any(|start| after_bracket.starts_with(start))
}

enum Bracket {
    /// The author wrote it.
    Own,
    /// A footnote's number of this length follows.
    FootnoteMark(usize),
    /// The converter wrote it, and this replaces it.
    Added(&'static str),
}

impl Bracket {
    fn of(before: &str, after: &str, has_superscripts: bool) -> Self {
        let near = &after[..after.floor_char_boundary(LONGEST_BRACKET)];
        let (inside, rest) = near.split_once(']').unwrap_or((near, ""));
        if is_link_target(rest) {
            return Self::Added("");
        }
        let is_attached = !before.is_empty() && !before.ends_with([' ', '(']);
        let is_numbers =
            inside.starts_with(|c: char| c.is_ascii_digit()) && !inside.contains(char::is_alphabetic);
        if !has_superscripts
            || crate::read::converted::shape::has_year(inside)
            || (is_numbers && !is_attached)
        {
            return Self::Own;
        }
        let letters = before.chars().rev().take(3).take_while(char::is_ascii_alphabetic).count();
        let follows_word = letters == 3 || before.ends_with(['.', ',', ';', ':']);
        if follows_word && is_numbers && inside.len() <= 2 && inside.len() < near.len() {
            Self::FootnoteMark(inside.len())
        } else {
            let is_power = is_attached
                && !follows_word
                && inside.chars().count() <= 3
                && !inside.starts_with(['.', ',', ' ']);
            Self::Added(if is_power { "^" } else { "" })
        }
    }
}
