//! A heading's number, and what its words mean.

use std::sync::LazyLock;

use super::numbering::ROMAN;
use crate::HeadingRules;
use crate::segment::Role;

/// What the default rules make of a heading, with or without its number.
pub(crate) fn role(heading: &str) -> Option<Role> {
    static RULES: LazyLock<HeadingRules> = LazyLock::new(HeadingRules::default);
    RULES.role(without_number(heading))
}

pub(crate) fn is_numbered(heading: &str) -> bool {
    label(heading).is_some_and(|(label, _)| is_number(label))
}

pub(crate) fn without_number(heading: &str) -> &str {
    label(heading).filter(|(label, _)| is_number(label)).map_or(heading, |(_, text)| text)
}

fn is_number(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_digit()) || ROMAN.contains(&label)
}

/// What may be a heading's number, less its closing dot, and the rest.
pub(super) fn label(heading: &str) -> Option<(&str, &str)> {
    let (first, rest) = heading.trim().split_once(char::is_whitespace)?;
    let label = first.trim_end_matches(['.', ')', ':']);
    let is_digits =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_uppercase();
    let mut parts = label.split('.');
    let fits = parts.next().is_some_and(|part| is_digits(part) || is_letter(part) || ROMAN.contains(&part))
        && parts.all(is_digits);
    fits.then(|| (label, rest.trim_start_matches([' ', '|'])))
}
